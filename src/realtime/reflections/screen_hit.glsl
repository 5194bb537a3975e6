// What a pixel's reflected ray found in the picture's depth.
#ifndef RUSHLIGHT_REALTIME_REFLECTIONS_SCREEN_HIT_GLSL
#define RUSHLIGHT_REALTIME_REFLECTIONS_SCREEN_HIT_GLSL

#include "realtime/view.h"

// In picture heights: what is this near to leaving the picture fades, so that it does not vanish at once.
const float EDGE_FADE = 0.05;

struct ScreenHit {
  bool has_ray;
  bool has_hit;
  bool goes_on;     // Through the scene, for the share that the hit leaves.
  bool seeks_glow;  // It goes on only to find emitters.
  ivec2 pixel;
  float width;  // Of the lobe there, in pixels.
  float roughness;
};

uvec2 pack_screen_hit(ScreenHit hit) {
  return uvec2(uint(hit.pixel.x | hit.pixel.y << 14) | uint(hit.has_ray) << 28u | uint(hit.has_hit) << 29u |
                   uint(hit.goes_on) << 30u | uint(hit.seeks_glow) << 31u,
               packHalf2x16(vec2(hit.width, hit.roughness)));
}

ScreenHit unpack_screen_hit(uvec2 words) {
  bvec4 flags = bvec4(uvec4(words.x) >> uvec4(28u, 29u, 30u, 31u) & 1u);
  vec2 lobe = unpackHalf2x16(words.y);
  return ScreenHit(flags.x, flags.y, flags.z, flags.w, ivec2(uvec2(words.x, words.x >> 14u) & 0x3fffu), lobe.x, lobe.y);
}

// How much of the ray from a pixel the hit stands for. The fade is narrower where the mirror is close to that edge.
float share_of(View view, ivec2 from, ScreenHit hit) {
  vec2 margin = vec2(min(hit.pixel, view.size - 1 - hit.pixel)) + 0.5;
  vec2 own_margin = vec2(min(from, view.size - 1 - from)) + 0.5;
  vec2 fade = min(margin / min(0.5 * own_margin, EDGE_FADE * float(view.size.y)), 1.0);
  return hit.has_hit ? fade.x * fade.y : 0.0;
}

#endif
