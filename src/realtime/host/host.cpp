#include "realtime/host/host.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "shaders/realtime.hpp"

namespace rushlight::vulkan {
namespace {

void draw_depth(gpu::FrameGraph& graph, const Projection& camera, gpu::ImageId metres, gpu::ImageId target) {
  if (!camera.is_linear())
    fail(ErrorCode::invalid_argument, "a target with a depth format needs a lens that keeps straight lines straight");
  const dvec4 terms = depth_buffer_terms(camera);
  const bool rises = terms.x * terms.w > terms.y * terms.z;
  graph
      .raster(shaders::whole_target_vert, shaders::write_depth_frag,
              {.depth = target, .clear = true, .depth_test = gpu::DepthTest::always})
      .read("metres", metres)
      .constants(vec4(terms), rises ? 1.0f : 0.0f, target.size)
      .draw(3, 1);
}

}  // namespace

bool Host::deliver(gpu::FrameGraph& graph, const Projection& camera, std::string_view buffer,
                   gpu::ImageId image) const {
  const gpu::Format format = graph.format_of(image);
  for (const Delivery& delivery : deliveries) {
    if (delivery.buffer != buffer) continue;
    const gpu::ImageId target = graph.import(delivery.image);
    const bool has_numbers = delivery.kind == Delivery::Kind::numbers;
    if (has_numbers != (format == gpu::Format::r32u) || (has_numbers && target.size != image.size)) {
      fail(ErrorCode::invalid_argument, "the target for \"{}\" must {}", buffer,
           format == gpu::Format::r32u ? "be R32_UINT, and of the buffer's size" : "not be R32_UINT");
    }
    if (delivery.kind == Delivery::Kind::depth) {
      draw_depth(graph, camera, image, target);
    } else if (has_numbers) {
      graph.copy(image, target, 1);
    } else if (delivery.kind == Delivery::Kind::srgb && format == gpu::Format::rgba8) {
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
