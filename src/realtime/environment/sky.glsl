// Reads the environment, and says how much of it a surface reflects: the split sum of Karis 2013.
#ifndef RUSHLIGHT_REALTIME_ENVIRONMENT_SKY_GLSL
#define RUSHLIGHT_REALTIME_ENVIRONMENT_SKY_GLSL

#include "realtime/environment/cube.glsl"
#include "realtime/environment/sky.h"
#include "realtime/surfaces/surface.glsl"

IMAGE texture2D sky_map;
IMAGE textureCube sky_glossy;
IMAGE textureCube sky_diffuse;
IMAGE texture2D brdf_table;

// What the camera sees where there is no surface, with premultiplied alpha.
vec4 background(SkyFactors sky, vec3 direction) {
  if (sky.has_backdrop != 0u) return sky.backdrop;
  return vec4(sky.has_map != 0u ? sky.scale * read_equirectangular(sky_map, direction) : sky.scale, 1.0);
}

vec3 glossy_sky(SkyFactors sky, vec3 direction, float roughness) {
  if (sky.has_map == 0u) return sky.scale;
  return sky.scale * textureLod(samplerCube(sky_glossy, linear_clamp), direction, level_for_roughness(roughness)).rgb;
}

vec3 diffuse_sky(SkyFactors sky, vec3 normal) {
  if (sky.has_map == 0u) return sky.scale;
  return sky.scale * textureLod(samplerCube(sky_diffuse, linear_clamp), normal, 0.0).rgb;
}

// The middle of a rough lobe leans from the mirror direction towards the normal (Lagarde and de Rousiers 2014).
vec3 lobe_direction(vec3 normal, vec3 to_eye, float roughness) {
  float alpha = min(roughness * roughness, 1.0);
  return normalize(mix(normal, reflect(-to_eye, normal), (1.0 - alpha) * (sqrt(1.0 - alpha) + alpha)));
}

// The share of a uniform sky that each part of a surface sends to the eye.
struct Albedos {
  vec3 base;  // Diffused and transmitted.
  vec3 specular;
  float clearcoat;
};

vec3 read_brdf_table(float n_dot_v, float roughness) {
  vec2 size = vec2(textureSize(brdf_table, 0));
  vec2 uv = (vec2(sqrt(saturate(n_dot_v)), roughness) * (size - 1.0) + 0.5) / size;
  return textureLod(sampler2D(brdf_table, linear_clamp), uv, 0.0).xyz;
}

Albedos albedos_of(Surface surface) {
  vec3 entry = read_brdf_table(dot(surface.normal, surface.to_eye), surface.reflectance.roughness);
  float under_coat = 1.0 - surface.clearcoat_share;
  Albedos albedos =
      Albedos(base_layer(surface.reflectance, entry.z) * under_coat,
              specular_fresnel(surface.reflectance, entry.y) * (entry.x * under_coat), surface.clearcoat_share);
  if (albedos.clearcoat > 0.0) {
    albedos.clearcoat *= read_brdf_table(dot(surface.clearcoat_normal, surface.to_eye), surface.clearcoat_roughness).x;
  }
  return albedos;
}

#endif
