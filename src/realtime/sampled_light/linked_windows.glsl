// Finds a pixel's links, and the window round it that they hold together.
#ifndef RUSHLIGHT_REALTIME_SAMPLED_LIGHT_LINKED_WINDOWS_GLSL
#define RUSHLIGHT_REALTIME_SAMPLED_LIGHT_LINKED_WINDOWS_GLSL

#include "realtime/sampled_light/links.glsl"
#include "realtime/sampled_light/records.h"
#include "realtime/surfaces/surfaces.glsl"
#include "realtime/window_sums.glsl"

// Two pixels are on one surface if each is within so many pixels of the other's plane, and they turn by less than this.
const float LINK_PIXELS = 1.5;
const float LINK_COSINE = 0.5;

uint find_links(View view, ivec2 pixel, float depth, vec3 position, vec3 normal) {
  uint links = 0u;
  [[unroll]] for (int side = 0; side < 4; ++side) {
    ivec2 other = pixel + (side < 2 ? ivec2(1, 0) : ivec2(0, 1)) * (side % 2 * 2 - 1);
    ivec2 inside = clamp(other, ivec2(0), view.size - 1);
    float other_depth = depth_at(inside);
    vec3 other_normal = face_normal_at(inside);
    vec3 apart = position_at(view, vec2(other) + 0.5, other_depth) - position;
    float most = LINK_PIXELS * pixel_size_at(view, min(depth, other_depth));
    if (other == inside && max(depth, other_depth) != NO_SURFACE && dot(normal, other_normal) > LINK_COSINE &&
        max(abs(dot(apart, normal)), abs(dot(apart, other_normal))) < most)
      links |= 1u << side;
  }
  return links;
}

// For each row and then each column, a bit for each pixel that is linked to the next.
shared uint runs[2u * BLOCK_SIDE];

// For window_sum(). All of the block's threads call it.
ivec4 window_of(uint links) {
  uvec2 own = gl_LocalInvocationID.xy;
  if (gl_LocalInvocationIndex < runs.length()) runs[gl_LocalInvocationIndex] = 0u;
  barrier();
  if ((links & LINK_RIGHT) != 0u && own.x + 1u < BLOCK_SIDE) atomicOr(runs[own.y], 1u << own.x);
  if ((links & LINK_DOWN) != 0u && own.y + 1u < BLOCK_SIDE) atomicOr(runs[BLOCK_SIDE + own.x], 1u << own.y);
  barrier();
  uvec2 breaks = ~uvec2(runs[own.y], runs[BLOCK_SIDE + own.x]);
  ivec2 back = ivec2(own) - 1 - findMSB(breaks & (uvec2(1u) << own) - 1u);
  ivec2 on = findLSB(breaks >> own);
  return min(ivec4(back.x, on.x, back.y, on.y), WINDOW_REACH);
}

#endif
