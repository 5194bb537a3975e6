#include "flat/lighting/light_list.hpp"

#include "flat/compose/draw_list.hpp"
#include "flat/lighting/flicker.hpp"
#include "flat/lighting/wall_mount.hpp"

namespace rushlight::flat {
namespace {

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
  lamp.inverse_radius = 1 / lamp.radius;
  lamp.shadow_origin = lamp.position;
  return lamp;
}

/// Holds every line of sight from a box of receivers to the lamp.
Box sight_lines(const Lamp& lamp, Box receivers) {
  if (lamp.type == LightType::directional) {
    receivers = {glm::min(receivers.min, receivers.min + lamp.position),
                 glm::max(receivers.max, receivers.max + lamp.position)};
  } else {
    receivers.grow(lamp.shadow_origin);
  }
  return receivers.widened(lamp.source_radius + 1);
}

/// Whether an edge lies further than `slack` beyond a side of a cone that is under half a turn wide.
bool is_beside_cone(const Lamp& lamp, const Edge& edge, float slack) {
  if (lamp.type != LightType::cone || lamp.half_spread.x <= 0) return false;
  const vec2 back = -lamp.axis * lamp.half_spread.y, out = vec2(-lamp.axis.y, lamp.axis.x) * lamp.half_spread.x;
  const auto beyond = [&](vec2 normal) {
    return std::min(glm::dot(edge.from - lamp.position, normal), glm::dot(edge.to - lamp.position, normal));
  };
  return std::max(beyond(back + out), beyond(back - out)) > slack;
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
    if (lamp.type == LightType::directional) return;
    region.grow(lamp.position - wall_search_distance - lamp.source_radius);
    region.grow(lamp.position + wall_search_distance + lamp.source_radius);
  });

  edges_.build(scene, viewport, region.within(view.widened(furthest_occluder)));
  shadow_bounds_.clear();
  most_shadows_ = 0;
  for (Lamp& lamp : lamps_) {
    if (!lamp.casts_shadows) continue;
    if (lamp.type != LightType::directional) fit_to_walls(lamp, edges_);
    cast_shadows(lamp, receivers, margin);
  }
  weigh_bands(viewport.size);
}

void LightList::cast_shadows(Lamp& lamp, const Box& receivers, float margin) {
  const bool directional = lamp.type == LightType::directional;
  // No line of sight strays further from what the lamp lights.
  const float slack = margin + lamp.source_radius + glm::distance(lamp.position, lamp.shadow_origin) + 1;
  const float range = lamp.radius + slack;
  Box box = sight_lines(lamp, receivers);
  if (!directional) box = box.within(lamp.bounds.widened(slack));
  lamp.first_shadow = shadow_bounds_.size();
  edges_.for_each_near(box, [&](const Edge& edge) {
    const Caster& caster = edges_.caster(edge.caster);
    if ((caster.mask & lamp.mask) == 0 || !faces(lamp, edge, caster) || is_beside_cone(lamp, edge, slack)) return;
    const vec2 gap = glm::clamp(lamp.position, edge.box().min, edge.box().max) - lamp.position;
    if (!directional && glm::dot(gap, gap) > range * range) return;
    if (shadows_.size() == shadow_bounds_.size()) shadows_.emplace_back();
    shadow_bounds_.push_back(cast_shadow(lamp, edge, caster, range, wall_depth_, shadows_[shadow_bounds_.size()]));
  });
  lamp.shadow_count = shadow_bounds_.size() - lamp.first_shadow;
  most_shadows_ = std::max(most_shadows_, lamp.shadow_count);
}

void LightList::weigh_bands(Size size) {
  const int bands = divide_up(size.height, block_side), columns = divide_up(size.width, block_side);
  load_changes_.assign(bands + 1, {});
  const auto add = [&](const Box& box, int BandLoad::*part, int amount) {
    load_changes_[std::clamp(floor_to_int(box.min.y / block_side) - 1, 0, bands)].*part += amount;
    load_changes_[std::clamp(floor_to_int(box.max.y / block_side) + 1, 0, bands)].*part -= amount;
  };
  for (const Lamp& lamp : lamps_) {
    add(lamp.bounds, &BandLoad::blocks,
        std::min(floor_to_int((lamp.bounds.max.x - lamp.bounds.min.x) / block_side) + 3, columns));
  }
  for (const Box& bounds : shadow_bounds_) add(bounds, &BandLoad::shadows, 1);
  BandLoad load = heaviest_band_ = {};
  for (const BandLoad& change : load_changes_) {
    load = {load.blocks + change.blocks, load.shadows + change.shadows};
    heaviest_band_ = {std::max(heaviest_band_.blocks, load.blocks), std::max(heaviest_band_.shadows, load.shadows)};
  }
}

}  // namespace rushlight::flat
