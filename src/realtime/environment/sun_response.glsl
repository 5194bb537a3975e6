// What a surface reflects of a distant light. One that stands for a bright part of the environment leaves its
// highlight on a smooth surface to the glossy cube, which shows the part's real shape.
#ifndef RUSHLIGHT_REALTIME_ENVIRONMENT_SUN_RESPONSE_GLSL
#define RUSHLIGHT_REALTIME_ENVIRONMENT_SUN_RESPONSE_GLSL

#include "gpu_scene/lights/records.h"
#include "optics/bsdf_albedo.h"
#include "realtime/environment/sky.h"

// The share of a lobe's value that the light gives. The cube is read between two levels, and gives exactly the rest.
float sun_lobe_share(Sun sun, Bsdf bsdf, uint lobe) {
  if (sun.slot != ABSENT || lobe == LOBE_DIFFUSE) return 1.0;
  if (lobe == LOBE_TRANSMISSION) return 0.0;  // Glass shows the background, which is the whole map.
  return saturate(level_for_roughness(sharpest_roughness(bsdf, lobe)) + 1.0 -
                  float(first_level_without(sun.source.radius)));
}

#endif
