#version 460
// Keeps the nearest triangle in each pixel, and of two at one depth the higher id.
#extension GL_EXT_shader_atomic_int64 : require
#include "realtime/raster/compute_raster.glsl"

layout(buffer_reference, scalar, buffer_reference_align = 8) buffer Samples {
  uvec2 header;
  uint64_t at[];
};

ARGUMENTS {
  RasterWork work;
  Samples samples;
  int width;
};

const bool emit_takes_weights = false;
const bool emit_is_slow = false;

void emit(ivec2 texel, float depth, uint triangle_id, vec3 corner_weights) {
  atomicMax(samples.at[texel.y * width + texel.x], pack64(uvec2(triangle_id, floatBitsToUint(depth))));
}

#include "realtime/raster/compute_raster_main.glsl"
