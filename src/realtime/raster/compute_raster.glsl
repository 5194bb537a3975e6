// The compute rasteriser's arguments. A shader that uses it starts its ARGUMENTS with `RasterWork work`, defines
//
//   const bool emit_takes_weights, emit_is_slow
//   void emit(ivec2 texel, float depth, uint triangle_id, vec3 corner_weights)
//
// and then includes compute_raster_main.glsl.
#ifndef RUSHLIGHT_REALTIME_RASTER_COMPUTE_RASTER_GLSL
#define RUSHLIGHT_REALTIME_RASTER_COMPUTE_RASTER_GLSL

#include "realtime/raster/coverage.glsl"
#include "realtime/raster/draws.glsl"

layout(local_size_x = MESHLET_SIZE) in;

struct LargeTriangle {
  ScreenTriangle screen;
  uint number;  // In its meshlet.
  uvec2 draw;
};

layout(buffer_reference, scalar, buffer_reference_align = 16) buffer LargeTriangles {
  uint count;
  uint capacity;
  uint run_capacity;
  uint small_count;
  LargeTriangle at[];
};

struct RasterWork {
  World world;
  RasterViewsIn views;
  WorkListIn draws;
  LargeTriangles triangles;
  WorkListOut runs;  // A large triangle, and the first of some of its tiles.
};

#endif
