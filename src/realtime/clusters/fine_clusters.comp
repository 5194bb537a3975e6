#version 460
// A group lists the lamps of one tile in order, and gives each slice a bit for each of them. The slices cover only
// the distances at which the tile has something to light.
#include "gpu/group_scan.glsl"
#include "realtime/clusters/beam.glsl"
#include "realtime/clusters/clusters.glsl"
#include "realtime/surfaces/packed_surface.glsl"

layout(local_size_x = CLUSTER_SLICES) in;

layout(buffer_reference, scalar, buffer_reference_align = 4) coherent buffer Pool {
  uint at[];
};

ARGUMENTS {
  VectorsIn bounds;
  TilesOut tiles;
  Pool pool;
  View view;
  uint count;
  uint lights_the_air;  // Whether anything in front of the opaque surfaces is lit.
};

IMAGE texture2D depths;

shared uint kept_bits[LAMPS_IN_BATCH / 32u];
shared vec2 subgroup_ranges[CLUSTER_SLICES];
shared uint place_in_pool;

// Subgroups need not be full: Intel's may run fewer lanes than gl_SubgroupSize says.
vec2 widest_range(vec2 range) {
  range = vec2(subgroupMin(range.x), subgroupMax(range.y));
  barrier();
  if (subgroupElect()) subgroup_ranges[gl_SubgroupID] = range;
  barrier();
  for (uint other = 0u; other < gl_NumSubgroups; ++other) {
    range = vec2(min(range.x, subgroup_ranges[other].x), max(range.y, subgroup_ranges[other].y));
  }
  return range;
}

vec2 range_to_light(Beam beam) {
  vec2 range = vec2(NO_SURFACE, -NO_SURFACE);
  [[unroll]] for (uint i = 0u; i < CLUSTER_TILE * CLUSTER_TILE / CLUSTER_SLICES; ++i) {
    uint index = i * CLUSTER_SLICES + gl_LocalInvocationID.x;
    ivec2 pixel =
        min(ivec2(gl_WorkGroupID.xy * CLUSTER_TILE + uvec2(index % CLUSTER_TILE, index / CLUSTER_TILE)), view.size - 1);
    float depth = texelFetch(depths, pixel, 0).x;
    float along =
        depth == NO_SURFACE ? NO_SURFACE : dot(position_at(view, vec2(pixel) + 0.5, depth) - beam.origin, beam.axis);
    if (depth != NO_SURFACE || lights_the_air != 0u) range = vec2(min(range.x, along), max(range.y, along));
  }
  if (lights_the_air != 0u) range.x = beam.start;
  return widest_range(range);
}

void main() {
  uint thread = gl_LocalInvocationID.x;
  Beam beam = beam_of_tile(view, gl_WorkGroupID.xy, CLUSTER_TILE);
  vec2 range = range_to_light(beam);

  uint coarse_words = divide_up(count, 32u);
  uvec2 coarse_tile = gl_WorkGroupID.xy / (COARSE_TILE / CLUSTER_TILE);
  uint coarse =
      POOL_COARSE_MASKS + (coarse_tile.y * divide_up(uint(view.size.x), COARSE_TILE) + coarse_tile.x) * coarse_words;
  uint share = divide_up(coarse_words, CLUSTER_SLICES);
  uint end = min((thread + 1u) * share, coarse_words);
  uint kept = 0u;
  float last_start = range.x;
  for (uint word = thread * share; word < end; ++word) {
    uint bits = pool.at[coarse + word];
    for (uint rest = bits; rest != 0u; rest &= rest - 1u) {
      vec2 span = span_in_beam(beam, bounds.at[word * 32u + uint(findLSB(rest))]);
      if (max(span.x, range.x) > min(span.y, range.y)) {
        bits ^= rest & -rest;
      } else {
        last_start = max(last_start, 0.5 * (span.x + span.y));
      }
    }
    kept_bits[word] = bits;
    kept += uint(bitCount(bits));
  }
  // The last slice has no end, so slices need reach only as far as the lamps stand.
  float extent = min(range.y, widest_range(vec2(last_start)).y) - range.x;
  float per_metre = 1.0 / max(extent, 1e-3 * abs(range.x) + 1e-20);

  Scan scan = scan_group(kept);
  uint words = divide_up(scan.total, 32u);
  if (thread == 0u) {
    uint needed = scan.total + words * CLUSTER_SLICES;
    uint place =
        pool.at[POOL_NEXT_FREE] < pool.at[POOL_CAPACITY] ? atomicAdd(pool.at[POOL_NEXT_FREE], needed) : ABSENT / 2u;
    place_in_pool = place + needed <= pool.at[POOL_CAPACITY] ? place : ABSENT;
    vec4 row = vec4(beam.axis, -dot(beam.origin, beam.axis) - range.x) * per_metre;
    tiles.at[gl_WorkGroupID.y * divide_up(uint(view.size.x), CLUSTER_TILE) + gl_WorkGroupID.x] =
        place_in_pool == ABSENT ? ClusterTile(row, coarse, coarse_words, ABSENT, 0u)
                                : ClusterTile(row, place + scan.total, words, place, scan.total);
  }
  barrier();
  uint list = place_in_pool;

  for (uint word = thread * share; word < end && list != ABSENT; ++word) {
    for (uint rest = kept_bits[word]; rest != 0u; rest &= rest - 1u) {
      uint lamp = word * 32u + uint(findLSB(rest));
      vec2 span = (span_in_beam(beam, bounds.at[lamp]) - range.x) * per_metre;
      pool.at[list + scan.before++] = lamp | slice_at(span.x - 1e-3) << 16u | slice_at(span.y + 1e-3) << 24u;
    }
  }
  memoryBarrierBuffer();
  barrier();

  // Each thread fills its own slice's masks. They read the list through shared memory.
  for (uint first = 0u; first < scan.total && list != ABSENT; first += LAMPS_IN_BATCH / 32u) {
    uint entries = min(scan.total - first, LAMPS_IN_BATCH / 32u);
    for (uint i = thread; i < entries; i += CLUSTER_SLICES) kept_bits[i] = pool.at[list + first + i];
    barrier();
    for (uint word = 0u; word * 32u < entries; ++word) {
      uint bits = 0u;
      [[unroll]] for (uint bit = 0u; bit < 32u; ++bit) {
        uint entry = kept_bits[word * 32u + bit];
        if (word * 32u + bit < entries && (entry >> 16u & 255u) <= thread && thread <= entry >> 24u) bits |= 1u << bit;
      }
      pool.at[list + scan.total + (first / 32u + word) * CLUSTER_SLICES + thread] = bits;
    }
    barrier();
  }
}
