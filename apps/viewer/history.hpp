#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/error.hpp"

namespace rushlight::viewer {

/// Reports an Error as a warning, which the viewer shows. Returns whether there was none.
inline bool attempt(const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    warn("{}", error.what());
    return false;
  }
  return true;
}

/// The edits that can be undone.
class History {
 public:
  /// Makes an edit, unless the scene refuses it. Until end_gesture(), edits of one subject are one step.
  bool apply(const std::string& subject, std::function<void()> redo, std::function<void()> undo) {
    if (!attempt(redo)) return false;
    if (subject == gesture_) {
      undo = steps_.back().undo;
      --done_;
    }
    steps_.resize(done_++);
    steps_.push_back({std::move(redo), std::move(undo), ++serials_});
    gesture_ = subject;
    return true;
  }
  void end_gesture() { gesture_.clear(); }

  void undo() {
    end_gesture();
    if (done_ > 0) attempt(steps_[--done_].undo);
  }
  void redo() {
    end_gesture();
    if (done_ < steps_.size()) attempt(steps_[done_++].redo);
  }

  bool has_unsaved_edits() const { return state() != saved_; }
  void mark_saved() { saved_ = state(); }

 private:
  struct Step {
    std::function<void()> redo, undo;
    int serial = 0;
  };

  int state() const { return done_ == 0 ? 0 : steps_[done_ - 1].serial; }

  std::vector<Step> steps_;
  std::size_t done_ = 0;
  std::string gesture_;
  int serials_ = 0, saved_ = 0;
};

/// A 2D or 3D scene's lights, by numbers that outlast deleting one and undoing that.
template <class SceneType, class LightType>
class LightEdits {
 public:
  /// `edit` gives leave to change the scene.
  LightEdits(const SceneType& scene, std::function<SceneType&()> edit, History& history)
      : scene_(scene), edit_(std::move(edit)), history_(history), ids_(scene.lights()) {}

  std::size_t size() const { return ids_.size(); }
  /// None if it is deleted.
  auto id(std::size_t number) const { return ids_[number]; }
  const LightType& operator[](std::size_t number) const { return scene_.get(ids_[number]); }

  /// With no light, deletes it.
  bool set(std::size_t number, const std::optional<LightType>& light) {
    const std::optional<LightType> old = ids_[number] ? std::optional((*this)[number]) : std::nullopt;
    return history_.apply(
        fmt::format("light {}", number), [=, this] { put(number, light); }, [=, this] { put(number, old); });
  }

  std::optional<std::size_t> add(const LightType& light) {
    ids_.emplace_back();
    return set(size() - 1, light) ? std::optional(size() - 1) : std::nullopt;
  }

 private:
  void put(std::size_t number, const std::optional<LightType>& light) {
    auto& id = ids_[number];
    if (light && id) edit_().set(id, *light);
    if (light && !id) id = edit_().add(*light);
    if (light || !id) return;
    edit_().remove(id);
    id = {};
  }

  const SceneType& scene_;
  std::function<SceneType&()> edit_;
  History& history_;
  decltype(std::declval<SceneType>().lights()) ids_;
};

}  // namespace rushlight::viewer
