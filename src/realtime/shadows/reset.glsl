// What a tile holds before its casters are drawn.
#ifndef RUSHLIGHT_REALTIME_SHADOWS_RESET_GLSL
#define RUSHLIGHT_REALTIME_SHADOWS_RESET_GLSL

#include "gpu/pass.glsl"
#include "realtime/shadows/records.h"

BUFFER(Patches, TilePatch, 4);

VARIANT(0) bool over_statics = false;

// A map starts as the sphere at which its lamp's light ends. That hides the casters beyond it, which can therefore
// move without making the map stale.
float starting_depth(TilePatch part, texture2D statics, ivec2 texel) {
  if (over_statics) return texelFetch(statics, texel, 0).x;
  return min(part.rim_depth * length(vec3((vec2(texel) + 0.5 - part.tile_center) * part.slope_per_texel, 1.0)), 1.0);
}

#endif
