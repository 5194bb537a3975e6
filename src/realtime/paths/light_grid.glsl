// Which lamps may reach a point anywhere in the world. Each axis is cut into slabs, thinner near the camera, with a
// bit for each lamp; a cell's lamps are those that all three of its slabs have.
#ifndef RUSHLIGHT_REALTIME_PATHS_LIGHT_GRID_GLSL
#define RUSHLIGHT_REALTIME_PATHS_LIGHT_GRID_GLSL

#include "gpu/pass.glsl"
#include "realtime/paths/paths.h"

uvec3 slabs_at(vec3 position) {
  return uvec3(clamp(0.5 * float(GRID_SLABS) + sign(position) * 9.0 * log2(1.0 + abs(position) / 4.0), 0.0,
                     float(GRID_SLABS - 1u)));
}

// Where a slab's words start.
uvec3 slab_starts(uvec3 slabs, uint words) {
  return (slabs + uvec3(0u, 1u, 2u) * GRID_SLABS) * words;
}

// A bit for each of 128 lamps.
uvec4 lamps_in_cell(QuadsIn grid, uvec3 starts, uint quad) {
  uvec3 places = starts / 4u + quad;
  return grid.at[places.x] & grid.at[places.y] & grid.at[places.z];
}

#endif
