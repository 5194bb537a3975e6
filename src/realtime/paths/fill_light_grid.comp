#version 460
#include "gpu/pass.glsl"
#include "realtime/paths/light_grid.glsl"

layout(local_size_x = 1, local_size_y = GRID_SLABS) in;

ARGUMENTS {
  VectorsIn bounds;
  WordsOut grid;
  uint count;
};

void main() {
  uint word = gl_WorkGroupID.x;
  uvec3 slab = uvec3(gl_LocalInvocationID.y);
  uvec3 bits = uvec3(0u);
  for (uint lamp = 32u * word; lamp < min(32u * word + 32u, count); ++lamp) {
    vec4 sphere = bounds.at[lamp];
    uvec3 inside = uvec3(lessThanEqual(slabs_at(sphere.xyz - sphere.w), slab)) &
                   uvec3(lessThanEqual(slab, slabs_at(sphere.xyz + sphere.w)));
    if (sphere.w > 0.0) bits |= inside << lamp % 32u;
  }
  uvec3 places = slab_starts(slab, gl_NumWorkGroups.x) + word;
  [[unroll]] for (int axis = 0; axis < 3; ++axis) grid.at[places[axis]] = bits[axis];
}
