#pragma once

#include <algorithm>
#include <list>
#include <map>

#include "scene/scene_data.hpp"

// What a renderer keeps for the scenes and the views that it has lately drawn.
namespace rushlight {

/// A view or a scene is forgotten once this many frames of others have been drawn since its last.
inline constexpr std::uint64_t most_idle_frames = 256;

template <class State>
class PerView {
 public:
  /// Starts a frame with this view.
  State& of(std::uint32_t view) {
    ++frame_;
    State& state = also(view);
    std::erase_if(entries_, [&](const auto& other) { return other.second.last_frame + most_idle_frames < frame_; });
    return state;
  }

  /// For another view of the same frame.
  State& also(std::uint32_t view) {
    Entry& entry = entries_[view];
    entry.last_frame = frame_;
    return entry.state;
  }

  std::size_t size() const { return entries_.size(); }

 private:
  struct Entry {
    State state;
    std::uint64_t last_frame = 0;
  };

  std::map<std::uint32_t, Entry> entries_;
  std::uint64_t frame_ = 0;
};

/// For the last few scenes that still exist. A snapshot counts as its scene.
template <class State>
class PerScene {
 public:
  /// A new scene's state is first given to `inherit(state, that of the last scene)`, if there was one.
  template <class Inherit>
  State& of(const SceneData& scene, const Inherit& inherit) {
    constexpr std::size_t most_scenes = 4;
    if (const auto known = std::ranges::find(entries_, scene.lineage, &Entry::lineage); known != entries_.end()) {
      entries_.splice(entries_.begin(), entries_, known);
    } else {
      Entry& entry = entries_.emplace_front();
      entry.lineage = scene.lineage;
      entry.lifetime = scene.lifetime;
      if (entries_.size() > 1) inherit(entry.state, std::next(entries_.begin())->state);
    }
    entries_.front().last_frame = ++frame_;
    entries_.remove_if(
        [&](const Entry& entry) { return entry.lifetime.expired() || entry.last_frame + most_idle_frames < frame_; });
    if (entries_.size() > most_scenes) entries_.pop_back();
    return entries_.front().state;
  }

  State& of(const SceneData& scene) {
    return of(scene, [](State&, const State&) {});
  }

  bool has(const SceneData& scene) const { return std::ranges::count(entries_, scene.lineage, &Entry::lineage) > 0; }
  std::size_t size() const { return entries_.size(); }

 private:
  struct Entry {
    std::uint32_t lineage = 0;
    std::weak_ptr<const void> lifetime;
    std::uint64_t last_frame = 0;
    State state;
  };

  std::list<Entry> entries_;  ///< The latest first.
  std::uint64_t frame_ = 0;
};

}  // namespace rushlight
