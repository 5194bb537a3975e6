#version 460
// One step of a widening blur (Dammertz et al. 2010). A probe that has seen many paths needs less of it.
#include "realtime/indirect/probes.glsl"
#include "realtime/view.h"

layout(local_size_x = 8, local_size_y = 8) in;

ARGUMENTS {
  ProbesIn noisy;
  ProbesOut smoothed;
  View view;
  ProbeGrid grid;
  int stride;
  float least_paths;  // The frames of a still are averaged, so each may be as noisy as its share.
};

const float PATHS_WANTED = 450.0;

void main() {
  ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(cell, grid.size))) return;
  Probe own = read_probe(noisy, probe_index(grid, cell));
  vec3 normal = unpack_direction(own.normal);
  float need = saturate(PATHS_WANTED / (max(own.paths, least_paths) * float(stride * stride)));
  float slack = pixel_size_at(view, dot(own.position, view.axes[2])) + 1e-20;
  ProbeSum sum = NO_PROBES;
  add_probe(sum, own, own.paths + 1.0);
  [[unroll]] for (int i = 0; i < 9; ++i) {
    ivec2 offset = ivec2(i % 3, i / 3) - 1;
    if (i == 4 || any(greaterThanEqual(uvec2(cell + offset * stride), uvec2(grid.size)))) continue;
    Probe probe = read_probe(noisy, probe_index(grid, cell + offset * stride));
    // Seen edge-on, a floor has probes that are next in the picture and far apart.
    float apart = distance(probe.position, own.position) / (4.0 * float(stride * grid.spacing) * slack);
    add_probe(sum, probe,
              need / (1.0 + apart * apart * saturate(max(own.paths, least_paths) / 64.0)) * (i % 2 == 1 ? 0.7 : 0.5) *
                  (probe.paths + 1.0) * neighbour_weight(probe, own.position, normal, slack));
  }
  Probe result = mean_at(sum, own.position, own.normal);
  result.paths = own.paths;
  write_probe(smoothed, probe_index(grid, cell), result);
}
