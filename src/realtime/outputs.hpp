#pragma once

#include "realtime/host.hpp"

namespace rushlight::realtime {

/// The buffers of a frame that the user asked for, and their way back to the CPU.
class Outputs {
 public:
  explicit Outputs(const Job& job) : job_(job) {}

  /// Keeps the first `channels` of an image, as it is at the end of the frame, if the shot wants it.
  void offer(std::string_view name, gpu::ImageId image, int channels);

  /// Submits the frame. `stats` has what the CPU knows.
  std::shared_ptr<FrameResult> submit(gpu::FrameGraph& graph, const vulkan::Host* host);

  FrameStats stats;

  struct Kept {
    std::string name;
    gpu::ImageId image;
    int channels;
    gpu::Format format{};
    int download = 0;
  };

 private:
  const Job& job_;
  std::vector<Kept> kept_;
};

}  // namespace rushlight::realtime
