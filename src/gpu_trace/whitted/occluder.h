// An object that casts shadows, as a fan of shadow rays is screened against it.
#ifndef RUSHLIGHT_GPU_TRACE_WHITTED_OCCLUDER_H
#define RUSHLIGHT_GPU_TRACE_WHITTED_OCCLUDER_H

#include "gpu_trace/records.h"

#ifdef __cplusplus
namespace rushlight::gpu_trace {
#endif

// A fan keeps a bit for each. A scene with more objects has one occluder, which holds everything.
SHARED_CONSTANT uint MOST_OCCLUDERS = 32u;

// It is a round sphere of one tint, which is crossed in closed form, or else a box that tells which rays to trace.
struct Occluder {
  vec4 sphere;           // Round either.
  vec3 tint;             // Of each crossing of a sphere.
  uint sphere_instance;  // ABSENT for a box.
  vec3 absorption;
  float padding;
  vec4 half_axes[3];  // Of a box.
  vec4 to_cube[3];    // Rows that take an offset from the centre to a cube from -1 to 1, which holds the box amply.
};
SHARED_SIZE(Occluder, 144)

SHARED_END

#endif
