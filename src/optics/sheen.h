// The lobe of KHR_materials_sheen: fibres that stand up from cloth (Conty Estevez and Kulla 2017, "Production Friendly
// Microfacet Sheen BRDF").
#ifndef RUSHLIGHT_OPTICS_SHEEN_H
#define RUSHLIGHT_OPTICS_SHEEN_H

#include "optics/albedo_fits.h"

SHARED_BEGIN

// The lobe has no limit as its roughness goes to 0, and its fitted masking does not hold for an eye on the horizon.
SHARED_CONSTANT float MIN_SHEEN_ROUGHNESS = 0.07f, MIN_SHEEN_COSINE = 0.01f;

SHARED float sheen_log_masking(float cosine, float smoothness) {
  vec4 fit =
      mix(vec4(21.5473f, 3.82987f, 0.19823f, -1.97760f), vec4(25.3245f, 3.32435f, 0.16801f, -1.27393f), smoothness);
  return fit.x / (1.0f + fit.y * pow(max(cosine, 1e-12f), fit.z)) + fit.w * cosine +
         mix(-4.32054f, -4.85967f, smoothness);
}

// Smith's lambda.
SHARED float sheen_masking(float cosine, float alpha) {
  float smoothness = square(1.0f - alpha);
  float curve = sheen_log_masking(min(cosine, 1.0f - cosine), smoothness);
  return exp(cosine < 0.5f ? curve : 2.0f * sheen_log_masking(0.5f, smoothness) - curve);
}

// The white lobe, times the cosine at the light.
SHARED float sheen_value(float n_dot_v, float n_dot_l, float n_dot_h, float roughness) {
  float alpha = square(max(roughness, MIN_SHEEN_ROUGHNESS));
  float cosine = max(n_dot_v, MIN_SHEEN_COSINE);
  float distribution = (2.0f + 1.0f / alpha) * pow(max(1.0f - n_dot_h * n_dot_h, 1e-12f), 0.5f / alpha) / (2.0f * PI);
  return distribution / (4.0f * cosine * (1.0f + sheen_masking(cosine, alpha) + sheen_masking(n_dot_l, alpha)));
}

// Of that. It passes 1 for smooth fibres that are seen nearly edge on.
SHARED float sheen_albedo(float n_dot_v, float roughness) {
  float cosine = max(n_dot_v, MIN_SHEEN_COSINE);
  float held = max(roughness, MIN_SHEEN_ROUGHNESS);
  return max(fitted_sheen_albedo(sqrt(cosine / (cosine + held)), held), 0.0f);
}

SHARED_END
#endif
