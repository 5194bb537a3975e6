#include "realtime/lights/lights.hpp"

#include "optics/lights.h"
#include "realtime/packing.h"
#include "shaders/realtime.hpp"

namespace rushlight::realtime {
namespace {

Lamp make_lamp(const WorldLight& light) {
  Lamp lamp{.direction = light.direction,
            .radius = light.radius,
            .half_size = light.size / 2.0f,
            .position = far_point(light.position),
            .range = std::min(light.range, BOUNDLESS),
            .kind = static_cast<std::uint32_t>(light.kind),
            .strength = light.strength};
  if (light.kind == LightKind::spot) {
    lamp.cos_outer = std::cos(light.outer_angle);
    lamp.cone_scale = cone_scale(std::cos(light.inner_angle), lamp.cos_outer);
  }
  if (light.kind == LightKind::rectangle) lamp.up = pack_direction(light.up);
  return lamp;
}

}  // namespace

Lights LightsCopy::follow(gpu::FrameGraph& graph, const SceneData& scene, const View& view, float scale) {
  scene.lights.for_each_change(cursor_, [&](std::uint32_t slot, const LightRecord* record) {
    const bool shines = record && record->world.strength != vec3(0);
    const bool is_sun = shines && record->world.kind == LightKind::directional;
    lamps_.set(slot, shines && !is_sun ? make_lamp(record->world) : Lamp{});
    suns_.erase(slot);
    if (is_sun) suns_[slot] = {-record->world.direction, record->world.radius, record->world.strength, slot};
  });

  // The count stands in the room of half a record.
  std::vector<std::byte> suns(sizeof(uvec4) + suns_.size() * sizeof(Sun));
  const uvec4 count(suns_.size());
  std::byte* next = std::ranges::copy(std::as_bytes(std::span(&count, 1)), suns.data()).out;
  for (auto [slot, sun] : suns_) {
    sun.strength *= scale;
    next = std::ranges::copy(std::as_bytes(std::span(&sun, 1)), next).out;
  }

  const Lights lights{.lamps = lamps_.flush(graph),
                      .placed = graph.buffer(lamps_.size() * sizeof(PlacedLamp)),
                      .suns = graph.upload(suns),
                      .bounds = graph.buffer(lamps_.size() * sizeof(vec4)),
                      .slots = lamps_.size()};
  graph.compute(shaders::place_lamps)
      .read(lights.lamps)
      .write(lights.placed, lights.bounds)
      .constants(view.origin, scale, lights.slots)
      .cover(lights.slots);
  return lights;
}

}  // namespace rushlight::realtime
