// Reads the light that fog scatters towards the eye. It was found for one pixel in each cell.
#ifndef RUSHLIGHT_REALTIME_FOG_INSCATTERING_GLSL
#define RUSHLIGHT_REALTIME_FOG_INSCATTERING_GLSL

#include "realtime/fog/media.glsl"

IMAGE texture2D inscattered_light;
IMAGE texture2D inscattering_moments;  // The mean and mean square of where it was scattered, and the ray's metres.

struct Inscattering {
  vec3 light;
  vec2 moments;
  float metres;
};

Inscattering inscattering_at(Fog fog, ivec2 pixel, float metres) {
  vec3 light = vec3(0.0);
  vec3 sums = vec3(0.0);
  [[unroll]] for (int i = 0; i < 9; ++i) {
    ivec2 cell = pixel / fog.media.header.cell + ivec2(i % 3, i / 3) - 1;
    vec2 tent = 1.75 - abs(vec2(cell) + 0.5 - (vec2(pixel) + 0.5) / float(fog.media.header.cell));
    cell = clamp(cell, ivec2(0), textureSize(inscattered_light, 0) - 1);
    vec3 place = texelFetch(inscattering_moments, cell, 0).xyz;
    float weight = square(tent.x * tent.y) / square(0.03 + abs(place.z - metres) / max(metres, 1e-9));
    light += weight * texelFetch(inscattered_light, cell, 0).rgb;
    sums += weight * vec3(place.xy, 1.0);
  }
  return Inscattering(light / max(sums.z, 1e-30), sums.xy / max(sums.z, 1e-30), metres);
}

// What of it was scattered within some metres. Its spread along the ray is taken for a bell.
vec3 inscattering_within(Inscattering inscattering, float metres) {
  float width =
      sqrt(max(inscattering.moments.y - square(inscattering.moments.x), 0.0)) + 1e-3 * inscattering.metres + 1e-20;
  vec3 x = (vec3(0.0, metres, inscattering.metres) - inscattering.moments.x) / (2.0 * width);
  vec3 below = x * inversesqrt(1.0 + x * x);
  return inscattering.light * saturate((below.y - below.x) / max(below.z - below.x, 1e-9));
}

#endif
