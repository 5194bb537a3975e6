// What a path makes of a surface that it meets.
#ifndef RUSHLIGHT_REALTIME_PATHS_PATH_SURFACE_GLSL
#define RUSHLIGHT_REALTIME_PATHS_PATH_SURFACE_GLSL

#include "optics/bsdf_sampling.h"
#include "optics/color.h"
#include "realtime/environment/sky.glsl"
#include "realtime/paths/ray_surface.glsl"
#include "realtime/radiance_cache/cells.glsl"

// Slanting light on stone bounces mostly by its sheen. Anything sharper than this would be noise.
const float MIN_BOUNCE_ROUGHNESS = 0.45;
// A metal that is smoother than this sends light too much one way for the cache to stand in for its ray.
const float ROUGHEST_MIRROR = 0.2;

// Normal maps are left out: a path's footprint mostly hides them.
Bsdf bsdf_of(RaySurface met, vec3 normal, vec3 to_eye) {
  LayerNormals normals;
  [[unroll]] for (uint layer = 0u; layer < NORMAL_COUNT; ++layer) normals.of[layer] = normal;
  return make_bsdf(reflectance_of(met.sampled.factors), extra_layers_of(met.sampled.factors, normals, to_eye),
                   face_the_eye(normal, to_eye), to_eye);
}

bool is_mirror(MaterialFactors factors) {
  return factors.metallic > 0.5 && factors.roughness < ROUGHEST_MIRROR;
}

// For a path that has not gone through, the metal is a greater part of what is left.
void leave_out_glass(inout MaterialFactors factors) {
  factors.metallic = min(factors.metallic / max(1.0 - factors.transmission * (1.0 - factors.metallic), 1e-6), 1.0);
}

bool has_rough_lobe(Bsdf bsdf) {
  return bsdf.base.metallic < 1.0 || !is_smooth(bsdf, LOBE_SPECULAR) || has_extra_layers(bsdf.layers);
}

// The share of even light that it reflects.
vec3 reflected_albedo(Bsdf bsdf) {
  vec3 sum = vec3(0.0);
  [[unroll]] for (uint lobe = 0u; lobe < LOBE_COUNT; ++lobe) {
    if (lobe != LOBE_TRANSMISSION && has_lobe(bsdf, lobe)) sum += lobe_albedo(bsdf, lobe);
  }
  return sum;
}

// What it reflects of each lux on it from a direction. A smooth lobe is left out, since its own ray finds emitters.
vec3 rough_response(Bsdf bsdf, vec3 to_light, float least_roughness) {
  Bsdf roughened = bsdf;
  roughened.base.roughness = max(bsdf.base.roughness, least_roughness);
  roughened.layers.clearcoat_roughness = max(bsdf.layers.clearcoat_roughness, least_roughness);
  vec3 sum = vec3(0.0);
  [[unroll]] for (uint lobe = 0u; lobe < LOBE_COUNT; ++lobe) {
    if (lobe != LOBE_TRANSMISSION && has_lobe(bsdf, lobe) && !is_smooth(bsdf, lobe))
      sum += evaluate_lobe(roughened, lobe, to_light).value;
  }
  return sum / max(dot(bsdf.normal, to_light), 1e-3);
}

// What it reflects of a cell's light. As far as the direct part has one direction, it is taken for a beam.
vec3 reflected_cell_light(QuadsIn cells, uint slot, Bsdf bsdf, vec3 albedo) {
  vec3 direct = read_cell(cells, slot, CELL_DIRECT).rgb;
  vec3 towards = read_cell(cells, slot, CELL_TOWARDS).xyz / max(luminance(direct), 1e-30);
  vec3 to_light = normalize_or(towards, bsdf.normal);
  float focus = saturate(dot(towards, towards)) * smoothstep(0.0, 0.1, dot(to_light, bsdf.normal));
  vec3 response = focus > 0.0 ? mix(albedo, PI * rough_response(bsdf, to_light, MIN_BOUNCE_ROUGHNESS), focus) : albedo;
  return albedo * read_cell(cells, slot, CELL_BOUNCED).rgb + response * direct;
}

#endif
