// The samples of traced light on a pixel's layers. Each waits for its shadow ray.
#ifndef RUSHLIGHT_REALTIME_TRANSLUCENT_LAYER_SAMPLES_GLSL
#define RUSHLIGHT_REALTIME_TRANSLUCENT_LAYER_SAMPLES_GLSL

#include "realtime/shadow_rays/shadow_rays.glsl"
#include "realtime/tile_lights/tiles.glsl"
#include "realtime/translucent/records.h"

// A sample is its light, and then a word with the tile's entry in its low half. The high half says how much noise the
// choice of the sample brings, from 0 to 1.
uint sample_index(View view, LayerPass pass, ivec2 pixel, uint ray) {
  return (ray * uint(pass.rows) + uint(pixel.y - pass.first_row)) * uint(view.size.x) + uint(pixel.x);
}

// False past the pass's rows.
bool find_pixel(View view, LayerPass pass, out ivec2 pixel) {
  pixel = ivec2(gl_GlobalInvocationID.xy) + ivec2(0, pass.first_row);
  return all(lessThan(pixel, ivec2(view.size.x, pass.first_row + pass.rows)));
}

uint tile_of(View view, ivec2 pixel) {
  return tile_at(view, pixel, noise_at(view, pixel.yx + 31).yx);
}

#endif
