#pragma once

#include "gpu/frame_graph.hpp"
#include "view/backend.hpp"

namespace rushlight::vulkan {

/// A host program's device, and where it wants the next frame.
struct Host {
  struct Delivery {
    std::string buffer;
    std::shared_ptr<gpu::Image> image;
    bool srgb;     ///< Whether writing to it encodes.
    bool numbers;  ///< Whether it holds whole numbers.
  };

  std::shared_ptr<gpu::Device> device;
  std::vector<Delivery> deliveries;
  std::vector<std::string> read_back;

  /// Copies a buffer to the images that want it. Returns whether the CPU wants it too.
  bool deliver(gpu::FrameGraph& graph, std::string_view buffer, gpu::ImageId image) const;
};

}  // namespace rushlight::vulkan
