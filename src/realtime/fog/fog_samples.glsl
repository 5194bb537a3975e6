// The samples of traced light along a cell's ray. Each waits for its shadow ray.
#ifndef RUSHLIGHT_REALTIME_FOG_FOG_SAMPLES_GLSL
#define RUSHLIGHT_REALTIME_FOG_FOG_SAMPLES_GLSL

#include "optics/phase.h"
#include "realtime/fog/cells.glsl"
#include "realtime/shadow_rays/shadow_rays.glsl"
#include "realtime/surfaces/surfaces.glsl"
#include "realtime/tile_lights/tiles.glsl"

// The light of a sample is followed by a word with the tile's entry in its low byte, these flags, and in its high half
// how far along the ray it lies.
const uint NO_ENTRY = 255u, IS_UNLISTED = 1u << 8u, HAS_CHANGED = 1u << 9u;

uvec4 pack_fog_sample(vec3 light, uint flags, float share_of_ray) {
  return uvec4(floatBitsToUint(finite_light(light)), flags | packHalf2x16(vec2(0.0, share_of_ray)));
}

uint sample_index(ivec2 counts, ivec2 cell, uint number) {
  return (number * uint(counts.y) + uint(cell.y)) * uint(counts.x) + uint(cell.x);
}

uint tile_of(Fog fog, View view, ivec2 cell) {
  return tile_at(view, pixel_of(fog, view, cell), noise_at(view, cell.yx + 31).yx);
}

// Spread evenly over any three by three cells, over their passes, and over frames. The white noise fills the low bits.
// Each pass covers the whole range, since the tiles' chances change from one to the next.
float stratified_number(View view, ivec2 cell, FogPass pass, inout uint seed) {
  float step = float(pass.number) / float(pass.count);
  return min(fract(noise_at(view, cell).x + 0.01 * random_triple(seed).x + step), ONE_MINUS_EPSILON);
}

uint seed_of(View view, ivec2 cell, FogPass pass) {
  return uint(cell.y * 32768 + cell.x) + 0x9e3779b9u * (view.tick * pass.count + pass.number);
}

// What a medium sends to the eye, for each unit of lux and of optical depth.
vec3 scattered_share(Fog fog, uint medium, float cosine) {
  return fog.media.at[medium].albedo * henyey_greenstein(cosine, fog.media.at[medium].anisotropy);
}

#endif
