#ifndef RUSHLIGHT_REALTIME_REFLECTIVE_SHADOWS_PATCHES_H
#define RUSHLIGHT_REALTIME_REFLECTIVE_SHADOWS_PATCHES_H

#include "realtime/shared.h"

REALTIME_BEGIN

// A patch is the mean of a square of texels, so it slides smoothly over an edge as the beam sweeps.
SHARED_CONSTANT uint PATCH_TEXELS = 8u;
SHARED_CONSTANT uint PATCHES_ACROSS = 16u;

struct LitPatch {
  vec4 disc;  // Its middle, and its radius squared.
  vec4 normal;
  vec4 flux;  // Lumens that it reflects, over pi squared.
};

struct Probe {
  vec3 position;
  uint normal;  // pack_direction() of the triangle's; zero where there is no surface.
  mat3 light;   // For red, green and blue: dotted with a normal, the irradiance over pi.
};
SHARED_CONSTANT uint PROBE_BYTES = 64u;

struct ProbeGrid {
  ivec2 size;
  int spacing;  // Pixels.
};

SHARED_END
#endif
