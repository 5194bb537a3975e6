// The places of pixels, and the rays that carry what they see.
#ifndef RUSHLIGHT_REALTIME_RAY_CAST_CAST_GLSL
#define RUSHLIGHT_REALTIME_RAY_CAST_CAST_GLSL

#include "gpu/work_list.glsl"
#include "optics/color.h"
#include "realtime/packed_light.glsl"
#include "realtime/ray_cast/records.h"

BUFFER(CastViews, CastView, 4);

// Places run through one tile after another, so that a subgroup's rays are close together.
uint place_of(CastRules rules, ivec3 texel) {
  ivec2 tiles = (rules.size + CAST_TILE - 1) / CAST_TILE, tile = texel.xy / CAST_TILE, within = texel.xy % CAST_TILE;
  return uint((((texel.z * tiles.y + tile.y) * tiles.x + tile.x) * CAST_TILE + within.y) * CAST_TILE + within.x);
}

ivec3 texel_of(CastRules rules, uint place) {
  const uint side = uint(CAST_TILE);
  uvec2 tiles = (uvec2(rules.size) + side - 1u) / side;
  uint tile = place / (side * side), row = tile / tiles.x;
  return ivec3(tile % tiles.x * side + place % side, row % tiles.y * side + place / side % side, row / tiles.y);
}

// A ray's flags.
const uint SEEN_NOTHING = 1u;       // Its place is outside the picture, or the lens's circle.
const uint SEEN_STRAIGHT = 2u;      // It is still the camera's own, and has passed only blended surfaces.
const uint SEEN_FORWARD = 4u;       // No mirror has turned it.
const uint SEEN_BEHIND_GLASS = 8u;  // As in Subject,
const uint SEEN_DISPLACED = 16u;    // like this.
const uint SEEN_BLURRED = 32u;      // By rough glass, so all that it finds is noisy.
const uint SEEN_BRANCHED = 64u;     // Another ray waits for its end.

struct SeenRay {
  vec3 origin;
  uint place;
  vec3 direction;  // Unit.
  float spread;    // As in PathStart.
  vec3 throughput;
  float width;  // At its origin.
  uint flags;
  uint volume;
  uint passed_id;      // Of the last blended triangle that it has passed, or ABSENT;
  float passed_order;  // and that hit's order.
};

// Entries follow a work list's head.
SeenRay read_seen_ray(QuadsIn list, uint index) {
  uvec4 a = list.at[4u * index + 1u], b = list.at[4u * index + 2u], c = list.at[4u * index + 3u],
        d = list.at[4u * index + 4u];
  return SeenRay(uintBitsToFloat(a.xyz), a.w, uintBitsToFloat(b.xyz), uintBitsToFloat(b.w), uintBitsToFloat(c.rgb),
                 uintBitsToFloat(c.w), d.x, d.y, d.z, uintBitsToFloat(d.w));
}

void write_seen_ray(QuadsOut list, uint index, SeenRay ray) {
  list.at[4u * index + 1u] = uvec4(floatBitsToUint(ray.origin), ray.place);
  list.at[4u * index + 2u] = floatBitsToUint(vec4(ray.direction, ray.spread));
  list.at[4u * index + 3u] = floatBitsToUint(vec4(ray.throughput, ray.width));
  list.at[4u * index + 4u] = uvec4(ray.flags, ray.volume, ray.passed_id, floatBitsToUint(ray.passed_order));
}

uint rays_in_round(CastRules rules, QuadsIn list) {
  return rules.round == 0u ? rules.places : WorkListIn(list).count;
}

// Rays start on the near plane.
float reach_of(SeenRay ray, CastViewsIn views, int layer) {
  return (ray.flags & SEEN_STRAIGHT) != 0u ? views.at[layer].far_plane - views.at[layer].near_plane : 1e30;
}

// What a shadow ray brings if nothing stops it is packed with one of these.
const uint OFFERS_SHARP_LIGHT = 0u, OFFERS_NOISY_LIGHT = 1u, OFFERS_OPENNESS = 2u;

// The filter works on light over albedo. A channel in which the albedo is 0 still needs a value, for its neighbours.
vec3 padded(vec3 albedo) {
  return albedo + 0.002 * sum_of(albedo);
}

void add_to_sum(VectorsOut sums, CastRules rules, uint plane, uint place, vec4 value) {
  if (value != vec4(0.0)) sums.at[plane * rules.places + place] += value;
}

#endif
