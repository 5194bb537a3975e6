#version 460
// A cell takes the more from its neighbours, the fewer samples it has.
#include "realtime/billboards/lit_cells.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

ARGUMENTS {
  WordsIn places;
  LightGrid grid;
};
IMAGE texture2DArray sums;
OUTPUT(rgba32f) writeonly image2DArray cell_light;  // Its alpha is 1 if it is known.

// A cell with no more samples than this takes a full tent.
const float FEW_SAMPLES = 32.0;

void main() {
  ivec3 cell = ivec3(gl_GlobalInvocationID);
  if (!is_in_grid(grid, cell)) return;
  vec4 sum = vec4(0.0);
  if (places.at[number_of_cell(grid, cell)] != ABSENT) {
    sum = texelFetch(sums, cell, 0);
    float blur = FEW_SAMPLES / max(sum.a, FEW_SAMPLES);
    for (int i = 0; i < 27; ++i) {
      ivec3 offset = ivec3(i % 3, i / 3 % 3, i / 9) - 1;
      if (i != 13 && is_in_grid(grid, cell + offset))
        sum += texelFetch(sums, cell + offset, 0) * (blur * exp2(-dot(vec3(offset), vec3(offset))));
    }
  }
  imageStore(cell_light, cell, sum.a > 0.0 ? sum / sum.a : vec4(0.0));
}
