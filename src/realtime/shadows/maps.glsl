// Finds a point in a light's shadow map, and reads the map round it.
#ifndef RUSHLIGHT_REALTIME_SHADOWS_MAPS_GLSL
#define RUSHLIGHT_REALTIME_SHADOWS_MAPS_GLSL

#include "gpu/pass.glsl"
#include "realtime/shadows/records.h"
#include "realtime/shadows/tint_texel.glsl"

BUFFER(LampShadows, LampShadow, 8);
BUFFER(Cascades, Cascade, 4);

layout(buffer_reference, scalar, buffer_reference_align = 4) readonly buffer ShadowIndex {
  uint slots;
  uint most_tap_pairs;
  uint has_tints;
  uint is_temporal;
  uint at[];  // For each slot of a light: its LampShadow, its first Cascade, or ABSENT.
};

struct Shadows {
  ShadowIndex of_light;
  LampShadowsIn lamps;
  CascadesIn cascades;
  PairsIn tints;
};

IMAGE(10) uniform texture2D shadow_atlas;

uint shadow_of(Shadows shadows, uint slot) {
  return slot < shadows.of_light.slots ? shadows.of_light.at[slot] : ABSENT;
}

// A point in a map, whose coordinates run from -1 to 1. Stored depth is linear in them across any plane, so a plane
// is a row to dot with (u, v, 1).
struct Receiver {
  vec2 uv;
  vec3 plane;  // Its own surface, which is never a blocker: this is what makes a bias needless.
  vec3 level;  // The plane through it that faces the light.
  uint corner;
  int side;
  uint cube;  // Its LampShadow, if a filter may go on into the next face; else ABSENT.
  uint face;
  float spread;  // A blocker's penumbra has this radius for each unit of depth that it is above `level`.
  float search;  // The widest penumbra to look for.
  float slant;   // The squared sine of the light's angle to the normal.
  mat2 stretch;  // Takes a circle round the ray to the light into the map.
};

// A surface's plane is raised by part of a texel, which clears the next facets of a curved one.
vec3 raised(vec3 position, vec3 normal, float texel) {
  return normal * (0.35 * texel + 2e-6 * length(position));
}

// A surface that all but faces away would give a plane of any steepness.
const float LEAST_PLANE_COSINE = 0.01;

// `normal` is the triangle's, or zero in the air.
Receiver lamp_receiver(Shadows shadows, uint index, vec3 lamp_position, vec3 position, vec3 normal) {
  LampShadow lamp = shadows.lamps.at[index];
  bool is_cube = lamp.slope == 0.0;
  float slope = is_cube ? 1.0 : lamp.slope;
  vec3 point = position - lamp_position - lamp.shift;
  float cosine = -dot(normal, normalize_or(point, normal));
  float texel = 2.0 * slope * max_component(abs(point)) / float(lamp.side);
  point += raised(position, normal, texel);
  float plane_offset = dot(normal, point);

  Receiver receiver;
  receiver.face = is_cube ? cube_face_of(point) : 0u;
  mat3 axes = basis_around(lamp.axis);
  point = is_cube ? to_cube_face(point, receiver.face) : point * axes;
  normal = is_cube ? to_cube_face(normal, receiver.face) : normal * axes;
  point.z = max(point.z, 1e-9);
  vec3 scale = lamp.near_plane * vec3(slope, slope, 1.0);
  float distance = length(point);
  float secant = distance / point.z;
  receiver.uv = point.xy / (point.z * slope);
  receiver.level = scale * point / dot(point, point);
  receiver.plane = plane_offset < -LEAST_PLANE_COSINE * distance ? scale * normal / plane_offset : receiver.level;
  receiver.corner = shadows.lamps.at[index].corners[receiver.face];
  receiver.side = lamp.side;
  receiver.cube = is_cube ? index : ABSENT;
  receiver.spread = lamp.radius / (lamp.near_plane * slope);
  // Enough for a blocker that is a sixth of the way from the lamp.
  receiver.search = min(5.0 * lamp.radius / distance, WIDEST_LAMP_FILTER / secant) * secant / slope;
  vec2 outwards = point.xy / point.z;
  receiver.slant = 1.0 - cosine * cosine;
  receiver.stretch = mat2(1.0) + outerProduct(outwards, outwards) / (1.0 + secant);
  return receiver;
}

Receiver sun_receiver(Shadows shadows, uint index, vec3 position, vec3 normal) {
  Cascade cascade = shadows.cascades.at[index];
  float cosine = -dot(normal, cascade.axes[2]);
  float texel = 2.0 * cascade.half_width / float(cascade.side);
  mat3 to_map = cascade.axes / cascade.half_width;
  vec3 point = (position - cascade.center + raised(position, normal, texel)) * to_map;
  vec2 tilt = cosine > LEAST_PLANE_COSINE ? -(normal * cascade.axes).xy / cosine : vec2(0.0);
  float height = max(1.0 - point.z, 1e-6);
  Receiver receiver;
  receiver.uv = point.xy;
  receiver.level = vec3(0.0, 0.0, height) / CASCADE_DEPTH;
  receiver.plane = vec3(tilt, height - dot(tilt, point.xy)) / CASCADE_DEPTH;
  receiver.corner = max(abs(point.x), abs(point.y)) < 1.0 ? cascade.corner : ABSENT;
  receiver.side = cascade.side;
  receiver.cube = ABSENT;
  receiver.face = 0u;
  receiver.spread = cascade.spread * CASCADE_DEPTH;
  receiver.search = clamp(cascade.spread * (cascade.top / cascade.half_width + point.z), 0.0, WIDEST_SUN_FILTER);
  receiver.slant = 1.0 - cosine * cosine;
  receiver.stretch = mat2(1.0);
  return receiver;
}

// Four texels round a place, in the order of textureGather().
struct Taps {
  vec4 blocked;  // 0 or 1.
  vec4 blind;    // 1 where the texel sees the receiver's own surface nearer the light, and so nothing in between.
  vec4 rise;     // Above the receiver's level.
  vec4 weights;  // Bilinear.
};

// The row's values at the four texels whose first is at `uv`.
vec4 at_texels(vec3 row, vec2 uv, float texel) {
  float first = dot(row, vec3(uv, 1.0));
  vec2 steps = row.xy * texel;
  return first + vec4(steps.y, steps.x + steps.y, steps.x, 0.0);
}

Taps read_taps(Shadows shadows, Receiver receiver, vec2 offset) {
  vec2 uv = receiver.uv + offset;
  float to_home_units = 1.0;
  if (receiver.cube != ABSENT && max(abs(uv.x), abs(uv.y)) > 1.0) {
    vec3 direction = from_cube_face(vec3(uv, 1.0), receiver.face);
    uint face = cube_face_of(direction);
    uint corner = shadows.lamps.at[receiver.cube].corners[face];
    if (corner != ABSENT) {
      direction = to_cube_face(direction, face);
      uv = direction.xy / direction.z;
      to_home_units = direction.z;
      receiver.corner = corner;
      receiver.plane = to_cube_face(from_cube_face(receiver.plane, receiver.face), face);
      receiver.level = to_cube_face(from_cube_face(receiver.level, receiver.face), face);
    }
  }
  float side = float(receiver.side);
  vec2 place = clamp((uv + 1.0) * (0.5 * side) - 0.5, 0.0, side - 1.001);
  vec2 first = floor(place);
  vec2 share = place - first;
  vec2 in_atlas = (vec2(unpack_corner(receiver.corner)) + first + 1.0) / vec2(textureSize(shadow_atlas, 0));
  vec4 depths = textureGather(sampler2D(shadow_atlas, nearest_clamp), in_atlas);

  float texel = 2.0 / side;
  uv = (first + 0.5) * texel - 1.0;
  vec4 level = at_texels(receiver.level, uv, texel);
  vec4 plane = at_texels(receiver.plane, uv, texel);
  vec4 blocked = vec4(greaterThan(depths, max(plane, level) * 1.00001));
  return Taps(blocked, (1.0 - blocked) * vec4(greaterThan(depths, level * 1.00001)), (depths - level) * to_home_units,
              vec4(1.0 - share.x, share.xx, 1.0 - share.x) * vec4(share.yy, 1.0 - share.yy));
}

// How far the nearest translucent caster at a place is above the receiver's level.
float tint_rise(Shadows shadows, Receiver receiver, vec2 offset) {
  int side = receiver.side / 2;
  ivec2 texel = unpack_corner(receiver.corner) / 2 +
                clamp(ivec2((receiver.uv + offset + 1.0) * (0.5 * float(side))), 0, side - 1);
  return uintBitsToFloat(shadows.tints.at[texel.y * (textureSize(shadow_atlas, 0).x / 2) + texel.x].x) -
         dot(receiver.level, vec3(receiver.uv + offset, 1.0));
}

// What translucent casters let through.
vec3 read_tint(Shadows shadows, Receiver receiver, vec2 offset) {
  float side = float(receiver.side / 2);
  int width = textureSize(shadow_atlas, 0).x / 2;
  vec2 place = clamp((receiver.uv + offset + 1.0) * (0.5 * side) - 0.5, 0.0, side - 1.001);
  vec3 light = vec3(0.0);
  [[unroll]] for (int i = 0; i < 4; ++i) {
    ivec2 texel = ivec2(place) + ivec2(i & 1, i >> 1);
    ivec2 in_atlas = unpack_corner(receiver.corner) / 2 + texel;
    uvec2 tint = shadows.tints.at[in_atlas.y * width + in_atlas.x];
    vec3 ray = vec3((vec2(texel) + 0.5) * (2.0 / side) - 1.0, 1.0);
    bool is_behind = uintBitsToFloat(tint.x) > max(dot(receiver.plane, ray), dot(receiver.level, ray)) * 1.00001;
    vec2 weight = 1.0 - abs(vec2(texel) - place);
    light += weight.x * weight.y * (is_behind ? light_through_tint(tint.y) : vec3(1.0));
  }
  return light;
}

#endif
