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
    std::shared_ptr<Resource> outgrown;  ///< In place of `before`, if that had another size.
    Spec outgrown_spec{};
  };

  struct BufferSpec {
    std::size_t bytes = 0;
    Size grid;

    bool operator==(const BufferSpec&) const = default;
  };

  void advance(bool is_rescaled) {
    // Longer than the rounds of a still, of which only the last keeps some things.
    constexpr std::uint64_t most_idle_frames = 32;
    const auto is_idle = [&](const auto& entry) { return entry.second.frame + most_idle_frames < frame_; };
    ++frame_;
    is_rescaled_ = is_rescaled;
    std::erase_if(images_, is_idle);
    std::erase_if(buffers_, is_idle);
  }

  auto& entry(std::string_view name, const ImageSpec&) { return images_[name]; }
  auto& entry(std::string_view name, const BufferSpec&) { return buffers_[name]; }

  template <class Spec, class Create>
  const auto& keep(std::string_view name, const Spec& spec, const Create& create) {
    auto& kept = entry(name, spec);
    if (kept.frame == frame_) return kept;
    kept.outgrown.reset();
    if (kept.spec != spec) {
      const bool carries_over = is_rescaled_ && kept.frame + 1 == frame_;
      kept = {.spec = spec, .outgrown = carries_over ? kept.now : nullptr, .outgrown_spec = kept.spec};
    }
    kept.has_before = kept.now && kept.frame + 1 == frame_;
    if (kept.has_before) std::swap(kept.now, kept.before);
    if (!kept.now) kept.now = create();
    kept.frame = frame_;
    return kept;
  }

  std::map<std::string_view, Kept<Image, ImageSpec>> images_;
  std::map<std::string_view, Kept<Buffer, BufferSpec>> buffers_;
  std::uint64_t frame_ = 0;
  bool is_rescaled_ = false;
  std::shared_ptr<const void> lifetime_ = std::make_shared<char>();
};

}  // namespace rushlight::gpu
