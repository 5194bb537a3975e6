// A clear sky in closed form: sunlight scattered by air (Rayleigh) and by haze (Henyey-Greenstein) over matte ground,
// in the manner of Hoffman and Preetham 2002, "Rendering Outdoor Light Scattering in Real Time". +Y is up. The sun's
// own disc is not part of it: that is the directional light.
#ifndef RUSHLIGHT_OPTICS_SKY_H
#define RUSHLIGHT_OPTICS_SKY_H

#include "optics/phase.h"

SHARED_BEGIN

SHARED_CONSTANT float HAZE_DEPTH = 0.04f;
SHARED_CONSTANT float HAZE_ANISOTROPY = 0.75f;
SHARED_CONSTANT float GROUND_ALBEDO = 0.15f;
// What light that has scattered before, or come from the ground, adds to the phase function of air overhead.
SHARED_CONSTANT float SKY_RESCATTERING = 0.05f;

// The air along a ray at this sine of elevation, over that straight up (Rozenberg 1966). It is 40 at the horizon.
SHARED float air_mass(float sine) {
  float above = max(sine, 0.0f);
  return 1.0f / (above + 0.025f * exp(-11.0f * above));
}

// The cd/m² of the air along a unit direction, for each lux of the sun. Below the horizon it is that at the horizon.
SHARED vec3 air_luminance(vec3 direction, vec3 to_sun) {
  // Optical depths straight up, at 680, 550 and 440 nm.
  vec3 air = vec3(0.046f, 0.108f, 0.265f);
  vec3 ozone = vec3(0.010f, 0.028f, 0.001f);
  float cosine = dot(direction, to_sun);
  vec3 depth = air + HAZE_DEPTH;
  float lowness = square(square(1.0f - saturate(direction.y)));
  vec3 phase = (air * (rayleigh_phase(cosine) + SKY_RESCATTERING * (1.0f + 3.0f * lowness)) +
                HAZE_DEPTH * henyey_greenstein(cosine, HAZE_ANISOTROPY)) /
               depth;
  // The air that a steep ray sees is high up, where sunlight has come through little of the rest.
  vec3 sunlight = exp(-(depth * mix(0.08f, 0.3f, square(lowness)) + ozone * 0.8f) * air_mass(to_sun.y));
  // Twilight dims tenfold for every three degrees that the sun sinks.
  float twilight = exp(44.0f * min(to_sun.y, 0.0f));
  return phase * (1.0f - exp(-depth * air_mass(direction.y))) * sunlight * twilight;
}

// The cd/m² along a unit direction, for each lux of the sun.
SHARED vec3 sky_luminance(vec3 direction, vec3 to_sun) {
  vec3 air = air_luminance(direction, to_sun);
  if (direction.y >= 0.0f) return air;
  // The whole sky lights the ground about as one of twice the zenith's luminance would.
  vec3 ground = GROUND_ALBEDO * (max(to_sun.y, 0.0f) / PI + 2.0f * air_luminance(vec3(0.0f, 1.0f, 0.0f), to_sun));
  return mix(ground, air, exp(14.0f * direction.y));
}

SHARED_END
#endif
