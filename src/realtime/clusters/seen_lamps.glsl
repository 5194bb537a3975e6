// The sphere and rectangle lights that the camera sees. A group narrows those of its coarse tile down to those that its
// own may see, and meets each with its rays.
#include "gpu_scene/lights/lights.glsl"
#include "realtime/clusters/beam.glsl"
#include "realtime/clusters/records.h"

const uint SIDE = 16u;
layout(local_size_x = SIDE, local_size_y = SIDE) in;

struct SeenLamps {
  WordsIn slots;
  VectorsIn bounds;
  WordsIn masks;
};

shared uvec2 kept_words[SIDE * SIDE];  // The place of a word of the mask, and what is left of its bits.
shared uint kept_count;

// Every thread of the group calls it. Returns the slot of the lamp before the depth `nearest`, and moves that there; or
// ABSENT.
uint seen_lamp(Lights lights, SeenLamps areas, uint count, View view, ViewRay ray, inout float nearest) {
  Beam beam = beam_of_tile(view, gl_WorkGroupID.xy, SIDE);
  uint words = divide_up(count, 32u);
  uvec2 coarse_tile = gl_WorkGroupID.xy / (COARSE_TILE / SIDE);
  uint mask = POOL_COARSE_MASKS + (coarse_tile.y * divide_up(uint(view.size.x), COARSE_TILE) + coarse_tile.x) * words;
  // A lamp that lies in a wall shows.
  nearest += 1e-5 * abs(nearest);
  uint seen = ABSENT;
  for (uint first = 0u; first < words; first += SIDE * SIDE) {
    if (gl_LocalInvocationIndex == 0u) kept_count = 0u;
    barrier();
    uint word = first + gl_LocalInvocationIndex;
    uint kept = word < words ? areas.masks.at[mask + word] : 0u;
    for (uint rest = kept; rest != 0u; rest &= rest - 1u) {
      vec2 span = span_in_beam(beam, areas.bounds.at[32u * word + uint(findLSB(rest))]);
      if (span.y < max(span.x, beam.start)) kept ^= rest & -rest;
    }
    if (kept != 0u) kept_words[atomicAdd(kept_count, 1u)] = uvec2(word, kept);
    barrier();
    for (uint entry = 0u; entry < kept_count; ++entry) {
      for (uint bits = kept_words[entry].y; bits != 0u; bits &= bits - 1u) {
        uint slot = areas.slots.at[32u * kept_words[entry].x + uint(findLSB(bits))];
        float depth = intersect_area_light(lights.lamps.at[slot].source, lights.placed.at[slot].position - ray.origin,
                                           ray.direction)
                          .x;
        // The words come in any order, so a tie falls to the lower slot.
        if (depth < view.near_plane || depth > nearest || (depth == nearest && (seen == ABSENT || slot > seen)))
          continue;
        nearest = depth;
        seen = slot;
      }
    }
    barrier();
  }
  return seen;
}
