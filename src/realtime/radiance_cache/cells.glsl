// The cache's table, and what a cell holds.
#ifndef RUSHLIGHT_REALTIME_RADIANCE_CACHE_CELLS_GLSL
#define RUSHLIGHT_REALTIME_RADIANCE_CACHE_CELLS_GLSL

#include "gpu/work_list.glsl"
#include "gpu_scene/packing.h"
#include "realtime/radiance_cache/records.h"

// The table is three arrays. A key is 0 in a free slot. A ticket is that of this frame's best visitor so far.
const uint KEYS = 0u, TICKETS = CACHE_SLOTS, STATES = 2u * CACHE_SLOTS;
// Its last word is a float: the stops by which cells are made larger, so that a cluttered scene has no more of them.
const uint COARSENESS = 3u * CACHE_SLOTS;

// A state is the frame of the last visit, above these bits. It is 0 until the first visitor is admitted.
const uint GENERATION_BITS = 3u, IS_LIT = 4u, IS_ADMITTED = 8u, STATE_FRAME_SHIFT = 4u;
// A pixel's path is of generation 0, and a cell's is of one more than its visitor. The last visits no cell, or else the
// cache would spread over all the world.
const uint LAST_GENERATION = 3u;

// A cell's quads. Light is the irradiance over pi.
const uint CELL_QUADS = CELL_BYTES / 16u;
const uint CELL_LOOKOUT =
    0u;  // A point in the air by the last visitor, from the cell's corner, in cells; and its size.
const uint CELL_BOUNCED = 1u;  // From other surfaces and the sky; and the paths in its mean.
const uint CELL_DIRECT = 2u;   // And the samples in its mean.
// The mean of the direct light's directions, each times its luminance; and the variance of one path's luminance.
const uint CELL_TOWARDS = 3u;
const uint CELL_STEADY = 4u;  // A longer mean of the bounced light, to be looked at; and its frames.
const uint CELL_HIGH = 5u;    // The last visitor's FarPoint, and its normal: zero in the air.
const uint CELL_LOW = 6u;     // And its object's layers.
const uint CELL_CHANGE = 7u;  // Of all its light, since the last frame; and its age in frames.

vec4 read_cell(QuadsIn cells, uint slot, uint quad) {
  return uintBitsToFloat(cells.at[CELL_QUADS * slot + quad]);
}

void write_cell(QuadsOut cells, uint slot, uint quad, vec4 value) {
  cells.at[CELL_QUADS * slot + quad] = floatBitsToUint(value);
}

// Bounces pass from cell to cell only as fast as those forget. So one that is known to be changing does, at once.
float paths_to_remember(float most_paths, vec3 change, vec3 light) {
  const float change_to_halve = 0.01;
  return most_paths / (1.0 + min(max_component(abs(change)) / (change_to_halve * max_component(light) + 1e-30), 1e9));
}

uint live_cells(WorkListIn live, CellPaths paths) {
  return min(live.count, paths.most);
}

uint paths_for_each_cell(WorkListIn live, CellPaths paths) {
  const uint most = 16u;
  return clamp(paths.usual / max(live.count, 1u), 1u, most);
}

#endif
