#version 460
// Puts each probe on a surface.
#include "realtime/noise.glsl"
#include "realtime/reflective_shadows/probes.glsl"
#include "realtime/surfaces/surfaces.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

ARGUMENTS {
  ProbesOut probes;
  View view;
  ProbeGrid grid;
};

void main() {
  ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(cell, grid.size))) return;
  // They wander in their squares, so that thin things get their turn.
  ivec2 pixel = min(cell * grid.spacing + ivec2(noise_at(view, cell) * float(grid.spacing)), view.size - 1);
  float depth = depth_at(pixel);
  Probe probe = Probe(vec3(0.0), PACKED_ZERO, mat3(0.0));
  if (depth != NO_SURFACE)
    probe = Probe(position_at(view, vec2(pixel) + 0.5, depth), pack_direction(face_normal_at(pixel)), mat3(0.0));
  write_probe(probes, probe_index(grid, cell), probe);
}
