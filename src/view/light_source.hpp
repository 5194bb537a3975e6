#pragma once

#include <algorithm>
#include <cmath>

#include "optics/lights.h"
#include "scene/scene_data.hpp"

namespace rushlight {

/// The record by which every renderer reads a light. Its position and its pattern's texels are theirs to keep.
inline optics::LightSource to_light_source(const WorldLight& light) {
  constexpr float widest_sun = 1.5f;                   // Radians. A wider one's disc would be infinite.
  constexpr float most_inverse_range_squared = 1e30f;  // Finite, so that a distance of 0 gives no NaN.
  optics::LightSource source{
      .direction = light.direction,
      .cos_outer = optics::NO_CONE,
      .cone_scale = 1,
      .radius = light.radius,
      .half_size = light.size / 2.0f,
      .strength = light.strength,
      .up = light.up,
      .pattern_scale = light.pattern_scale,
      .inverse_range_squared = std::min(1 / (light.range * light.range), most_inverse_range_squared),
      .casts_shadows = light.cast_shadows,
      .id = light.id,
      .unseen_layers = light.unseen_layers};
  switch (light.kind) {
    case LightKind::point: source.kind = light.pattern ? optics::LIGHT_SPOT : optics::LIGHT_POINT; break;
    case LightKind::spot:
      source.kind = optics::LIGHT_SPOT;
      source.cos_outer = std::max(std::cos(light.outer_angle), 0.0f);
      source.cone_scale = optics::cone_scale(std::cos(light.inner_angle), source.cos_outer);
      break;
    case LightKind::directional:
      source.kind = optics::LIGHT_SUN;
      source.radius = std::tan(std::min(light.radius, widest_sun));
      break;
    case LightKind::sphere: source.kind = optics::LIGHT_SPHERE; break;
    case LightKind::rectangle: source.kind = optics::LIGHT_RECTANGLE; break;
  }
  return source;
}

}  // namespace rushlight
