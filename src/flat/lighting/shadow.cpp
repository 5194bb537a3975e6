#include "flat/lighting/shadow.hpp"

#include <optional>

namespace rushlight::flat {
namespace {

/// A ray is stopped where it enters an occluder. One that comes down from above is lowest where it leaves.
Segment stopping_side(const Lamp& lamp, const Edge& edge, const Caster& caster) {
  return lamp.height > caster.height ? Segment{edge.to, edge.from} : Segment{edge.from, edge.to};
}

vec2 ray_through(const Lamp& lamp, vec2 point) {
  return lamp.type == LightType::directional ? -lamp.position : point - lamp.shadow_origin;
}

/// The ray through `point` from the rim of the source that turns furthest clockwise (+1) or anticlockwise (-1).
/// None if the point lies within the source.
std::optional<vec2> rim_ray_through(const Lamp& lamp, vec2 point, float turn) {
  const vec2 ray = ray_through(lamp, point);
  if (lamp.source_radius == 0) return ray;
  const float tangent_squared = glm::dot(ray, ray) - lamp.source_radius * lamp.source_radius;
  if (tangent_squared <= 0) return std::nullopt;
  return ray * std::sqrt(tangent_squared) + vec2(-ray.y, ray.x) * (turn * lamp.source_radius);
}

}  // namespace

bool faces(const Lamp& lamp, const Edge& edge, const Caster& caster) {
  const auto [from, to] = stopping_side(lamp, edge, caster);
  const float slack = lamp.source_radius > 0 ? lamp.source_radius * glm::distance(from, to) : 0;
  return cross(to - from, ray_through(lamp, from)) > -slack;
}

Box cast_shadow(const Lamp& lamp, const Edge& edge, const Caster& caster, float range, float wall_depth,
                Shadow& shadow) {
  const auto [from, to] = stopping_side(lamp, edge, caster);
  const vec2 along = to - from, ray = ray_through(lamp, from);
  const bool soft = lamp.source_radius > 0, directional = lamp.type == LightType::directional;
  shadow.from = from;
  shadow.to = to;
  shadow.reach = lamp.height > caster.height ? caster.height / lamp.height : 1;
  shadow.caster = &caster;
  shadow.cover = caster.opaque && !soft ? Cover::whole : Cover::partial;
  if (caster.opaque && soft && shadow.reach == 1 && cross(along, ray) > lamp.source_radius * glm::length(along)) {
    shadow.cover = Cover::umbra;
  }

  Box bounds = edge.box();
  // Depths are measured towards the middle of a soft source, which is a shorter way than to its rim.
  const Box fade = bounds.widened(soft ? 1.5f * wall_depth : wall_depth);
  shadow.fade_first = shadow.fade_end = ivec2(std::numeric_limits<int>::min());
  if (caster.wall) {
    shadow.fade_first = {first_pixel_from(fade.min.x), first_pixel_from(fade.min.y)};
    shadow.fade_end = {first_pixel_from(fade.max.x), first_pixel_from(fade.max.y)};
  }

  const Box whole_range = Box{lamp.shadow_origin, lamp.shadow_origin}.widened(range);
  shadow.region.clear();
  shadow.region.keep_clockwise_of(from, along);
  vec2 signs(1);
  for (const auto& [corner, turn] : {std::pair(from, 1.0f), std::pair(to, -1.0f)}) {
    const std::optional<vec2> side = rim_ray_through(lamp, corner, turn);
    if (!side || cross(along, *side) <= 0) {
      bounds = whole_range;
      continue;
    }
    shadow.region.keep_clockwise_of(corner, *side * -turn);
    const float length = range + 2 * lamp.source_radius - glm::length(ray_through(lamp, corner));
    bounds.grow(corner + *side * (std::max(length, 0.0f) / nonzero_length(*side)));
    signs *= *side;
  }
  // Between its sides, the shadow may pass the top, the bottom or a side of the range's circle.
  if (signs.x <= 0) bounds.grow({bounds.min.x, along.x > 0 ? whole_range.max.y : whole_range.min.y});
  if (signs.y <= 0) bounds.grow({along.y < 0 ? whole_range.max.x : whole_range.min.x, bounds.min.y});

  if (directional) {
    const vec2 length = soft ? ray : ray * shadow.reach;
    const vec2 blur = vec2(-along.y, along.x) * (lamp.source_radius / nonzero_length(along));
    shadow.region.keep_clockwise_of(from + length + blur, -along);
    bounds = Box{edge.box().min + glm::min(length, 0.0f), edge.box().max + glm::max(length, 0.0f)};
    bounds = bounds.widened(lamp.source_radius);
  } else if (shadow.reach < 1 && !soft) {
    shadow.region.keep_clockwise_of(from + ray * (shadow.reach / (1 - shadow.reach)), -along);
  }
  return bounds;
}

Region umbra_of(const Lamp& lamp, const Shadow& shadow) {
  const vec2 along = shadow.to - shadow.from;
  Region umbra;
  umbra.keep_clockwise_of(shadow.from, along);
  // A source that all but touches a corner may have no rim ray. The edge's own line then leaves nothing.
  umbra.keep_clockwise_of(shadow.from, -rim_ray_through(lamp, shadow.from, -1).value_or(along));
  umbra.keep_clockwise_of(shadow.to, rim_ray_through(lamp, shadow.to, 1).value_or(-along));
  if (lamp.type == LightType::directional) {
    const vec2 blur = vec2(-along.y, along.x) * (lamp.source_radius / nonzero_length(along));
    umbra.keep_clockwise_of(shadow.from - lamp.position - blur, -along);
  }
  return umbra;
}

}  // namespace rushlight::flat
