#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string_view>
#include <utility>

#include "gpu/image_spec.hpp"

namespace rushlight::gpu {

class Buffer;
class Image;

/// What the passes of one view keep for its next frame, by name. See FrameGraph::previous().
class History {
 private:
  friend class FrameGraph;

  /// Two resources that take turns.
  template <class Resource, class Spec>
  struct Kept {
    Spec spec{};
    std::shared_ptr<Resource> now, before;
    std::uint64_t frame = 0;  ///< The last that wrote `now`.
    bool has_before = false;
  };

  void advance() {
    // Longer than the rounds of a still, of which only the last keeps some things.
    constexpr std::uint64_t most_idle_frames = 32;
    const auto is_idle = [&](const auto& entry) { return entry.second.frame + most_idle_frames < frame_; };
    ++frame_;
    std::erase_if(images_, is_idle);
    std::erase_if(buffers_, is_idle);
  }

  auto& entry(std::string_view name, const ImageSpec&) { return images_[name]; }
  auto& entry(std::string_view name, std::size_t) { return buffers_[name]; }

  template <class Spec, class Create>
  const auto& keep(std::string_view name, const Spec& spec, const Create& create) {
    auto& kept = entry(name, spec);
    if (kept.frame == frame_) return kept;
    if (kept.spec != spec) kept = {spec};
    kept.has_before = kept.now && kept.frame + 1 == frame_;
    if (kept.has_before) std::swap(kept.now, kept.before);
    if (!kept.now) kept.now = create();
    kept.frame = frame_;
    return kept;
  }

  std::map<std::string_view, Kept<Image, ImageSpec>> images_;
  std::map<std::string_view, Kept<Buffer, std::size_t>> buffers_;
  std::uint64_t frame_ = 0;
  std::shared_ptr<const void> lifetime_ = std::make_shared<char>();
};

}  // namespace rushlight::gpu
