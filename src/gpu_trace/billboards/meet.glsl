// The billboards along a ray that has passed nothing but glass. Each that blends stops it by chance, as its alpha says.
#ifndef RUSHLIGHT_GPU_TRACE_BILLBOARDS_MEET_GLSL
#define RUSHLIGHT_GPU_TRACE_BILLBOARDS_MEET_GLSL

#include "gpu_trace/media/fog.glsl"
#include "optics/color.h"
#include "optics/sampler.h"

VARIANT(3) bool has_billboards = false;

struct MetBillboards {
  float t;  // Of the one that stops the ray, or negative.
  vec3 color;
  vec3 glow;  // From that and from the additive ones before it, as fog has dimmed it.
  // One of those additive ones, drawn by the light that it scatters. Its colour's luminance is 1.
  float added_t;
  vec3 added_color;
  float added_total;  // The sum of their luminances, times alpha and fog.
};

uint billboard_seed(Sampler numbers, uint vertex) {
  return mix_bits(numbers.seed + mix_bits(numbers.reversed_index + mix_bits(vertex + 0x51ed270bu)));
}

float billboard_chance(uint seed, uint number) {
  return float(mix_bits(seed + mix_bits(number)) >> 8u) * exp2(-24.0);
}

// The least distance from the eye of the centres in a node's box, or ENDLESS if the ray misses it.
float billboard_node_distance(uint node, Ray ray) {
  vec4 corner = billboards.boxes.at[2u * node];
  vec3 low = corner.xyz + setup.billboards.tree_origin,
       high = billboards.boxes.at[2u * node + 1u].xyz + setup.billboards.tree_origin;
  vec3 inverse = 1.0 / mix(ray.direction, vec3(1e-20), lessThan(abs(ray.direction), vec3(1e-20)));
  vec3 one = (low - ray.origin) * inverse, other = (high - ray.origin) * inverse;
  if (corner.w == 0.0 ||
      max(max_component(min(one, other)), ray.start) > min(-max_component(-max(one, other)), ray.reach))
    return ENDLESS;
  BillboardEye eye = setup.billboards.eye;
  low -= eye.position;
  high -= eye.position;
  return eye.forward != vec3(0.0) ? sum_of(min(low * eye.forward, high * eye.forward))
                                  : length(max(max(low, -high), 0.0));
}

// With `is_soft` they fade towards the ray's end, which is then an opaque surface. One walk finds the billboard that
// stops the ray, and a second takes in the additive ones before it.
MetBillboards meet_billboards(Ray ray, bool is_soft, uint seed) {
  MetBillboards met = MetBillboards(-1.0, vec3(0.0), vec3(0.0), -1.0, vec3(0.0), 0.0);
  float nearest = ENDLESS;
  uint nearest_number = 0u;
  uint waiting[24];
  for (uint walk = 0u; walk <= setup.billboards.has_additive; ++walk) {
    waiting[0] = 1u;
    for (int top = 1; top > 0;) {
      uint node = waiting[--top];
      if (node < setup.billboards.leaf_count) {
        vec2 distances = vec2(billboard_node_distance(2u * node, ray), billboard_node_distance(2u * node + 1u, ray));
        uint nearer = 2u * node + uint(distances.y < distances.x);
        if (max(distances.x, distances.y) < nearest) waiting[top++] = nearer ^ 1u;
        if (min(distances.x, distances.y) < nearest) waiting[top++] = nearer;
        continue;
      }
      for (uint entry = 0u; entry < uint(billboards.boxes.at[2u * node].w); ++entry) {
        uint number = billboards.numbers.at[(node - setup.billboards.leaf_count) * BILLBOARDS_IN_LEAF + entry];
        Billboard one = billboard_of(billboards.all, setup.billboards.eye, number);
        float u = billboard_chance(seed, number);
        bool is_before = one.distance < nearest || (one.distance == nearest && number < nearest_number);
        if (!is_before || one.is_additive != (walk == 1u) || one.opacity <= (one.is_additive ? 0.0 : u)) continue;
        vec3 from = (ray.origin - one.center) * one.axes, along = ray.direction * one.axes;
        float t = -from.z / along.z;
        if (!(t > ray.start && t < ray.reach)) continue;
        vec4 texel = billboard_texel(world.tiles, one.picture, (from.xy + along.xy * t) / one.half_size, vec2(0.0));
        float alpha = texel.a * one.opacity *
                      (is_soft ? saturate((ray.reach - t) * length(ray.direction) / one.soft_metres) : 1.0);
        if (alpha <= (one.is_additive ? 0.0 : u)) continue;

        float left = fog_transmittance(Ray(ray.origin, ray.direction, t, ray.start, ABSENT, 0u));
        vec3 color = one.color * texel.rgb, glow = one.emission * texel.rgb * left;
        if (!one.is_additive) {
          nearest = one.distance;
          nearest_number = number;
          met = MetBillboards(t, color, glow, -1.0, vec3(0.0), 0.0);
          continue;
        }
        met.glow += glow * alpha;
        float weight = luminance(color) * alpha * left;
        met.added_total += weight;
        if (u * met.added_total >= weight) continue;
        met.added_t = t;
        met.added_color = color / luminance(color);
      }
    }
  }
  return met;
}

// `ray` reaches as far as the surface of `instance`, which is ABSENT if there is none.
MetBillboards meet_billboards_before(Ray ray, uint instance, uint seed) {
  return meet_billboards(ray, instance == ABSENT || (world.instances.at[instance].flags & OPAQUE) != 0u, seed);
}

#endif
