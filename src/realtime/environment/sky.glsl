// Reads the environment, and says how much of it a surface reflects: the split sum of Karis 2013.
#ifndef RUSHLIGHT_REALTIME_ENVIRONMENT_SKY_GLSL
#define RUSHLIGHT_REALTIME_ENVIRONMENT_SKY_GLSL

#include "optics/bsdf_albedo.h"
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
  if (sky.has_map == 0u) return vec4(sky.scale, 1.0);
  return vec4(sky.scale * read_equirectangular(sky_map, direction) + disc_luminance(sky.discs, direction), 1.0);
}

vec3 glossy_sky(SkyFactors sky, vec3 direction, float roughness) {
  if (sky.has_map == 0u) return sky.scale;
  return sky.scale * textureLod(samplerCube(sky_glossy, linear_clamp), direction, level_for_roughness(roughness)).rgb;
}

vec3 diffuse_sky(SkyFactors sky, vec3 normal) {
  if (sky.has_map == 0u) return sky.scale;
  return sky.scale * textureLod(samplerCube(sky_diffuse, linear_clamp), normal, 0.0).rgb;
}

LobeIntegrals read_brdf_table(float n_dot_v, float roughness) {
  vec2 size = vec2(textureSize(brdf_table, 0));
  vec2 uv = (vec2(sqrt(saturate(n_dot_v)), roughness) * (size - 1.0) + 0.5) / size;
  vec3 entry = textureLod(sampler2D(brdf_table, linear_clamp), uv, 0.0).xyz;
  return LobeIntegrals(entry.x, entry.y, entry.z);
}

// The share of a uniform sky that a lobe sends to the eye.
vec3 lobe_albedo(Bsdf bsdf, uint lobe) {
  return lobe_albedo(bsdf, lobe,
                     read_brdf_table(dot(lobe_normal(bsdf, lobe), bsdf.to_eye), table_roughness(bsdf, lobe)));
}

#endif
