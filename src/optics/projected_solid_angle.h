// The integral of the cosine over the part of a shape that is above the horizon: the lux for each cd/m² of it.
#ifndef RUSHLIGHT_OPTICS_PROJECTED_SOLID_ANGLE_H
#define RUSHLIGHT_OPTICS_PROJECTED_SOLID_ANGLE_H

#include "optics/lights.h"

SHARED_BEGIN

// `cosine` is from the normal to its centre, and `sine_squared` is of its angular radius.
SHARED float sphere_projected_solid_angle(float cosine, float sine_squared) {
  if (cosine * cosine >= sine_squared) return PI * sine_squared * max(cosine, 0.0f);
  // Snyder 1996, "Area Light Sources for Real-Time Graphics", for a sphere that the horizon cuts.
  float sine = sqrt(1.0f - cosine * cosine);
  float x = sqrt(1.0f / sine_squared - 1.0f);
  float y = clamp(-x * cosine / sine, -1.0f, 1.0f);
  float root = sine * sqrt(1.0f - y * y);
  return max((cosine * acos(y) - x * root) * sine_squared + atan(root, x), 0.0f);
}

// One term of Lambert's sum: the angle that an edge covers, times the cosine between its plane and the horizon.
SHARED float edge_integral(vec3 from, vec3 edge, vec3 normal) {
  vec3 plane = cross(from, edge);
  float sine_squared = dot(plane, plane);
  float cosine = dot(from, from + edge);
#ifdef __cplusplus
  // A CPU's arctangent is a slow call. Below this tangent, six terms of its series are good to a millionth.
  const float small_tangent = 0.38f;
  if (cosine > 0.0f && sine_squared < square(small_tangent * cosine)) {
    float inverse = 1.0f / cosine;
    float x = sine_squared * inverse * inverse;
    return dot(plane, normal) * inverse *
           (1 - x * (1 / 3.0f - x * (1 / 5.0f - x * (1 / 7.0f - x * (1 / 9.0f - x * (1 / 11.0f))))));
  }
#endif
  float sine = sqrt(sine_squared);
  return sine > 0.0f ? atan(sine, cosine) * dot(plane, normal) / sine : 0.0f;
}

// Lambert 1760. `across` and `along` go from its centre to the middles of two of its sides.
SHARED float parallelogram_projected_solid_angle(vec3 center, vec3 across, vec3 along, vec3 normal) {
  vec3 corner = center - across - along;
  float first_height = dot(corner, normal);
  float height = first_height;
  vec3 sets = vec3(0.0f);
  vec3 rises = vec3(0.0f);
  bool is_cut = false;
  float sum = 0.0f;
  SHARED_UNROLL for (int side = 0; side < 4; ++side) {
    vec3 edge = (side % 2 == 0 ? across : along) * (side < 2 ? 2.0f : -2.0f);
    // The last edge ends exactly where the first began, or rounding could leave the outline open.
    float next = side < 3 ? height + dot(edge, normal) : first_height;
    vec3 from = corner;
    corner += edge;
    if ((height > 0.0f) != (next > 0.0f)) {
      vec3 to_horizon = edge * (height / (height - next));
      is_cut = true;
      if (height > 0.0f) {
        sets = from + to_horizon;
        edge = to_horizon;
      } else {
        rises = from + to_horizon;
        from = rises;
        edge -= to_horizon;
      }
    }
    if (height > 0.0f || next > 0.0f) sum += edge_integral(from, edge, normal);
    height = next;
  }
  if (is_cut) sum += edge_integral(sets, rises - sets, normal);
  return 0.5f * abs(sum);
}

// Of a sphere or a rectangle light.
SHARED float projected_solid_angle(SHARED_IN(LightSource) light, vec3 offset, vec3 normal) {
  // At a distance of 1, products of four lengths stay within a float's range.
  float scale = 1.0f / max(length(offset), 1e-18f);
  if (light.kind == LIGHT_SPHERE) {
    float sine = light.radius * scale;
    return sine >= 1.0f ? PI : sphere_projected_solid_angle(dot(offset, normal) * scale, sine * sine);
  }
  if (dot(offset, light.direction) >= 0.0f) return 0.0f;
  return parallelogram_projected_solid_angle(offset * scale, half_width_of(light) * scale,
                                             half_height_of(light) * scale, normal);
}

SHARED_END
#endif
