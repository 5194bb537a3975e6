#include "gpu_scene/lights/lights.hpp"

#include "shaders/gpu_scene.hpp"
#include "view/light_source.hpp"

namespace rushlight::gpu_scene {
namespace {

Lamp make_lamp(const WorldLight& light, std::uint32_t pattern) {
  return {to_light_source(light), pattern, far_point(light.position), std::min(light.range, BOUNDLESS)};
}

}  // namespace

Lights LightsCopy::update(gpu::FrameGraph& graph, const Job& job) {
  const float scale = job.settings.light_scale;
  cursor_.for_each_change(job.scene, job.projection, [&](std::uint32_t slot, const WorldLight* light) {
    const bool shines = light && light->strength != vec3(0);
    const bool is_sun = shines && light->kind == LightKind::directional;
    const std::uint32_t pattern = patterns_.use(graph, slot, shines ? light->pattern : nullptr);
    lamps_.set(slot, shines && !is_sun ? make_lamp(*light, pattern) : Lamp{});
    suns_.erase(slot);
    areas_.erase(slot);
    if (is_sun) suns_[slot] = {to_light_source(*light), slot};
    if (shines && light->kind >= LightKind::sphere) areas_.insert(slot);
  });

  std::vector<Sun> suns;
  for (const auto& [slot, sun] : suns_) suns.emplace_back(sun).source.strength *= scale;

  const Lights lights{.lamps = lamps_.flush(graph),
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
