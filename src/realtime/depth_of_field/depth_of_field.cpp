#include "realtime/depth_of_field/depth_of_field.hpp"

#include "realtime/blur/light_pyramid.hpp"
#include "realtime/view.hpp"
#include "shaders/realtime.hpp"

namespace rushlight::realtime {

gpu::ImageId add_depth_of_field(gpu::FrameGraph& graph, const Projection& camera, bool by_distance, gpu::ImageId depths,
                                gpu::ImageId light) {
  // A tile is as wide as the widest radius of blur.
  constexpr int least_tile_side = 16, tiles_across = 20;
  graph.section("depth of field");
  const int side = std::max(least_tile_side, std::max(light.size.width, light.size.height) / tiles_across);
  const gpu::ImageId radii = graph.image(gpu::Format::r32f, light.size);
  const gpu::ImageId tiles = graph.image(gpu::Format::r32f, divide_up(light.size, side));
  const gpu::ImageId far_light = graph.image(gpu::Format::rgba32f, light.size);
  const gpu::ImageId far_weights = graph.image(gpu::Format::r32f, light.size);
  graph.compute(shaders::circles_of_confusion)
      .read("depths", depths)
      .read("light", light)
      .write("far_light", far_light)
      .write("far_weights", far_weights)
      .write("radii", radii)
      .write("tiles", tiles)
      .constants(make_view(camera), static_cast<float>(camera.aperture_radius),
                 static_cast<float>(camera.inverse_focus), std::uint32_t{by_distance}, side)
      .groups(tiles.size);
  const gpu::ImageId pyramid = add_light_pyramid(graph, light), blurred = graph.image(gpu::Format::rgba32f, light.size);
  const gpu::ImageId far_pyramid = add_light_pyramid(graph, far_light);
  const gpu::ImageId weight_pyramid = add_light_pyramid(graph, far_weights);
  graph.compute(shaders::gather_circles)
      .read("radii", radii)
      .read("tiles", tiles)
      .read("light", light)
      .read("pyramid", pyramid)
      .read("far_light", far_light)
      .read("far_pyramid", far_pyramid)
      .read("far_weights", far_weights)
      .read("weight_pyramid", weight_pyramid)
      .write("blurred", blurred)
      .constants(side)
      .cost(1)
      .cover(blurred);
  return blurred;
}

}  // namespace rushlight::realtime
