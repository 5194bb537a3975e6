#include "realtime/clusters/seen_lamps.hpp"

#include "realtime/clusters/records.h"
#include "shaders/realtime.hpp"

namespace rushlight::realtime {

SeenLamps add_seen_lamps(gpu::FrameGraph& graph, const Lights& lights, const View& view) {
  const auto count = static_cast<std::uint32_t>(lights.areas.bytes / sizeof(std::uint32_t));
  const Size tiles = divide_up(Size{view.size.x, view.size.y}, COARSE_TILE);
  const int words = divide_up(static_cast<int>(count), 32);
  const std::size_t all_words = POOL_COARSE_MASKS + std::size_t{1} * tiles.width * tiles.height * words;
  const SeenLamps seen{lights.areas, graph.buffer(count * sizeof(vec4)),
                       graph.buffer(all_words * sizeof(std::uint32_t)), count};
  graph.compute(shaders::area_bounds).read(lights, seen.slots).write(seen.bounds).constants(count).cover(count);
  graph.compute(shaders::coarse_clusters)
      .read(seen.bounds)
      .write(seen.masks)
      .constants(view, count)
      .cover(Size{words, tiles.width}, tiles.height);
  return seen;
}

}  // namespace rushlight::realtime
