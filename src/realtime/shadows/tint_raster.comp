#version 460
#include "realtime/raster/compute_raster.glsl"
#include "realtime/shadows/tint.glsl"

ARGUMENTS {
  RasterWork work;
  WordsOut tints;
};

const bool emit_takes_weights = true;
const bool emit_is_slow = true;

void emit(ivec2 texel, float depth, uint triangle_id, vec3 corner_weights) {
  add_tint(work.world, tints, texel, depth, triangle_id, corner_weights);
}

#include "realtime/raster/compute_raster_main.glsl"
