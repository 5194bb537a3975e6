// How dim light looks to an eye that has got used to it: still dim, and with little colour. See Jensen et al. 2000,
// "Night Rendering".
#ifndef RUSHLIGHT_OPTICS_NIGHT_VISION_H
#define RUSHLIGHT_OPTICS_NIGHT_VISION_H

#include "optics/color.h"

SHARED_BEGIN

// What an eye makes of an exposure that would bring any light to full brightness. It is the same by day, half a stop
// less at sunset, and two stops less under a full moon. It stops rising before starlight, which stays darker.
SHARED float adapted_exposure(float exposure) {
  const float under_low_sun = 1e-4f;
  const float darkest_adaptation = 200.0f;
  const float shortfall = 0.125f;
  exposure = min(exposure, darkest_adaptation);
  return exposure * pow(1.0f + exposure / under_low_sun, -shortfall);
}

// Rods take over from cones as the light falls. They tell no colours apart, see blue better than red, and what they
// see seems bluish. It takes and gives cd/m², with premultiplied alpha.
SHARED vec4 with_night_vision(vec4 light) {
  const float all_cones = 0.5f;
  const float all_rods = 0.005f;
  const float most_rod_share = 0.85f;
  vec3 color = max(vec3(light), vec3(0.0f));
  float seen = luminance(color) / max(light.w, 1e-6f);
  if (seen >= all_cones || seen == 0.0f) return light;
  float rod_share = most_rod_share * smoothstep(0.0f, 1.0f, log(seen / all_cones) / log(all_rods / all_cones));
  vec3 rods = vec3(0.84f, 1.0f, 1.42f) * dot(color, vec3(0.08f, 0.66f, 0.26f));
  return vec4(mix(color, rods, rod_share), light.w);
}

SHARED_END
#endif
