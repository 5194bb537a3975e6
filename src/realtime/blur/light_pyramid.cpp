#include "realtime/blur/light_pyramid.hpp"

#include <algorithm>
#include <bit>

#include "shaders/realtime.hpp"

namespace rushlight::realtime {

gpu::ImageId add_light_pyramid(gpu::FrameGraph& graph, gpu::ImageId light) {
  const Size half{(light.size.width + 1) / 2, (light.size.height + 1) / 2};
  // The last is 8 to 15 texels across, so that its blur is the same share of any picture.
  const int levels = std::max(static_cast<int>(std::bit_width<unsigned>(std::min(half.width, half.height))) - 3, 1);
  const gpu::ImageId pyramid =
      graph.image({.format = gpu::Format::rgba32f, .size = half, .levels = levels, .layers = light.layers});
  for (int level = 0; level < levels; ++level) {
    const gpu::ImageId smaller = pyramid.at_level(level);
    graph.compute(shaders::halve_light)
        .read("larger", level == 0 ? light : pyramid.at_level(level - 1))
        .write("smaller", smaller)
        .cover(smaller, light.layers);
  }
  return pyramid;
}

}  // namespace rushlight::realtime
