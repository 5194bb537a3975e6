// What a LobeLight is multiplied by to give the light that goes to the eye.
#ifndef RUSHLIGHT_REALTIME_SAMPLED_LIGHT_ALBEDOS_GLSL
#define RUSHLIGHT_REALTIME_SAMPLED_LIGHT_ALBEDOS_GLSL

#include "realtime/environment/sky.glsl"
#include "realtime/sampled_light/lobe_light.glsl"

// Glossy light is divided by its albedo.
const float LEAST_GLOSSY_ALBEDO = 1e-3;

LobeLight albedos_of(Bsdf bsdf) {
  vec3 glossy = vec3(0.0);
  [[unroll]] for (uint lobe = 0u; lobe < LOBE_COUNT; ++lobe) {
    if (is_surface_reflection(lobe) && has_lobe(bsdf, lobe)) glossy += lobe_albedo(bsdf, lobe);
  }
  return LobeLight(bsdf.base.base_color * base_lobe_share(bsdf, LOBE_DIFFUSE), max(glossy, LEAST_GLOSSY_ALBEDO));
}

#endif
