// The share of a light that reaches a point in the air. It has no surface to shadow itself, so one tap will do.
#ifndef RUSHLIGHT_REALTIME_SHADOWS_AIR_GLSL
#define RUSHLIGHT_REALTIME_SHADOWS_AIR_GLSL

#include "realtime/shadows/maps.glsl"

vec3 light_in_air(Shadows shadows, uint corner, int side, vec2 uv, float depth) {
  if (corner == ABSENT) return vec3(1.0);
  uvec2 tint = shadows.header.all.has_tints != 0u ? tint_at(shadows, corner, side, uv) : uvec2(0u);
  Texels texels = read_texels(corner, side, uv);
  float share = dot(texels.weights, vec4(lessThanEqual(texels.depths, vec4(depth))));
  return uintBitsToFloat(tint.x) > depth ? share * light_through_tint(tint.y) : vec3(share);
}

vec3 lamp_shadow_in_air(Shadows shadows, uint index, vec3 from_lamp) {
  if (!has_maps(shadows, index)) return vec3(1.0);
  LampShadow lamp = shadows.lamps.at[index];
  vec3 point = from_lamp;
  uint face = lamp.slope == 0.0 ? cube_face_of(point) : 0u;
  point = lamp.slope == 0.0 ? to_cube_face(point, face)
                            : point * basis_around(lamp.axis) / vec3(lamp.slope, lamp.slope, 1.0);
  vec3 place = vec3(point.xy, lamp.near_plane) / max(point.z, 1e-9);
  return light_in_air(shadows, shadows.lamps.at[index].corners[face], lamp.side, place.xy, place.z);
}

vec3 sun_shadow_in_air(Shadows shadows, View view, uint index, vec3 position) {
  if (!has_cascades(shadows, index)) return vec3(1.0);
  float share = find_cascade(shadows, view, position, index);
  Cascade cascade = shadows.cascades.at[index];
  vec3 point = (position - cascade.center) * cascade.axes / cascade.half_width;
  if (max(abs(point.x), abs(point.y)) >= 1.0) return vec3(1.0);
  vec3 light = light_in_air(shadows, cascade.corner, cascade.side, point.xy, max(1.0 - point.z, 1e-6) / CASCADE_DEPTH);
  return cascade.is_last != 0u ? mix(vec3(1.0), light, share) : light;
}

#endif
