#include "flat/lighting/light_list.hpp"

#include "flat/lighting/flicker.hpp"

namespace rushlight::flat {
namespace {

/// A light closer than this to a wall's side counts as just outside it. Editors snap lights onto walls all the time.
constexpr float contact_distance = 1.0f / 64;

/// Occluders further than this from the view cast no shadows, so that a vast radius cannot make a frame visit a whole
/// world.
constexpr float furthest_occluder = 4096;

/// In pixels. Its inverse square stays well within a float.
constexpr float least_radius = 1e-3f;

/// A cone this wide was meant as 360 degrees, and lost a little in the conversion.
constexpr float whole_turn = radians(359.999f);

Lamp to_lamp(const Light& light, const Look& look, const Viewport& viewport) {
  Lamp lamp{.type = light.type,
            .position = to_glm(light.position) - viewport.origin,
            .color = to_glm(light.color) * light.intensity * look.light_scale * flicker_at(light, viewport.time),
            .radius = std::max(light.radius, least_radius),
            .radial_falloff = light.radial_falloff,
            .height = light.height,
            .normal_strength = light.normal_strength,
            .glow = light.glow,
            .mask = light.mask,
            .casts_shadows = light.cast_shadows && look.shadows,
            .source_radius = light.softness};
  if (light.type == LightType::cone && light.spread >= whole_turn) lamp.type = LightType::point;
  if (lamp.type != LightType::point) {
    const float half = light.spread / 2;
    lamp.axis = {std::cos(light.angle), std::sin(light.angle)};
    lamp.half_spread = {std::cos(half), std::sin(half)};
    if (light.cone_softness > 0) lamp.edge_sharpness = 1 / std::max(std::tan(half * light.cone_softness / 2), 1e-7f);
  }
  lamp.bounds = Box{lamp.position, lamp.position}.widened(lamp.radius);
  if (lamp.type == LightType::directional) {
    lamp.position = -lamp.axis * lamp.radius;
    lamp.bounds = viewport.box();
  }
  lamp.inverse_radius_squared = lamp.type == LightType::directional ? 0 : 1 / (lamp.radius * lamp.radius);
  lamp.shadow_origin = lamp.position;
  return lamp;
}

/// Holds every line of sight from a box of receivers to the lamp.
Box sight_lines(const Lamp& lamp, Box receivers) {
  if (lamp.type == LightType::directional) {
    receivers = {glm::min(receivers.min, receivers.min + lamp.position),
                 glm::max(receivers.max, receivers.max + lamp.position)};
  } else {
    receivers.grow(lamp.position);
  }
  return receivers.widened(lamp.source_radius + 1);
}

float distance_to(const Edge& edge, vec2 point) {
  const vec2 along = edge.to - edge.from;
  const float share = glm::dot(point - edge.from, along) / std::max(glm::dot(along, along), 1e-30f);
  return glm::distance(point, edge.from + along * std::clamp(share, 0.0f, 1.0f));
}

}  // namespace

void LightList::build(const SceneData& scene, const Viewport& viewport, float margin, bool all_walls) {
  lamps_.clear();
  wall_depth_ = scene.look.wall_depth;
  const Box view = viewport.box(), receivers = view.widened(margin);
  Box region = all_walls ? view : Box{};
  scene.lights.for_each([&](LightId, const Light& light) {
    const vec2 position = to_glm(light.position) - viewport.origin;
    const float gap = glm::distance(position, glm::clamp(position, view.min, view.max));
    if (light.type != LightType::directional && gap >= light.radius) return;
    const Lamp lamp = to_lamp(light, scene.look, viewport);
    if (lamp.color == vec3(0) || (lamp.type == LightType::cone && light.spread == 0)) return;
    lamps_.push_back(lamp);
    if (!lamp.casts_shadows) return;
    const Box lines = sight_lines(lamp, receivers);
    region.grow(lines.min);
    region.grow(lines.max);
  });

  edges_.build(scene, viewport, region.within(view.widened(furthest_occluder)));
  shadows_.clear();
  shadow_bounds_.clear();
  most_shadows_ = 0;
  for (Lamp& lamp : lamps_) {
    if (!lamp.casts_shadows) continue;
    if (lamp.type != LightType::directional) keep_clear_of_walls(lamp);
    cast_shadows(lamp, receivers, margin);
  }
}

// A source that reached into a wall would shine out of its far side, so it shrinks to fit.
void LightList::keep_clear_of_walls(Lamp& lamp) const {
  const Box near = Box{lamp.position, lamp.position}.widened(lamp.source_radius + contact_distance);
  vec2 outwards(0);
  edges_.for_each_near(near, [&](const Edge& edge) {
    const Caster& caster = edges_.caster(edge.caster);
    if (!caster.wall || (caster.mask & lamp.mask) == 0 || caster.height < lamp.height) return;
    const float distance = distance_to(edge, lamp.position);
    lamp.source_radius = std::min(lamp.source_radius, distance);
    const vec2 along = edge.to - edge.from;
    if (distance < contact_distance) outwards += vec2(along.y, -along.x) / nonzero_length(along);
  });
  lamp.shadow_origin += outwards * (2 * contact_distance);
  if (lamp.source_radius < contact_distance) lamp.source_radius = 0;
}

void LightList::cast_shadows(Lamp& lamp, const Box& receivers, float margin) {
  Box box = sight_lines(lamp, receivers);
  if (lamp.type != LightType::directional) box = box.within(lamp.bounds.widened(lamp.source_radius + margin));
  lamp.first_shadow = shadows_.size();
  edges_.for_each_near(box, [&](const Edge& edge) {
    const Caster& caster = edges_.caster(edge.caster);
    if ((caster.mask & lamp.mask) == 0 || !faces(lamp, edge, caster)) return;
    shadows_.push_back(cast_shadow(lamp, edge, caster, shadow_bounds_.emplace_back()));
  });
  lamp.shadow_count = shadows_.size() - lamp.first_shadow;
  most_shadows_ = std::max(most_shadows_, lamp.shadow_count);
}

}  // namespace rushlight::flat
