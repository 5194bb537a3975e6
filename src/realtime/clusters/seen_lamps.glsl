// The sphere and rectangle lights that the camera sees. A group finds those that its tile may see, a few at a time,
// and meets each with its rays. A shader that includes this has `lights`, `areas`, `view` and `count` as ARGUMENTS.
#include "realtime/clusters/beam.glsl"

const uint SIDE = 16u;
layout(local_size_x = SIDE, local_size_y = SIDE) in;

shared uint in_tile[SIDE * SIDE / 32u];

// Returns the depth, or a huge one.
float meet(ViewRay ray, uint slot) {
  const float missed = 3.4e38;
  Lamp lamp = lights.lamps.at[slot];
  vec3 center = lights.placed.at[slot].position - ray.origin;
  if (lamp.kind == LAMP_SPHERE) {
    float scale = 1.0 / dot(ray.direction, ray.direction);
    float middle = dot(center, ray.direction) * scale;
    vec3 gap = center - ray.direction * middle;
    float inside = square(lamp.radius) - dot(gap, gap);
    return inside > 0.0 ? middle - sqrt(inside * scale) : missed;
  }
  float slope = dot(ray.direction, lamp.direction);
  float depth = dot(center, lamp.direction) / min(slope, -1e-20);
  vec3 up = unpack_direction(lamp.up);
  vec2 place = (ray.direction * depth - center) * mat2x3(cross(lamp.direction, up), up);
  return slope < 0.0 && all(lessThanEqual(abs(place), lamp.half_size)) ? depth : missed;
}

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
    float radius = max(lights.lamps.at[slot].radius, length(lights.lamps.at[slot].half_size));
    vec2 span = span_in_beam(beam, vec4(lights.placed.at[slot].position, radius));
    if (first + thread < count && span.y >= max(span.x, beam.start))
      atomicOr(in_tile[thread / 32u], 1u << thread % 32u);
    barrier();
    for (uint word = 0u; word < in_tile.length(); ++word) {
      for (uint bits = in_tile[word]; bits != 0u; bits &= bits - 1u) {
        slot = areas.at[first + 32u * word + uint(findLSB(bits))];
        float depth = meet(ray, slot);
        if (depth < view.near_plane || depth >= nearest) continue;
        nearest = depth;
        seen = slot;
      }
    }
    barrier();
  }
  return seen;
}
