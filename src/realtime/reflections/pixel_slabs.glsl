// The lowest level of the pyramid of slabs, which is not stored.
#ifndef RUSHLIGHT_REALTIME_REFLECTIONS_PIXEL_SLABS_GLSL
#define RUSHLIGHT_REALTIME_REFLECTIONS_PIXEL_SLABS_GLSL

#include "realtime/reflections/slabs.h"
#include "realtime/surfaces/surfaces.glsl"

// A ray cannot tell whether it has passed a translucent layer, so a pixel that has any stops all of them.
const vec2 LAYERED_SLAB = vec2(-3e38, 3e38);

vec2 slab_of_pixel(View view, WordsIn layer_heads, uint has_layers, ivec2 pixel) {
  bool is_layered = has_layers != 0u && layer_heads.at[pixel.y * view.size.x + pixel.x] != ABSENT;
  return is_layered ? LAYERED_SLAB : slab_at(view, depth_at(pixel));
}

#endif
