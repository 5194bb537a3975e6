#version 460
#include "realtime/raster/compute_raster.glsl"

ARGUMENTS {
  RasterWork work;
};

OUTPUT(r32ui) uimage2D depths;

const bool emit_takes_weights = false;
const bool emit_is_slow = false;

void emit(ivec2 texel, float depth, uint triangle_id, vec3 corner_weights) {
  imageAtomicMax(depths, texel, floatBitsToUint(depth));
}

#include "realtime/raster/compute_raster_main.glsl"
