// Bounds of the surfaces that a cell serves, and how much a light may give them. A group of CUT_SIZE threads finds
// them.
#ifndef RUSHLIGHT_REALTIME_SAMPLED_LIGHT_RECEIVERS_GLSL
#define RUSHLIGHT_REALTIME_SAMPLED_LIGHT_RECEIVERS_GLSL

#include "gpu_scene/lights/light_tree_walk.glsl"
#include "gpu_scene/lights/lights.glsl"
#include "optics/color.h"
#include "realtime/sampled_light/records.h"
#include "realtime/surfaces/surfaces.glsl"

// The nearer and the farther surfaces are bounded apart, so that an edge does not take in all the lamps behind it. Each
// part has four vectors: the highest position, minus the lowest, and the same of its normals.
const uint BOUNDS_IN_PART = 4u;
const float NO_BOUND = -3e38;
shared vec3 receiver_bounds[2u * BOUNDS_IN_PART];
shared vec3 bounds_by_subgroup[CUT_SIZE / 4u][2u * BOUNDS_IN_PART];

// Leaves the group's highest of each in `receiver_bounds`.
void share_highest(vec3 bounds[2u * BOUNDS_IN_PART]) {
  [[unroll]] for (uint index = 0u; index < 2u * BOUNDS_IN_PART; ++index) {
    vec3 highest = subgroupMax(bounds[index]);
    if (subgroupElect()) bounds_by_subgroup[gl_SubgroupID][index] = highest;
  }
  barrier();
  if (gl_LocalInvocationIndex < 2u * BOUNDS_IN_PART) {
    vec3 highest = vec3(NO_BOUND);
    for (uint other = 0u; other < gl_NumSubgroups; ++other)
      highest = max(highest, bounds_by_subgroup[other][gl_LocalInvocationIndex]);
    receiver_bounds[gl_LocalInvocationIndex] = highest;
  }
  barrier();
}

shared vec2 depths_by_subgroup[CUT_SIZE / 4u];

// Each thread takes a column of pixels from `top`.
float middle_depth(View view, ivec2 top) {
  vec2 range = vec2(NO_BOUND);
  [[unroll]] for (int row = 0; row < 2 * int(BLOCK_SIDE); row += 2) {
    float depth = depth_at(clamp(top + ivec2(0, row + (top.x & 1)), ivec2(0), view.size - 1));
    if (depth != NO_SURFACE) range = max(range, vec2(depth, -depth));
  }
  range = subgroupMax(range);
  if (subgroupElect()) depths_by_subgroup[gl_SubgroupID] = range;
  barrier();
  for (uint other = 0u; other < gl_NumSubgroups; ++other) range = max(range, depths_by_subgroup[other]);
  // Surfaces that lie about as close together as the cell is wide are not worth parting.
  bool is_shallow = range.x + range.y < 4.0 * float(BLOCK_SIDE) * pixel_size_at(view, -range.y);
  return is_shallow ? NO_SURFACE : 0.5 * range.x - 0.5 * range.y;
}

// The highlight of the cell's middle pixel, which stands for all of theirs.
struct Gloss {
  vec3 axis;
  float width_squared;  // In radians.
  float strength;       // Of its light, beside the diffuse light of the same lux.
};

shared Gloss receiver_gloss;

Gloss gloss_at(View view, ivec2 pixel) {
  float depth = depth_at(pixel);
  if (depth == NO_SURFACE) return Gloss(vec3(0.0), 1.0, 0.0);
  Surface surface = surface_at(view, pixel, depth);
  Bsdf bsdf = surface.bsdf;
  uint lobe = top_glossy_lobe(bsdf);
  vec3 normal = surface.is_curved ? bsdf.normal : surface.face_normal;
  // The cell's other pixels have other normals and roughnesses.
  const float least_width = 0.1, least_cosine = 0.1, least_albedo = 0.03;
  float cosine = max(dot(normal, bsdf.to_eye), least_cosine);
  float albedo = max(luminance(lobe_tint(bsdf, LOBE_DIFFUSE, 0.0)), least_albedo);
  return Gloss(reflect(-bsdf.to_eye, normal), square(2.0 * ggx_alpha(lobe_roughness(bsdf, lobe))) + square(least_width),
               luminance(lobe_color(bsdf, lobe, cosine)) / (albedo * square(cosine)));
}

void bound_receivers(View view, ivec2 cell) {
  if (gl_LocalInvocationIndex == 0u) receiver_gloss = gloss_at(view, min(cell * int(BLOCK_SIDE), view.size - 1));
  ivec2 top = (cell - 1) * int(BLOCK_SIDE) + ivec2(gl_LocalInvocationIndex, 0);
  float middle = middle_depth(view, top);
  vec3 bounds[2u * BOUNDS_IN_PART];
  [[unroll]] for (uint index = 0u; index < 2u * BOUNDS_IN_PART; ++index) bounds[index] = vec3(NO_BOUND);
  for (int rows = 0; rows < 2 * int(BLOCK_SIDE); rows += 4) {
    [[unroll]] for (int row = 0; row < 4; ++row) {
      ivec2 pixel = clamp(top + ivec2(0, rows + row), ivec2(0), view.size - 1);
      float depth = depth_at(pixel);
      vec3 normal = horizon_normal_at(pixel);
      vec3 position = position_at(view, vec2(pixel) + 0.5, depth);
      vec3 own[BOUNDS_IN_PART] = {position, -position, normal, -normal};
      [[unroll]] for (uint index = 0u; index < 2u * BOUNDS_IN_PART; ++index) {
        if (depth != NO_SURFACE && depth > middle == index >= BOUNDS_IN_PART)
          bounds[index] = max(bounds[index], own[index % BOUNDS_IN_PART]);
      }
    }
  }
  share_highest(bounds);
}

// The most that any of a part's normals, dotted with any vector from `low` to `high`, can be.
float most_facing(uint part, vec3 low, vec3 high) {
  vec3 highest = receiver_bounds[part + 2u];
  vec3 lowest = -receiver_bounds[part + 3u];
  return sum_of(max(max(highest * high, highest * low), max(lowest * high, lowest * low)));
}

// The lux of a node or a sun are taken to be no less than this share of what they are head on, unless they are none.
const float LEAST_COSINE = 0.05;

// It is 0 only if none of its light can reach any of them.
float importance_for_receivers(EmitterNode node) {
  float sin_reach = sqrt(1.0 - square(node.cos_reach));
  float most = 0.0;
  [[unroll]] for (uint part = 0u; part < 2u * BOUNDS_IN_PART; part += BOUNDS_IN_PART) {
    vec3 highest = receiver_bounds[part];
    vec3 lowest = -receiver_bounds[part + 1u];
    if (highest.x == NO_BOUND) continue;
    // The ways from any receiver to any of its lights.
    vec3 low = node.low - highest;
    vec3 high = node.high - lowest;
    vec3 gap = max(max(low, -high), 0.0);
    float facing = most_facing(part, low, high);
    float window = range_window(dot(gap, gap), 1.0 / square(node.range));
    if (facing <= 0.0 || window == 0.0) continue;

    vec3 way = 0.5 * (low + high);
    float radius_squared = 0.25 * dot(high - low, high - low);
    float distance = max(length(way), 1e-9);
    float sine = min(sqrt(radius_squared) / distance, 1.0);
    // Whether their sphere lies outside its cone.
    float along = -dot(way, node.axis);
    float aside = sqrt(max(square(distance) - square(along), 0.0));
    float outside = max(aside * node.cos_reach - along * sin_reach, node.cos_reach > 0.0 ? -along : 0.0);
    if (node.cos_reach > -1.0 && outside > (sine + 1e-3) * distance) continue;
    vec3 to_center = node.center - clamp(node.center, lowest, highest);
    float distance_squared = dot(to_center, to_center) + 0.25 * radius_squared + MIN_DISTANCE_SQUARED;
    float leaning = max(1.0 - 3.0 * dot(node.lean, way) / distance * (1.0 - sine), 0.25);
    float width_squared = receiver_gloss.width_squared + square(sine);
    float off_axis_squared = 2.0 - 2.0 * dot(receiver_gloss.axis, way) / distance;
    float shine = 1.0 + receiver_gloss.strength * width_squared / square(width_squared + off_axis_squared);
    float whole = clamp(facing / distance, LEAST_COSINE, 1.0) / distance_squared;
    // One light at the near side of a wide group may give more than all the rest.
    float nearest_squared = dot(gap, gap) + 0.25 * dot(highest - lowest, highest - lowest) + MIN_DISTANCE_SQUARED;
    float nearest = node.least_share * min(facing * inversesqrt(nearest_squared), 1.0) / nearest_squared;
    most = max(most, window * leaning * shine * max(whole, nearest));
  }
  return min(most * luminance(node.intensity), 1e30);
}

float importance_for_receivers(LightSource sun) {
  float most = 0.0;
  [[unroll]] for (uint part = 0u; part < 2u * BOUNDS_IN_PART; part += BOUNDS_IN_PART) {
    if (receiver_bounds[part].x != NO_BOUND) most = max(most, most_facing(part, -sun.direction, -sun.direction));
  }
  return most > 0.0 ? clamp(most, LEAST_COSINE, 1.0) * luminance(sun.strength) : 0.0;
}

#endif
