#pragma once

#include "gpu/frame_graph.hpp"
#include "view/backend.hpp"

namespace rushlight::vulkan {

/// A host program's device, and where it wants the next frame.
struct Host {
  struct Delivery {
    enum class Kind {
      linear,
      srgb,     ///< Writing to it encodes.
      numbers,  ///< It holds whole numbers.
      depth,    ///< It is an attachment.
    };

    std::string buffer;
    std::shared_ptr<gpu::Image> image;
    Kind kind;
  };

  std::shared_ptr<gpu::Device> device;
  std::vector<Delivery> deliveries;
  std::vector<std::string> read_back;
  gpu::Handover handover;

  /// Copies a buffer to the images that want it. Returns whether the CPU wants it too.
  bool deliver(gpu::FrameGraph& graph, const Projection& camera, std::string_view buffer, gpu::ImageId image) const;
};

}  // namespace rushlight::vulkan
