// Finds a point in a light's shadow map, and reads the map round it.
#ifndef RUSHLIGHT_REALTIME_SHADOWS_MAPS_GLSL
#define RUSHLIGHT_REALTIME_SHADOWS_MAPS_GLSL

#include "gpu/pass.glsl"
#include "realtime/shadows/records.h"
#include "realtime/shadows/tint_texel.glsl"
#include "realtime/view.h"

BUFFER(LampShadows, LampShadow, 16);
BUFFER(Cascades, Cascade, 16);

layout(buffer_reference, scalar, buffer_reference_align = 16) readonly buffer ShadowHeaderIn {
  ShadowHeader all;
};

struct Shadows {
  ShadowHeaderIn header;
  LampShadowsIn lamps;
  CascadesIn cascades;
  PairsIn tints;
};

IMAGE texture2D shadow_atlas;

// For a lamp's place among the clustered ones, which is also that of its LampShadow.
bool has_maps(Shadows shadows, uint lamp) {
  return lamp < shadows.header.all.lamps;
}

// For the `slot` of a clustered sun, which is its first Cascade.
bool has_cascades(Shadows shadows, uint sun) {
  return sun < shadows.header.all.cascades;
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

// Slanting light stretches a texel over several facets, and those of a hollow rise above the plane. So a curved surface
// has its plane this many texels nearer the light. Many more would leak into carvings, and any through a sheet that
// faces away.
float room_for_hollows(bool is_curved, float cosine) {
  return is_curved ? 0.6 * saturate(1.0 + 10.0 * cosine) / max(cosine, 0.1) : 0.0;
}

// A surface that all but faces away would give a plane of any steepness.
const float LEAST_PLANE_COSINE = 0.01;

// `normal` is the triangle's, or zero in the air.
Receiver lamp_receiver(Shadows shadows, uint index, vec3 lamp_position, vec3 position, vec3 normal, bool is_curved) {
  LampShadow lamp = shadows.lamps.at[index];
  bool is_cube = lamp.slope == 0.0;
  float slope = is_cube ? 1.0 : lamp.slope;
  vec3 point = position - lamp_position;
  float cosine = -dot(normal, normalize_or(point, normal));
  float texel = 2.0 * slope * max_component(abs(point)) / float(lamp.side);
  point += raised(position, normal, texel);
  float plane_offset = dot(normal, point);

  Receiver receiver;
  receiver.face = is_cube ? cube_face_of(point) : 0u;
  [[branch]] if (is_cube) {
    point = to_cube_face(point, receiver.face);
    normal = to_cube_face(normal, receiver.face);
  }
  else {
    point *= basis_around(lamp.axis);
    normal *= basis_around(lamp.axis);
  }
  point.z = max(point.z, 1e-9);
  vec3 scale = lamp.near_plane * vec3(slope, slope, 1.0);
  float distance = length(point);
  float secant = distance / point.z;
  receiver.uv = point.xy / (point.z * slope);
  receiver.level = scale * point / dot(point, point);
  receiver.plane = plane_offset < -LEAST_PLANE_COSINE * distance ? scale * normal / plane_offset : receiver.level;
  receiver.plane *= 1.0 + room_for_hollows(is_curved, cosine) * texel / distance;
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

// Moves `index` on to the cascade that serves a point. Returns that cascade's share; the next one has the rest.
float find_cascade(Shadows shadows, View view, vec3 position, inout uint index) {
  float distance = view.orthographic != 0u ? dot(position, view.axes[2]) : length(position);
  while (distance > shadows.cascades.at[index].end && shadows.cascades.at[index].is_last == 0u) ++index;
  // Under an orthographic camera all cascades have one resolution.
  if (view.orthographic != 0u) return 1.0;
  return saturate((1.0 - distance / shadows.cascades.at[index].end) / CASCADE_BLEND);
}

Receiver sun_receiver(Shadows shadows, uint index, vec3 position, vec3 normal, bool is_curved) {
  Cascade cascade = shadows.cascades.at[index];
  float cosine = -dot(normal, cascade.axes[2]);
  float texel = 2.0 * cascade.half_width / float(cascade.side);
  mat3 to_map = cascade.axes / cascade.half_width;
  vec3 point = (position - cascade.center + raised(position, normal, texel)) * to_map;
  vec2 tilt = cosine > LEAST_PLANE_COSINE ? -(normal * cascade.axes).xy / cosine : vec2(0.0);
  float height = max(1.0 - point.z, 1e-6);
  float room = room_for_hollows(is_curved, cosine) * texel / cascade.half_width;
  Receiver receiver;
  receiver.uv = point.xy;
  receiver.level = vec3(0.0, 0.0, height) / CASCADE_DEPTH;
  receiver.plane = vec3(tilt, height + room - dot(tilt, point.xy)) / CASCADE_DEPTH;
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

// Four texels round a place in a map, in the order of textureGather().
struct Texels {
  vec4 depths;
  vec4 weights;  // Bilinear.
  vec2 first;    // The place of the lowest.
};

Texels read_texels(uint corner, int side, vec2 uv) {
  vec2 place = clamp((uv + 1.0) * (0.5 * float(side)) - 0.5, 0.0, float(side) - 1.001);
  vec2 first = floor(place);
  vec2 share = place - first;
  vec2 in_atlas = (vec2(unpack_corner(corner)) + first + 1.0) / float(textureSize(shadow_atlas, 0).x);
  return Texels(textureGather(sampler2D(shadow_atlas, nearest_clamp), in_atlas),
                vec4(1.0 - share.x, share.xx, 1.0 - share.x) * vec4(share.yy, 1.0 - share.yy),
                (first + 0.5) * (2.0 / float(side)) - 1.0);
}

// What they mean for a receiver.
struct Taps {
  vec4 blocked;  // 0 or 1.
  vec4 blind;    // 1 where the texel sees the receiver's own surface nearer the light, and so nothing in between.
  vec4 rise;     // Above the receiver's level.
  vec4 weights;
};

// The row's values at the four texels whose first is at `uv`.
vec4 at_texels(vec3 row, vec2 uv, float texel) {
  float first = dot(row, vec3(uv, 1.0));
  vec2 steps = row.xy * texel;
  return first + vec4(steps.y, steps.x + steps.y, steps.x, 0.0);
}

// Within the receiver's own map.
Taps read_taps_at(Receiver receiver, vec2 uv) {
  Texels texels = read_texels(receiver.corner, receiver.side, uv);
  vec4 level = at_texels(receiver.level, texels.first, 2.0 / float(receiver.side));
  vec4 plane = at_texels(receiver.plane, texels.first, 2.0 / float(receiver.side));
  vec4 lowered = texels.depths * 0.99999;
  vec4 blocked = vec4(greaterThan(lowered, max(plane, level)));
  return Taps(blocked, vec4(greaterThan(lowered, level)) - blocked, texels.depths - level, texels.weights);
}

Taps read_taps(Shadows shadows, Receiver receiver, vec2 offset) {
  vec2 uv = receiver.uv + offset;
  float to_home_units = 1.0;
  if (receiver.cube != ABSENT && max(abs(uv.x), abs(uv.y)) > 1.0) {
    uint corner = shadows.lamps.at[receiver.cube].corners[next_cube_face(receiver.face, uv)];
    if (corner != ABSENT) {
      receiver.corner = corner;
      receiver.plane = to_next_cube_face(receiver.plane, receiver.face, uv);
      receiver.level = to_next_cube_face(receiver.level, receiver.face, uv);
      vec3 direction = to_next_cube_face(vec3(uv, 1.0), receiver.face, uv);
      uv = direction.xy / direction.z;
      to_home_units = direction.z;
    }
  }
  Taps taps = read_taps_at(receiver, uv);
  taps.rise *= to_home_units;
  return taps;
}

// The texel of tint at a place in a map.
uvec2 tint_at(Shadows shadows, uint corner, int side, vec2 uv) {
  ivec2 texel = (unpack_corner(corner) + clamp(ivec2((uv + 1.0) * (0.5 * float(side))), 0, side - 1)) >> 1;
  return shadows.tints.at[texel.y * (textureSize(shadow_atlas, 0).x / 2) + texel.x];
}

// How far the nearest translucent caster at a place is above the receiver's level.
float tint_rise(Shadows shadows, Receiver receiver, vec2 offset) {
  return uintBitsToFloat(tint_at(shadows, receiver.corner, receiver.side, receiver.uv + offset).x) -
         dot(receiver.level, vec3(receiver.uv + offset, 1.0));
}

// What translucent casters let through.
vec3 read_tint(Shadows shadows, Receiver receiver, vec2 offset) {
  float side = float(receiver.side / 2);
  int width = textureSize(shadow_atlas, 0).x / 2;
  vec2 place = clamp((receiver.uv + offset + 1.0) * (0.5 * side) - 0.5, 0.0, side - 1.001);
  ivec2 first = unpack_corner(receiver.corner) / 2 + ivec2(place);
  uvec2 tints[4];
  [[unroll]] for (int i = 0; i < 4; ++i) tints[i] = shadows.tints.at[(first.y + (i >> 1)) * width + first.x + (i & 1)];
  if ((tints[0].y | tints[1].y | tints[2].y | tints[3].y) == 0u) return vec3(1.0);
  vec3 light = vec3(0.0);
  [[unroll]] for (int i = 0; i < 4; ++i) {
    ivec2 texel = ivec2(place) + ivec2(i & 1, i >> 1);
    uvec2 tint = tints[i];
    vec3 ray = vec3((vec2(texel) + 0.5) * (2.0 / side) - 1.0, 1.0);
    bool is_behind = uintBitsToFloat(tint.x) > max(dot(receiver.plane, ray), dot(receiver.level, ray)) * 1.00001;
    vec2 weight = 1.0 - abs(vec2(texel) - place);
    light += weight.x * weight.y * (is_behind ? light_through_tint(tint.y) : vec3(1.0));
  }
  return light;
}

#endif
