// The record of a light, and what it sends to a point. Punctual lights fall off as KHR_lights_punctual recommends.
//
// The record has no position, since each renderer keeps those in its own precision. Functions take `offset`, from the
// point that is lit to the light's centre.
#ifndef RUSHLIGHT_OPTICS_LIGHTS_H
#define RUSHLIGHT_OPTICS_LIGHTS_H

#include "optics/layer_masks.h"
#include "optics/patterns.h"

SHARED_BEGIN

// The punctual kinds come first. A point light with a pattern is a spot whose cone leaves nothing out.
SHARED_CONSTANT uint LIGHT_POINT = 0u;
SHARED_CONSTANT uint LIGHT_SPOT = 1u;
SHARED_CONSTANT uint LIGHT_SUN = 2u;
SHARED_CONSTANT uint LIGHT_SPHERE = 3u;
SHARED_CONSTANT uint LIGHT_RECTANGLE = 4u;
// The ray tracers also sample objects that glow. Their light comes from their material.
SHARED_CONSTANT uint LIGHT_TRIANGLE = 5u;
SHARED_CONSTANT uint LIGHT_ELLIPSOID = 6u;

SHARED_CONSTANT float NO_CONE = -2.0f;  // As `cos_outer`, with a `cone_scale` of 1.
// A micrometre: it keeps light finite on a surface that touches it, and leaves scenes of any real scale alone.
SHARED_CONSTANT float MIN_DISTANCE_SQUARED = 1e-12f;

// Members are grouped in sixteen bytes, which a GPU reads with one load.
struct LightSource {
  vec3 direction;  // Unit; the way it shines.
  float cos_outer;
  float cone_scale;
  float radius;    // For a sun, at a distance of 1. A punctual light's only softens its shadows.
  vec2 half_size;  // Of a rectangle.
  vec3 strength;   // Candela; lux from a sun; cd/m² from a sphere or a rectangle.
  uint kind;
  vec3 up;                      // Unit, and square to `direction`, for a rectangle or a pattern.
  float pattern_scale;          // For pattern_uv().
  float inverse_range_squared;  // 0 for no range.
  uint casts_shadows;
  uint id;  // Of a sphere or a rectangle, in the `id` buffer.
  uint unseen_layers;
};
SHARED_SIZE(LightSource, 80)

// Rays can hit a light with an area. The others are punctual, and only light sampling finds them.
SHARED bool has_area(uint kind) {
  return kind >= LIGHT_SPHERE;
}

// From a rectangle's centre to the middles of two of its sides.
SHARED vec3 half_width_of(SHARED_IN(LightSource) light) {
  return cross(light.direction, light.up) * light.half_size.x;
}

SHARED vec3 half_height_of(SHARED_IN(LightSource) light) {
  return light.up * light.half_size.y;
}

// The area that a sphere or a rectangle shows head on.
SHARED float facing_area(SHARED_IN(LightSource) light) {
  return light.kind == LIGHT_SPHERE ? PI * square(light.radius) : 4.0f * light.half_size.x * light.half_size.y;
}

// The area that it shows along the unit vector `away` from it.
SHARED float projected_area(SHARED_IN(LightSource) light, vec3 away) {
  return facing_area(light) * (light.kind == LIGHT_SPHERE ? 1.0f : max(dot(away, light.direction), 0.0f));
}

// Of a sphere about the centre that holds a sphere or a rectangle.
SHARED float bounding_radius(SHARED_IN(LightSource) light) {
  return max(light.radius, length(light.half_size));
}

// Fades a light to zero at its range.
SHARED float range_window(float distance_squared, float inverse_range_squared) {
  float x = distance_squared * inverse_range_squared;
  return saturate(1.0f - x * x);
}

SHARED float distance_falloff(float distance_squared, float inverse_range_squared) {
  return range_window(distance_squared, inverse_range_squared) / max(distance_squared, MIN_DISTANCE_SQUARED);
}

// For a spot light's angles. Equal angles give a hard edge.
SHARED float cone_scale(float cos_inner, float cos_outer) {
  return 1.0f / max(cos_inner - cos_outer, 1e-6f);
}

// The squared ramp between a spot light's cones, along the unit vector `away` from it.
SHARED float cone_falloff(SHARED_IN(LightSource) light, vec3 away) {
  return square(saturate((dot(away, light.direction) - light.cos_outer) * light.cone_scale));
}

SHARED vec2 pattern_uv(SHARED_IN(LightSource) light, vec3 away) {
  return pattern_uv(away, light.direction, light.up, light.pattern_scale);
}

// What a punctual light sends to a point.
struct IncidentLight {
  vec3 direction;  // To the light.
  float distance;  // 1 for a sun.
  vec3 lux;        // Across its beam. The renderer multiplies it by the light's pattern, which is a texture.
};

SHARED IncidentLight incident_light(SHARED_IN(LightSource) light, vec3 offset) {
  IncidentLight incident = {-light.direction, 1.0f, light.strength};
  if (light.kind == LIGHT_SUN) return incident;
  float distance_squared = dot(offset, offset);
  float falloff = distance_falloff(distance_squared, light.inverse_range_squared);
  incident.lux = vec3(0.0f);
  if (!(falloff > 0.0f && distance_squared > 0.0f)) return incident;
  incident.distance = sqrt(distance_squared);
  incident.direction = offset * (1.0f / incident.distance);
  incident.lux = light.strength * (falloff * cone_falloff(light, -incident.direction));
  return incident;
}

// The luminance of a sphere or a rectangle, faded by its range.
SHARED vec3 area_light_radiance(SHARED_IN(LightSource) light, vec3 offset) {
  return light.strength * range_window(dot(offset, offset), light.inverse_range_squared);
}

SHARED_END
#endif
