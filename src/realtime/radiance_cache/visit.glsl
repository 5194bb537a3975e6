// Finds the cell at a point, and keeps it alive.
//
// A cell can straddle a wall. So it serves only visitors that can see its lookout, and lights itself where the last of
// those stood. No light then crosses a wall, however thin.
#ifndef RUSHLIGHT_REALTIME_RADIANCE_CACHE_VISIT_GLSL
#define RUSHLIGHT_REALTIME_RADIANCE_CACHE_VISIT_GLSL

#include "gpu_scene/rays/trace.glsl"
#include "optics/sampler.h"
#include "realtime/radiance_cache/cells.glsl"

struct RadianceCache {
  WordsOut table;
  WorkListOut visitors;
  QuadsIn cells;
};

float cell_size_at(RadianceCache cache, CacheGrid grid, vec3 position) {
  float wanted =
      max(length(position) * grid.size_per_metre, grid.least_size) * exp2(uintBitsToFloat(cache.table.at[COARSENESS]));
  return uintBitsToFloat(floatBitsToUint(clamp(wanted * sqrt(2.0), 1e-20, 1e20)) & 0x7f800000u);
}

struct Visitor {
  vec3 position;  // Clear of its surface.
  vec3 normal;    // Zero in the air.
  vec3 lookout;   // On the ray that found it, and so on its own side of any wall.
  float size;     // Of the cell that it asks for.
  vec3 jitter;    // In cells: it moves the search, to blur the cells' edges.
  uint generation;
  uint seed;
  uint object_layers;  // Each set of them has cells of its own, since other lights may see it.
};

// For a surface that lies so far along a unit vector.
vec3 lookout_before(vec3 position, vec3 direction, float metres, float cell_size) {
  return position - direction * min(0.5 * metres, 0.4 * cell_size);
}

uint facing_of(vec3 normal) {
  // Askew, so that no common slope lies between two.
  vec3 size = abs(normal) * vec3(1.0, 1.07, 0.94);
  uint axis = size.x > max(size.y, size.z) ? 0u : size.y > size.z ? 1u : 2u;
  return normal == vec3(0.0) ? 6u : 2u * axis + uint(dot(normal, vec3(equal(uvec3(axis), uvec3(0u, 1u, 2u)))) < 0.0);
}

// ABSENT if it has none and may not, or cannot, have one.
uint find_slot(WordsOut table, uint bucket, uint key, bool inserts) {
  QuadsIn keys = QuadsIn(table);
  uvec4 first = keys.at[2u * bucket], second = keys.at[2u * bucket + 1u];
  const uvec4 bits = uvec4(1u, 2u, 4u, 8u);
  uvec4 matches = uvec4(equal(first, uvec4(key))) * bits + uvec4(equal(second, uvec4(key))) * bits * 16u;
  uint found = matches.x | matches.y | matches.z | matches.w;
  if (found != 0u) return BUCKET_SLOTS * bucket + uint(findLSB(found));
  for (uint slot = BUCKET_SLOTS * bucket; inserts && slot < BUCKET_SLOTS * (bucket + 1u); ++slot) {
    uint held = atomicCompSwap(table.at[KEYS + slot], 0u, key);
    if (held == 0u || held == key) return slot;
  }
  return ABSENT;
}

// The highest ticket is admitted, so the choice does not depend on the order of threads.
void apply_to_visit(RadianceCache cache, uint slots, uint slot, Visitor visitor, vec3 lookout_in_cell) {
  uint ticket = (LAST_GENERATION - visitor.generation) << 30u | mix_bits(visitor.seed) >> 2u;
  if (cache.table.at[TICKETS + slot] >= ticket || atomicMax(cache.table.at[TICKETS + slot], ticket) >= ticket) return;
  uint place = reserve(cache.visitors, 1u, 64u);
  if (place >= slots) return;
  QuadsOut quads = QuadsOut(cache.visitors);
  quads.at[1u + 3u * place] = uvec4(slot, ticket, visitor.object_layers, 0u);
  quads.at[2u + 3u * place] = uvec4(floatBitsToUint(visitor.position), pack_direction(visitor.normal));
  quads.at[3u + 3u * place] = floatBitsToUint(vec4(lookout_in_cell, visitor.size));
}

// The slot of the cell that has the visitor's light, or ABSENT if there is none yet.
uint visit_cell(RadianceCache cache, CacheGrid grid, World world, Trees trees, TreeTops tops, Visitor visitor) {
  // Exact however far the camera is from the origin. The offset keeps walls at round numbers off the cells' faces.
  const float offset = 0.37, period = 1048576.0;
  float size = visitor.size;
  vec3 whole = floor(grid.origin.high / size);
  vec3 place = (grid.origin.high / size - whole) + (grid.origin.low + visitor.position) / size + offset;
  vec3 corner = floor(place + visitor.jitter);
  uvec3 numbers = uvec3(ivec3(whole - period * floor(whole / period) + corner)) & uint(period) - 1u;
  uint kind = floatBitsToUint(size) | facing_of(visitor.normal) | (visitor.object_layers ^ 1u) << 3u;
  uint bucket = mix_bits(numbers.x + mix_bits(numbers.y + mix_bits(numbers.z + kind))) & grid.slots / BUCKET_SLOTS - 1u;
  uint key = max(mix_bits(kind + mix_bits(numbers.z + mix_bits(numbers.y + mix_bits(~numbers.x)))), 1u);

  bool may_visit = visitor.generation < LAST_GENERATION;
  uint slot = find_slot(cache.table, bucket, key, may_visit);
  if (slot == ABSENT) return ABSENT;
  vec3 own_lookout = place - corner + (visitor.lookout - visitor.position) / size;
  uint state = cache.table.at[STATES + slot];
  if (state != 0u) {
    vec3 way = (read_cell(cache.cells, slot, CELL_LOOKOUT).xyz - own_lookout) * size;
    if (trace_ray(world, trees, tops, ray_to(visitor.lookout, way + 1e-6 * size, 1.0), RAY_OPAQUE_CASTERS, true)
            .triangle_id != ABSENT)
      return ABSENT;
  }
  if (may_visit) apply_to_visit(cache, grid.slots, slot, visitor, own_lookout);
  return (state & IS_LIT) != 0u ? slot : ABSENT;
}

#endif
