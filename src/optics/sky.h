// A clear sky over a round Earth. Light that has scattered once, by air (Rayleigh) or by haze (Henyey-Greenstein), is
// summed along the ray, and the rest is taken as even in all directions (Hillaire 2020, "A Scalable and Production
// Ready Sky and Atmosphere Rendering Technique"). It needs no tables. Lengths are in kilometres, and a `sine` is of an
// elevation. The eye is on the ground.
#ifndef RUSHLIGHT_OPTICS_SKY_H
#define RUSHLIGHT_OPTICS_SKY_H

#include "optics/phase.h"

SHARED_BEGIN

SHARED_CONSTANT float EARTH_RADIUS = 6360.0f;
SHARED_CONSTANT float SKY_TOP = 100.0f;
// Air and haze thin by e over these heights. Ozone lies between those, and is densest half way.
SHARED_CONSTANT float AIR_HEIGHT = 8.0f;
SHARED_CONSTANT float HAZE_HEIGHT = 2.0f;
SHARED_CONSTANT float OZONE_BOTTOM = 10.0f;
SHARED_CONSTANT float OZONE_TOP = 40.0f;
// Optical depths straight up. Ozone takes out orange, which keeps the twilight blue.
SHARED_CONSTANT vec3 AIR_DEPTH = vec3(0.053f, 0.098f, 0.235f);
SHARED_CONSTANT vec3 HAZE_DEPTH = vec3(0.052f, 0.060f, 0.072f);
SHARED_CONSTANT vec3 OZONE_DEPTH = vec3(0.034f, 0.025f, 0.001f);
SHARED_CONSTANT float HAZE_ALBEDO = 0.92f;
// Of the halves of the haze that make the aureole and the wide glow.
SHARED_CONSTANT vec2 HAZE_ANISOTROPIES = vec2(0.86f, 0.5f);
SHARED_CONSTANT int SKY_STEPS = 32;

// How much of a gas lies along an endless ray, over that above the ground: Chapman's function, by Ren and MacKenzie's
// form of erfcx. It is vast for a ray that meets the Earth, which so casts its shadow.
SHARED float air_mass(float height, float sine, float scale_height) {
  const float fit = 2.911f;
  float level = sqrt(0.5f * PI * EARTH_RADIUS / scale_height);
  float x = level * abs(sine);
  float upwards = exp(-height / scale_height) * level * fit / ((fit - 1.0f) * x + sqrt(x * x + fit * fit));
  if (sine >= 0.0f) return upwards;
  float lowest = height - (EARTH_RADIUS + height) * sine * sine / (1.0f + sqrt(max(1.0f - sine * sine, 0.0f)));
  return 2.0f * level * exp(min(-lowest / scale_height, 30.0f)) - upwards;
}

// How far a ray from the ground goes before it has a height.
SHARED float distance_to_height(float sine, float height) {
  float along = EARTH_RADIUS * sine;
  return sqrt(height * (2.0f * EARTH_RADIUS + height) + along * along) - along;
}

// The integral along an endless ray of how far it lies below `top`.
SHARED float depth_below(float height, float sine, float top) {
  float start = (EARTH_RADIUS + height) * sine;
  float half_chord = sqrt(max((top - height) * (2.0f * EARTH_RADIUS + top + height) + start * start, 0.0f));
  start = clamp(start, -half_chord, half_chord);
  return square(half_chord - start) * (2.0f * half_chord + start) / (6.0f * EARTH_RADIUS);
}

// As air_mass(), for ozone. A layer with sharp edges would draw bands in the twilight.
SHARED float ozone_mass(float height, float sine) {
  const float peak = 0.5f * (OZONE_BOTTOM + OZONE_TOP);
  return (depth_below(height, sine, OZONE_TOP) - 2.0f * depth_below(height, sine, peak) +
          depth_below(height, sine, OZONE_BOTTOM)) /
         square(OZONE_TOP - peak);
}

// What is left of a sun's light at a height, over what reaches the ground from overhead.
SHARED vec3 sunlight_at(float height, float sine) {
  return exp(AIR_DEPTH * (1.0f - air_mass(height, sine, AIR_HEIGHT)) +
             HAZE_DEPTH * (1.0f - air_mass(height, sine, HAZE_HEIGHT)) +
             OZONE_DEPTH * (1.0f - ozone_mass(height, sine)));
}

// The mean cd/m² round a point of what has scattered before or come from the ground, for each lux of the sun. It is
// fitted to the ground's illuminance from noon to the end of twilight (Brown 1952). High air sees over the horizon.
SHARED vec3 rescattered_light(float height, float sine) {
  float seen = sine + 0.35f * sqrt(2.0f * height / EARTH_RADIUS);
  float by_day = 0.016f + 0.04f * max(seen, 0.0f);
  float dimming = 1.0f + exp(24.0f * (0.035f - seen)) + exp(62.0f * (0.012f - seen));
  return mix(vec3(0.62f, 0.92f, 1.6f), vec3(0.8f, 0.95f, 1.3f), saturate(4.0f * seen)) * (by_day / dimming);
}

// The cd/m² of the air along a ray that does not point down, for each lux that the sun would give from overhead.
// `cosine` is of the angle between the ray and the sun.
SHARED vec3 air_luminance(float sine, float sun_sine, float cosine) {
  float reach = distance_to_height(sine, SKY_TOP);
  vec2 ozone_span = vec2(distance_to_height(sine, OZONE_BOTTOM), distance_to_height(sine, OZONE_TOP));
  vec2 phases = vec2(rayleigh_phase(cosine), 0.5f * (henyey_greenstein(cosine, HAZE_ANISOTROPIES.x) +
                                                     henyey_greenstein(cosine, HAZE_ANISOTROPIES.y)));
  vec3 sum = vec3(0.0f);
  vec3 left = vec3(1.0f);
  for (int index = 0; index < SKY_STEPS; ++index) {
    // The steps grow as the air thins.
    float share = (float(index) + 0.5f) / float(SKY_STEPS);
    float t = reach * share * share;
    float stride = 2.0f * reach * share / float(SKY_STEPS);
    float rise = t * (t + 2.0f * EARTH_RADIUS * sine);
    float radius = sqrt(EARTH_RADIUS * EARTH_RADIUS + rise);
    float height = rise / (radius + EARTH_RADIUS);
    float local_sine = max((EARTH_RADIUS * sun_sine + t * cosine) / radius, -0.8f);
    vec3 air = AIR_DEPTH * (exp(-height / AIR_HEIGHT) / AIR_HEIGHT * stride);
    vec3 haze = HAZE_DEPTH * (exp(-height / HAZE_HEIGHT) / HAZE_HEIGHT * stride);
    vec3 scattered = (air * phases.x + haze * (HAZE_ALBEDO * phases.y)) * sunlight_at(height, local_sine) +
                     (air + haze * HAZE_ALBEDO) * rescattered_light(height, local_sine);
    vec3 half_way = exp(-0.5f * (air + haze));
    float ozone = (clamp(t, ozone_span.x, ozone_span.y) - ozone_span.x) / (OZONE_TOP - OZONE_BOTTOM);
    // Simpson's rule for the mean of what the step leaves.
    sum += left * exp(-OZONE_DEPTH * ozone) * scattered * (1.0f + half_way * (4.0f + half_way)) / 6.0f;
    left *= half_way * half_way;
  }
  return sum;
}

// A sun or a moon, as a light of the sky.
struct SkyLight {
  vec3 direction;  // Unit; towards it.
  float lux;       // From overhead.
};

// What the sky has besides its lights. Both colours are cd/m².
struct SkyBase {
  vec3 up;
  vec3 ground;
  vec3 night_glow;  // Of the stars and the upper air.
};

// How much of what a unit direction shows is air. The ground fades into the horizon.
SHARED float air_share(SHARED_IN(SkyBase) base, vec3 direction) {
  const float least = 0.002f;
  return saturate((exp(14.0f * min(dot(direction, base.up), 0.0f)) - least) / (1.0f - least));
}

// The sky's cd/m² along a unit direction are this, plus lit_air() for each of its lights.
SHARED vec3 unlit_sky(SHARED_IN(SkyBase) base, vec3 direction) {
  return mix(base.ground, base.night_glow, air_share(base, direction));
}

SHARED vec3 lit_air(SHARED_IN(SkyBase) base, SHARED_IN(SkyLight) light, vec3 direction) {
  float share = air_share(base, direction);
  if (share == 0.0f) return vec3(0.0f);
  float sine = dot(direction, base.up);
  vec3 seen = sine >= 0.0f ? direction : normalize(direction - base.up * sine);
  return air_luminance(max(sine, 0.0f), dot(light.direction, base.up), dot(light.direction, seen)) *
         (light.lux * share);
}

SHARED_END
#endif
