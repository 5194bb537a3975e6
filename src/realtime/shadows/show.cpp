#include "realtime/shadows/show.hpp"

#include "shaders/realtime.hpp"

namespace rushlight::realtime {

void show_shadows(gpu::FrameGraph& graph, const Job& job, const Shadows& shadows, const Lights& lights,
                  const Surfaces& surfaces, Outputs& outputs) {
  const Size size = surfaces.depths.size;
  for (const bool cascades : {false, true}) {
    const char* name = cascades ? "shadow.cascades" : "shadow.redrawn";
    if (!outputs.wants(name)) continue;
    const gpu::ImageId colors = graph.image(gpu::Format::rgba32f, size);
    graph.compute(shaders::show_faces)
        .variant(cascades)
        .read(lights, surfaces, shadows)
        .write("colors", colors)
        .constants(surfaces.view)
        .cover(colors);
    outputs.offer(name, colors, 3);
  }

  const auto show_maps = [&](const char* name, std::uint32_t slot, bool is_sun) {
    const gpu::ImageId distances = graph.image(gpu::Format::r32f, size);
    const std::vector<LightShare>& mapped = is_sun ? shadows.clustered_suns : shadows.clustered_lamps;
    const auto found = std::ranges::find(mapped, slot, &LightShare::slot);
    graph.compute(shaders::show_atlas)
        .read(shadows)
        .write("distances", distances)
        .constants(std::uint32_t{slot == ABSENT}, found == mapped.end() ? ABSENT : found->maps, std::uint32_t{is_sun})
        .cover(distances);
    outputs.offer(name, distances, 1);
  };
  if (outputs.wants("shadow.atlas")) show_maps("shadow.atlas", ABSENT, false);
  if (!outputs.wants("shadow.map")) return;
  LightId shown = job.shot.inspected_light;
  if (!shown && job.scene.lights.size() > 0) shown = job.scene.lights.ids().front();
  if (shown) show_maps("shadow.map", shown.index, job.scene.lights[shown].world.kind == LightKind::directional);
}

}  // namespace rushlight::realtime
