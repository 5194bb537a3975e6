#include "realtime/bloom/bloom.hpp"

#include "realtime/blur/light_pyramid.hpp"
#include "shaders/realtime.hpp"

namespace rushlight::realtime {

gpu::ImageId add_bloom(gpu::FrameGraph& graph, gpu::ImageId light) {
  graph.section("bloom");
  const gpu::ImageId pyramid = add_light_pyramid(graph, light);
  const gpu::ImageId bloom =
      graph.image({.format = gpu::Format::rgba32f, .size = gpu::level_size(pyramid.size, 1), .layers = light.layers});
  graph.compute(shaders::sum_bloom).read("pyramid", pyramid).write("bloom", bloom).cover(bloom, light.layers);
  return bloom;
}

}  // namespace rushlight::realtime
