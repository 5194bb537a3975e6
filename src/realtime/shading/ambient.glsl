// The light that a surface reflects of the environment.
#ifndef RUSHLIGHT_REALTIME_SHADING_AMBIENT_GLSL
#define RUSHLIGHT_REALTIME_SHADING_AMBIENT_GLSL

#include "realtime/environment/sky.glsl"

// A narrow lobe seen head on looks out past what occludes the hemisphere (Lagarde and de Rousiers 2014).
float specular_occlusion(float n_dot_v, float roughness, float occlusion) {
  return saturate(pow(max(n_dot_v + occlusion, 1e-6), exp2(-16.0 * roughness * roughness - 1.0)) - 1.0 + occlusion);
}

vec3 reflected_sky(SkyFactors sky, Surface surface, vec3 normal, float roughness) {
  return glossy_sky(sky, lobe_direction(normal, surface.to_eye, roughness), roughness) *
         specular_occlusion(dot(normal, surface.to_eye), roughness, surface.occlusion);
}

vec3 ambient_light(SkyFactors sky, Surface surface) {
  Albedos albedos = albedos_of(surface);
  vec3 sum =
      albedos.base * diffuse_sky(sky, surface.normal) * (surface.occlusion * (1.0 - surface.reflectance.transmission)) +
      albedos.specular * reflected_sky(sky, surface, surface.normal, surface.reflectance.roughness);
  if (albedos.clearcoat > 0.0) {
    sum += albedos.clearcoat * reflected_sky(sky, surface, surface.clearcoat_normal, surface.clearcoat_roughness);
  }
  return sum;
}

#endif
