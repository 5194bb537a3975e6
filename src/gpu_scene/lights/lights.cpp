#include "gpu_scene/lights/lights.hpp"

#include "optics/lights.h"
#include "gpu_scene/packing.h"
#include "shaders/gpu_scene.hpp"

namespace rushlight::gpu_scene {
namespace {

Lamp make_lamp(const WorldLight& light, std::uint32_t pattern) {
  Lamp lamp{.direction = light.direction,
            .radius = light.radius,
            .half_size = light.size / 2.0f,
            .position = far_point(light.position),
            .range = std::min(light.range, BOUNDLESS),
            .kind = static_cast<std::uint32_t>(light.kind),
            .strength = light.strength,
            .pattern = pattern,
            .pattern_scale = light.pattern_scale,
            .casts_shadows = light.cast_shadows,
            .id = light.id};
  if (light.kind == LightKind::spot) {
    lamp.cos_outer = std::cos(light.outer_angle);
    lamp.cone_scale = cone_scale(std::cos(light.inner_angle), lamp.cos_outer);
  }
  if (light.kind == LightKind::point && light.pattern) {
    // To shaders it is a spot whose cone leaves nothing out.
    lamp.kind = LAMP_SPOT;
    lamp.cos_outer = -2;
    lamp.cone_scale = 1;
  }
  if (light.kind == LightKind::rectangle || light.pattern) lamp.up = pack_direction(light.up);
  return lamp;
}

}  // namespace

static_assert(LightKind{LAMP_SPOT} == LightKind::spot && LightKind{LAMP_SPHERE} == LightKind::sphere &&
              LightKind{LAMP_RECTANGLE} == LightKind::rectangle);

Lights LightsCopy::update(gpu::FrameGraph& graph, const Job& job) {
  const float scale = job.settings.light_scale;
  follower_.for_each_change(job.scene, job.projection, [&](std::uint32_t slot, const WorldLight* light) {
    const bool shines = light && light->strength != vec3(0);
    const bool is_sun = shines && light->kind == LightKind::directional;
    const std::uint32_t pattern = patterns_.use(graph, slot, shines ? light->pattern : nullptr);
    lamps_.set(slot, shines && !is_sun ? make_lamp(*light, pattern) : Lamp{});
    suns_.erase(slot);
    areas_.erase(slot);
    if (is_sun) suns_[slot] = {-light->direction, light->strength, slot, light->cast_shadows};
    if (shines && light->kind >= LightKind::sphere) areas_.insert(slot);
  });

  std::vector<Sun> suns;
  for (const auto& [slot, sun] : suns_) suns.emplace_back(sun).strength *= scale;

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
