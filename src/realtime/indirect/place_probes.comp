#version 460
// Puts each probe on a surface, and hands it what the last frame's probes knew of that place.
#include "realtime/indirect/probes.glsl"
#include "realtime/noise.glsl"
#include "realtime/surfaces/surfaces.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

ARGUMENTS {
  ProbesIn past;
  ProbesOut probes;
  View view;
  View before;
  ProbeGrid grid;
  float most_paths;  // 0 forgets the past.
};

IMAGE texture2D motions;  // Read only if there is a past.

void main() {
  ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(cell, grid.size))) return;
  // They wander in their squares, so that thin things get their turn.
  ivec2 pixel = min(cell * grid.spacing + ivec2(noise_at(view, cell) * float(grid.spacing)), view.size - 1);
  float depth = depth_at(pixel);
  if (depth == NO_SURFACE) {
    write_probe(probes, probe_index(grid, cell), mean_at(NO_PROBES, vec3(0.0), PACKED_ZERO));
    return;
  }
  vec3 position = position_at(view, vec2(pixel) + 0.5, depth);
  vec3 normal = face_normal_at(pixel);

  vec3 then = position + relative_to(view.origin, before.origin);
  vec2 place = project(before, then).xy;
  if (most_paths > 0.0) {
    vec4 motion = texelFetch(motions, pixel, 0);
    vec2 followed = vec2(pixel) + 0.5 - motion.xy;
    if (distance(followed, place) > 0.5) then = position_at(before, followed, before.near_plane + exp2(motion.z));
    place = followed;
  }
  ProbeSum sum = NO_PROBES;
  if (most_paths > 0.0 && all(greaterThanEqual(place, vec2(0.0))) && all(lessThan(place, vec2(view.size)))) {
    // From the square's own middle, so that a camera at rest blurs nothing.
    vec2 center = vec2(cell) + (place - vec2(pixel) - 0.5) / float(grid.spacing);
    [[unroll]] for (int i = 0; i < 9; ++i) {
      ivec2 other = ivec2(floor(center + 0.5)) + ivec2(i % 3, i / 3) - 1;
      vec2 tent = max(1.0 - abs(vec2(other) - center), 0.0);
      Probe probe = read_probe(past, probe_index(grid, other));
      add_probe(
          sum, probe,
          (tent.x * tent.y + 0.002) * square(neighbour_weight(probe, then, normal, 2.0 * pixel_size_at(view, depth))));
    }
  }
  Probe probe = mean_at(sum, position, pack_direction(normal));
  probe.paths = sum.weight > 5e-4 ? min(probe.paths, most_paths) : 0.0;
  write_probe(probes, probe_index(grid, cell), probe);
}
