// The window round a pixel that its links hold together.
#ifndef RUSHLIGHT_REALTIME_SAMPLED_LIGHT_LINKED_WINDOWS_GLSL
#define RUSHLIGHT_REALTIME_SAMPLED_LIGHT_LINKED_WINDOWS_GLSL

#include "realtime/sampled_light/records.h"
#include "realtime/surfaces/find_links.glsl"
#include "realtime/window_sums.glsl"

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
