#include "realtime/backlight/backlight.hpp"

#include "shaders/realtime.hpp"

namespace rushlight::realtime {

void add_backlight(gpu::FrameGraph& graph, const Surfaces& surfaces, const PathScene& scene, bool has_shadows) {
  graph.section("backlight");
  graph.compute(shaders::backlight)
      .variant(scene.world.texture_pools, scene.world.has(TRANSLUCENT))
      .read(scene, surfaces)
      .read("ray_offsets", surfaces.ray_offsets)
      .write("light", surfaces.light)
      .constants(scene.rules, surfaces.view, std::uint32_t{has_shadows})
      .cost(scene.nanoseconds_per_surface)
      .cover(surfaces.light);
}

}  // namespace rushlight::realtime
