#version 460
#include "gpu/pass.glsl"
#include "optics/ground.h"

layout(local_size_x = 16, local_size_y = 8) in;

ARGUMENTS {
  GroundSums sums;
  FloatsOut darkness;
  GroundView ground;
};

void main() {
  ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(cell, ground.cells))) return;
  darkness.at[ground_cell_index(ground, cell)] = filter_ground(ground, sums, cell);
}
