// What the hardware rasteriser's two stages share. A fragment shader starts its ARGUMENTS with `RasterWork work`,
// and calls discard_if_cut_out() first.
#ifndef RUSHLIGHT_REALTIME_RASTER_HARDWARE_RASTER_GLSL
#define RUSHLIGHT_REALTIME_RASTER_HARDWARE_RASTER_GLSL

#include "gpu_scene/assets/cutout.glsl"
#include "realtime/raster/draws.glsl"

VARIANT(1) bool has_masks = false;

struct RasterWork {
  World world;
  RasterViewsIn views;
  WorkListIn draws;
  PairsIn command;  // The draw's four words, then the target's size.
};

#ifdef IS_VERTEX_SHADER
#define VARYING out
#else
#define VARYING in
#endif

layout(location = 0) flat VARYING uint triangle_id;
layout(location = 1) flat VARYING uvec4 mask_and_sides;  // A Cutout, and whether back faces show.
layout(location = 2) VARYING vec3 cutout_point;
layout(location = 3) VARYING vec3 corner_weights;

#ifndef IS_VERTEX_SHADER
void discard_if_cut_out(World world) {
  if (!has_masks) return;
  Cutout cutout = Cutout(TextureRef(mask_and_sides.x, mask_and_sides.y), uintBitsToFloat(mask_and_sides.z));
  if ((!gl_FrontFacing && mask_and_sides.w == 0u) ||
      is_cut_out(world, cutout, cutout_point, triangle_id, corner_weights))
    discard;
}
#endif

#endif
