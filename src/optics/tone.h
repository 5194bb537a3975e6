// Tone curves: exposed linear light in, linear display light from 0 to 1 out.
#ifndef RUSHLIGHT_OPTICS_TONE_H
#define RUSHLIGHT_OPTICS_TONE_H

#include "optics/color.h"

SHARED_BEGIN

// In the order of the `tonemap` setting.
SHARED_CONSTANT uint TONE_NEUTRAL = 0u;
SHARED_CONSTANT uint TONE_AGX = 1u;
SHARED_CONSTANT uint TONE_ACES = 2u;

// Khronos PBR Neutral: base colours under white light come out as they went in, and only highlights are compressed.
SHARED vec3 tone_neutral(vec3 color) {
  const float fresnel = 0.04f;
  const float knee = 0.8f - fresnel;
  const float desaturation = 0.15f;
  float darkest = min(color.x, min(color.y, color.z));
  color -= darkest < 2.0f * fresnel ? darkest - darkest * darkest / (4.0f * fresnel) : fresnel;
  float peak = max_component(color);
  if (peak <= knee) return color;
  float compressed = 1.0f - square(1.0f - knee) / (peak + 1.0f - 2.0f * knee);
  return mix(vec3(compressed), color * (compressed / peak), 1.0f / (desaturation * (peak - compressed) + 1.0f));
}

// Sobotka's AgX, with Wrensch's polynomial for its sigmoid.
SHARED vec3 tone_agx(vec3 color) {
  const float darkest_stop = -12.47393f;
  const float brightest_stop = 4.026069f;
  mat3 inset = mat3(0.842479f, 0.042328f, 0.042376f, 0.078434f, 0.878469f, 0.078434f, 0.079224f, 0.079166f, 0.879143f);
  mat3 outset =
      mat3(1.196879f, -0.052897f, -0.052972f, -0.098021f, 1.151903f, -0.098043f, -0.099030f, -0.098961f, 1.151074f);
  vec3 stops = log2(max(inset * color, vec3(1e-10f)));
  vec3 x = clamp((stops - darkest_stop) / (brightest_stop - darkest_stop), 0.0f, 1.0f);
  vec3 y = (((((15.5f * x - 40.14f) * x + 31.96f) * x - 6.868f) * x + 0.4298f) * x + 0.1191f) * x - 0.00232f;
  return pow(max(outset * y, vec3(0.0f)), vec3(2.2f));
}

// Hill's fit of the ACES 1 rendering and sRGB output transforms.
SHARED vec3 tone_aces(vec3 color) {
  const float gain = 1.0f / 0.6f;  // Keeps middle grey near where the other curves put it.
  mat3 into = mat3(0.59719f, 0.07600f, 0.02840f, 0.35458f, 0.90834f, 0.13383f, 0.04823f, 0.01566f, 0.83777f);
  mat3 out_of = mat3(1.60475f, -0.10208f, -0.00327f, -0.53108f, 1.10813f, -0.07276f, -0.07367f, -0.00605f, 1.07602f);
  vec3 x = into * (color * gain);
  return out_of * ((x * (x + 0.0245786f) - 0.000090537f) / (x * (0.983729f * x + 0.4329510f) + 0.238081f));
}

SHARED vec3 tone_map(vec3 color, uint curve) {
  color = clamp(color, 0.0f, 1e9f);
  if (curve == TONE_NEUTRAL) color = tone_neutral(color);
  if (curve == TONE_AGX) color = tone_agx(color);
  if (curve == TONE_ACES) color = tone_aces(color);
  return clamp(color, 0.0f, 1.0f);
}

// Roberts's R2 lattice over the pixels: from 0 to 1, evenly spread in any small patch.
SHARED float pixel_noise(uvec2 pixel) {
  return float((pixel.x * 3242174889u + pixel.y * 2447445414u) >> 8u) / 16777216.0f;
}

// Rounding at a threshold that varies by pixel hides banding, and leaves a value that is already whole as it is.
SHARED float dither_threshold(uvec2 pixel) {
  return mix(0.02f, 0.98f, pixel_noise(pixel));
}

// Linear display light with straight alpha. `unlit` is the part that shows as it is. `premultiplied` has the rest of
// the light, and the alpha of both.
SHARED vec3 shown_color(vec4 premultiplied, vec4 unlit, float exposure, uint curve) {
  float lit_alpha = premultiplied.w - unlit.w;
  vec3 shown = lit_alpha > 0.0f ? tone_map(vec3(premultiplied) / lit_alpha * exposure, curve) : vec3(0.0f);
  if (unlit != vec4(0.0f))
    shown = (shown * max(lit_alpha, 0.0f) + vec3(unlit)) / max(premultiplied.w, max(unlit.w, 1e-6f));
  return min(shown, 1.0f);
}

// That as a pixel of the finished picture: sRGB and straight alpha in whole numbers from 0 to 255.
SHARED vec4 develop_pixel(vec4 premultiplied, vec4 unlit, float exposure, uint curve, uvec2 pixel) {
  vec3 encoded = linear_to_srgb(shown_color(premultiplied, unlit, exposure, curve));
  return floor(vec4(encoded * 255.0f + dither_threshold(pixel), saturate(premultiplied.w) * 255.0f + 0.5f));
}

SHARED_END
#endif
