// Sums over the pixels round each pixel of a square group, and within that group.
#ifndef RUSHLIGHT_REALTIME_WINDOW_SUMS_GLSL
#define RUSHLIGHT_REALTIME_WINDOW_SUMS_GLSL

const int WINDOW_GROUP_SIDE = 16;
const int WINDOW_REACH = 3;

shared vec4 window_terms[2][WINDOW_GROUP_SIDE * WINDOW_GROUP_SIDE];

// How far a window may go to the left, to the right, up and down.
ivec4 widest_window() {
  ivec2 own = ivec2(gl_LocalInvocationID.xy);
  return min(ivec4(own.x, WINDOW_GROUP_SIDE - 1 - own.x, own.y, WINDOW_GROUP_SIDE - 1 - own.y), WINDOW_REACH);
}

// All of the group's threads call it. Each row that is summed has the window of its own middle pixel. Weights fall from
// 1 by `slope` with each step.
vec4 window_sum(vec4 term, ivec4 window, float slope) {
  int own = int(gl_LocalInvocationIndex);
  [[unroll]] for (int axis = 0; axis < 2; ++axis) {
    window_terms[axis][own] = term;
    barrier();
    int stride = axis == 0 ? 1 : WINDOW_GROUP_SIDE;
    [[unroll]] for (int step = 1; step <= WINDOW_REACH; ++step) {
      float weight = 1.0 - slope * float(step);
      if (step <= window[2 * axis]) term += window_terms[axis][own - step * stride] * weight;
      if (step <= window[2 * axis + 1]) term += window_terms[axis][own + step * stride] * weight;
    }
  }
  return term;
}

vec4 window_sum(vec4 term, ivec4 window) {
  return window_sum(term, window, 0.0);
}

#endif
