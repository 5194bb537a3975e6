// What add_sun_rays() found.
#ifndef RUSHLIGHT_REALTIME_SUN_RAYS_SUN_RAYS_GLSL
#define RUSHLIGHT_REALTIME_SUN_RAYS_SUN_RAYS_GLSL

#include "realtime/shadow_rays/shadow_rays.glsl"
#include "realtime/view.h"

// The result of a pixel that has no ray. As a transmittance it would be a ten-millionth of pure red.
const uint NO_SUN_RAY = 1u;

const uint PENUMBRA_PIXELS_IN_GROUP = 64u;

uint place_of_pixel(View view, ivec2 pixel) {
  return uint(pixel.y * view.size.x + pixel.x);
}

uint sun_ray_result(WordsIn results, View view, uint sun, ivec2 pixel) {
  return results.at[sun * uint(view.size.x * view.size.y) + place_of_pixel(view, pixel)];
}

// `limits` are the most rays for one pixel, and for all.
uint rays_in_penumbra(uint pixels, uvec2 limits) {
  return min(limits.x, limits.y / pixels);
}

#endif
