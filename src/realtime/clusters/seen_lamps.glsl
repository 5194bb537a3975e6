// The sphere and rectangle lights that the camera sees. A group finds those that its tile may see, a few at a time,
// and meets each with its rays. A shader that includes this has `lights`, `areas`, `view` and `count` as ARGUMENTS.
#include "realtime/clusters/beam.glsl"

const uint SIDE = 16u;
layout(local_size_x = SIDE, local_size_y = SIDE) in;

shared uint in_tile[SIDE * SIDE / 32u];

// Every thread of the group calls it. Returns the slot of the lamp before the depth `nearest`, and moves that there; or
// ABSENT.
uint seen_lamp(ViewRay ray, inout float nearest) {
  uint thread = gl_LocalInvocationIndex;
  Beam beam = beam_of_tile(view, gl_WorkGroupID.xy, SIDE);
  // A lamp that lies in a wall shows.
  nearest += 1e-5 * abs(nearest);
  uint seen = ABSENT;
  for (uint first = 0u; first < count; first += SIDE * SIDE) {
    if (thread < in_tile.length()) in_tile[thread] = 0u;
    barrier();
    uint slot = areas.at[min(first + thread, count - 1u)];
    float radius = bounding_radius(lights.lamps.at[slot].source);
    vec2 span = span_in_beam(beam, vec4(lights.placed.at[slot].position, radius));
    if (first + thread < count && span.y >= max(span.x, beam.start))
      atomicOr(in_tile[thread / 32u], 1u << thread % 32u);
    barrier();
    for (uint word = 0u; word < in_tile.length(); ++word) {
      for (uint bits = in_tile[word]; bits != 0u; bits &= bits - 1u) {
        slot = areas.at[first + 32u * word + uint(findLSB(bits))];
        float depth = intersect_area_light(lights.lamps.at[slot].source, lights.placed.at[slot].position - ray.origin,
                                           ray.direction)
                          .x;
        if (depth < view.near_plane || depth >= nearest) continue;
        nearest = depth;
        seen = slot;
      }
    }
    barrier();
  }
  return seen;
}
