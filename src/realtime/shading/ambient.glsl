// The light that a surface reflects of the environment.
#ifndef RUSHLIGHT_REALTIME_SHADING_AMBIENT_GLSL
#define RUSHLIGHT_REALTIME_SHADING_AMBIENT_GLSL

#include "realtime/environment/sky.glsl"
#include "realtime/indirect/gathered_lobes.glsl"
#include "realtime/packed_light.glsl"
#include "realtime/shading/occluded_share.glsl"

IMAGE texture2D ambient_occlusion;  // Each is one texel if it is off.
IMAGE texture2D indirect_light;
IMAGE utexture2D gathered_lobes;  // The diffuse and the glossy light, as pack_light() has them.

bool is_gathered() {
  return textureSize(gathered_lobes, 0) != ivec2(1);
}

// An occlusion map stands for what paths find by themselves.
float mapped_occlusion(Surface surface) {
  return is_gathered() ? 1.0 : surface.occlusion;
}

// The mean luminance that a surface gets from other surfaces, and the share of the sky's light that passes them.
vec4 indirect_light_at(ivec2 pixel) {
  return textureSize(indirect_light, 0) == ivec2(1) ? vec4(0.0, 0.0, 0.0, 1.0) : texelFetch(indirect_light, pixel, 0);
}

// `around` is from indirect_light_at().
vec3 mean_ambient(SkyFactors sky, vec4 around, vec3 normal) {
  return max(around.rgb + around.a * diffuse_sky(sky, normal), 0.0);
}

float ambient_visibility_at(ivec2 pixel) {
  return textureSize(ambient_occlusion, 0) == ivec2(1) ? 1.0 : texelFetch(ambient_occlusion, pixel, 0).x;
}

// `visibility` is the share of the ambient light that the nearest things leave the surface.
vec3 reflected_ambient(SkyFactors sky, Surface surface, uint lobe, vec4 around, float visibility) {
  vec3 normal = lobe_normal(surface.bsdf, lobe);
  float roughness = sharpest_roughness(surface.bsdf, lobe);
  vec3 from_sky = glossy_sky(sky, dominant_direction(surface.bsdf, lobe), roughness);
  return max(around.rgb + around.a * from_sky, 0.0) *
         specular_occlusion(dot(normal, surface.bsdf.to_eye), roughness, min(mapped_occlusion(surface), visibility));
}

vec3 ambient_light(SkyFactors sky, Surface surface, vec4 around, float visibility) {
  vec3 albedo = lobe_albedo(surface.bsdf, LOBE_DIFFUSE);
  vec3 reaching = min(with_bounces(visibility, albedo), mapped_occlusion(surface));
  vec3 sum = albedo * mean_ambient(sky, around, surface.bsdf.normal) * reaching;
  [[unroll]] for (uint lobe = 0u; lobe < LOBE_COUNT; ++lobe) {
    if (is_surface_reflection(lobe) && has_lobe(surface.bsdf, lobe))
      sum += lobe_albedo(surface.bsdf, lobe) * reflected_ambient(sky, surface, lobe, around, visibility);
  }
  if (transmits_diffusely(surface.bsdf.layers))
    sum += lobe_albedo(surface.bsdf, LOBE_DIFFUSE_TRANSMISSION) * mean_ambient(sky, around, -surface.bsdf.normal);
  return sum;
}

// The same for the opaque surface of a pixel whose glossy lobes have gathered light of their own.
vec3 gathered_light(SkyFactors sky, Surface surface, ivec2 pixel) {
  vec3 glossy = unpack_light(texelFetch(gathered_lobes, pixel, 0).zw);
  vec3 albedo = lobe_albedo(surface.bsdf, LOBE_DIFFUSE);
  if (transmits_diffusely(surface.bsdf.layers)) albedo += lobe_albedo(surface.bsdf, LOBE_DIFFUSE_TRANSMISSION);
  vec3 sum = albedo * mean_ambient(sky, indirect_light_at(pixel), surface.bsdf.normal);
  [[unroll]] for (uint lobe = 0u; lobe < LOBE_COUNT; ++lobe) {
    if (!is_surface_reflection(lobe) || !has_lobe(surface.bsdf, lobe)) continue;
    // The rest of the lobe is left to reflected rays.
    sum += lobe_albedo(surface.bsdf, lobe) * gathered_share(surface.bsdf, lobe) * glossy;
  }
  return sum;
}

#endif
