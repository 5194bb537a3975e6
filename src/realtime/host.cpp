#include "realtime/host.hpp"

#include <algorithm>

#include "core/error.hpp"

namespace rushlight::vulkan {

bool Host::deliver(gpu::FrameGraph& graph, std::string_view buffer, gpu::ImageId image) const {
  const gpu::Format format = graph.format_of(image);
  for (const Delivery& delivery : deliveries) {
    if (delivery.buffer != buffer) continue;
    const gpu::ImageId target = graph.import(delivery.image);
    if (delivery.numbers != (format == gpu::Format::r32u) || (delivery.numbers && target.size != image.size)) {
      fail(ErrorCode::invalid_argument, "the target for \"{}\" must {}", buffer,
           format == gpu::Format::r32u ? "be R32_UINT, and of the buffer's size" : "not be R32_UINT");
    }
    if (delivery.numbers) {
      graph.copy(image, target, 1);
    } else if (delivery.srgb && format == gpu::Format::rgba8) {
      // The picture is encoded already, so the blit must read it as such.
      const gpu::ImageId encoded = graph.image(gpu::Format::rgba8_srgb, image.size);
      graph.copy(image, encoded, 1);
      graph.blit(encoded, target);
    } else {
      graph.blit(image, target);
    }
  }
  return std::ranges::count(read_back, buffer) > 0;
}

}  // namespace rushlight::vulkan
