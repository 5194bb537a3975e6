#pragma once

#include <deque>

#include "gpu/pass.hpp"
#include "gpu/resources.hpp"

namespace rushlight::gpu {

/// What one frame's ids stand for. A transient resource has only its description until the frame is submitted.
struct FrameResources {
  struct ImageEntry {
    ImageSpec spec;
    std::shared_ptr<Image> resource;
  };
  struct BufferEntry {
    std::size_t spec;  ///< Its size.
    std::shared_ptr<Buffer> resource;
  };

  Image& operator[](ImageId id) const { return *images[id.index].resource; }
  Buffer& operator[](BufferId id) const { return *buffers[id.index].resource; }

  std::vector<ImageEntry> images;
  std::vector<BufferEntry> buffers;
  std::vector<std::shared_ptr<const void>> held;
};

/// Memory for transient resources. One that has been used for the last time hands its memory to the next of the
/// same description, in its strand of this frame and in later frames.
class TransientPool {
 public:
  explicit TransientPool(std::shared_ptr<Device> device) : device_(std::move(device)) {}

  /// `view` stands for the frame's view, for as long as that exists.
  void assign(const std::deque<Pass>& passes, FrameResources& resources, const std::weak_ptr<const void>& view);

 private:
  template <class Entry>
  struct Pooled {
    Entry entry;
    int busy_until_pass = -1;
    int strand = 0;
    int idle_frames = 0;
    std::weak_ptr<const void> view;  ///< That used it last.
  };

  std::shared_ptr<Device> device_;
  std::vector<Pooled<FrameResources::ImageEntry>> images_;
  std::vector<Pooled<FrameResources::BufferEntry>> buffers_;
};

}  // namespace rushlight::gpu
