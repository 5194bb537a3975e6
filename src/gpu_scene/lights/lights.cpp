#include "gpu_scene/lights/lights.hpp"

#include "shaders/gpu_scene.hpp"
#include "view/light_source.hpp"

namespace rushlight::gpu_scene {
namespace {

Lamp make_lamp(const WorldLight& light, std::uint32_t pattern) {
  return {to_light_source(light), pattern, far_point(light.position), std::min(light.range, BOUNDLESS)};
}

}  // namespace

gpu::BufferId LightsCopy::send_changes(gpu::FrameGraph& graph, const Job& job) {
  const auto replace = [&](std::uint32_t slot, const WorldLight* light) {
    const bool shines = light && light->strength != vec3(0) && light->kind != LightKind::directional;
    const std::uint32_t pattern = patterns_.use(graph, slot, shines ? light->pattern : nullptr);
    lamps_.set(slot, shines ? make_lamp(*light, pattern) : Lamp{});
    if (shines && light->kind >= LightKind::sphere) {
      areas_.insert(slot);
    } else {
      areas_.erase(slot);
    }
  };
  moves_.resize(job.scene.lights.capacity());
  std::uint32_t moved = 0;
  cursor_.for_each_change(job.scene, job.projection, replace, [&](std::uint32_t slot, const dvec3& position) {
    moves_[moved++] = {slot, far_point(position)};
  });

  const gpu::BufferId lamps = lamps_.flush(graph);
  if (moved == 0) return lamps;
  graph.compute(shaders::move_lamps)
      .read(graph.stage(std::as_bytes(std::span(moves_).first(moved))))
      .write(lamps)
      .constants(moved)
      .cover(moved);
  return lamps;
}

Lights LightsCopy::update(gpu::FrameGraph& graph, const Job& job, std::span<const Sun> more_suns) {
  graph.section("changes");
  const float scale = job.settings.light_scale;
  std::vector<Sun> suns;
  for (const std::uint32_t slot : job.scene.directional_lights) {
    const WorldLight light = job.environment.through_air(job.scene.lights.at(slot)->world);
    if (light.strength != vec3(0)) suns.emplace_back(Sun{to_light_source(light), slot}).source.strength *= scale;
  }
  suns.insert(suns.end(), more_suns.begin(), more_suns.end());

  const Lights lights{.lamps = send_changes(graph, job),
                      .placed = graph.buffer(lamps_.size() * sizeof(PlacedLamp)),
                      .suns = graph.upload(gpu::with_header(static_cast<std::uint32_t>(suns.size()), suns)),
                      .patterns = patterns_.flush(graph),
                      .areas = graph.upload(gpu::bytes_of(std::vector(areas_.begin(), areas_.end()))),
                      .bounds = graph.buffer(lamps_.size() * sizeof(vec4)),
                      .slots = lamps_.size()};
  graph.compute(shaders::place_lamps)
      .read(lights.lamps)
      .write(lights.placed, lights.bounds)
      .constants(far_point(job.projection.origin), scale, lights.slots)
      .cover(lights.slots);
  return lights;
}

}  // namespace rushlight::gpu_scene
