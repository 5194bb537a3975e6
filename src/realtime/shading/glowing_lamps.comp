#version 460
// A group finds the sphere and rectangle lights that its tile may see, a few at a time, and meets each with its rays.
#include "realtime/lights/beam.glsl"
#include "realtime/lights/lights.glsl"

const uint SIDE = 16u;
layout(local_size_x = SIDE, local_size_y = SIDE) in;

ARGUMENTS {
  Lights lights;
  WordsIn areas;
  View view;
  uint count;
};

OUTPUT(20, r32f) uniform image2D depths;
OUTPUT(21, rgba32f) uniform writeonly image2D light;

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

void main() {
  ivec2 pixel = min(ivec2(gl_GlobalInvocationID.xy), view.size - 1);
  uint thread = gl_LocalInvocationIndex;
  Beam beam = beam_of_tile(view, gl_WorkGroupID.xy, SIDE);
  ViewRay ray = ray_through(view, vec2(pixel) + 0.5);
  // A lamp that lies in a wall shows.
  float nearest = imageLoad(depths, pixel).x;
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
  if (seen == ABSENT || pixel != ivec2(gl_GlobalInvocationID.xy)) return;
  imageStore(depths, pixel, vec4(nearest));
  imageStore(light, pixel, vec4(lights.placed.at[seen].strength, 1.0));
}
