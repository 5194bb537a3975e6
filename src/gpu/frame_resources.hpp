#pragma once

#include "gpu/pass.hpp"
#include "gpu/resources.hpp"

namespace rushlight::gpu {

/// What one frame's ids stand for. A transient resource has only its description until the frame is submitted.
struct FrameResources {
  struct ImageEntry {
    ImageSpec spec;
    std::shared_ptr<Image> resource;
    bool is_overwritten = false;  ///< Whether its memory has served another, which leaves it in no layout.
  };
  struct BufferEntry {
    std::size_t spec;  ///< Its size.
    std::shared_ptr<Buffer> resource;
  };

  Image& operator[](ImageId id) const { return *images[id.index].resource; }
  Buffer& operator[](BufferId id) const { return *buffers[id.index].resource; }

  // Images and buffers in one numbering.
  std::size_t count() const { return images.size() + buffers.size(); }
  std::size_t number_of(ImageId id) const { return id.index; }
  std::size_t number_of(BufferId id) const { return images.size() + id.index; }
  /// Null for a transient one.
  const Resource* lasting(std::size_t number) const {
    if (number < images.size()) return images[number].resource.get();
    return buffers[number - images.size()].resource.get();
  }
  /// About what it takes.
  std::size_t bytes(std::size_t number) const {
    if (number >= images.size()) return buffers[number - images.size()].spec;
    const ImageSpec& spec = images[number].spec;
    const std::size_t first = std::size_t{1} * bytes_per_texel(spec.format) * spec.size.width * spec.size.height;
    return (spec.levels > 1 ? first + first / 3 : first) * spec.layers;
  }

  std::vector<ImageEntry> images;
  std::vector<BufferEntry> buffers;
  std::vector<std::shared_ptr<const void>> held;
  Handover handover;
};

}  // namespace rushlight::gpu
