#version 460
// Starts a block's path from one of its lobes or from the guide, and weighs it for each by the balance heuristic.
#include "optics/bsdf_sampling.h"
#include "optics/color.h"
#include "optics/sampler.h"
#include "realtime/environment/sky.glsl"
#include "realtime/indirect/gathered_lobes.glsl"
#include "realtime/indirect/guide.glsl"
#include "realtime/paths/path_lists.glsl"
#include "realtime/surfaces/ray_origin.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

ARGUMENTS {
  WordsIn guides;
  WorkListOut starts;
  View view;
  RayGrid grid;
  uint has_guides;
};

OUTPUT(rgba32ui) writeonly uimage2D aimed_rays;

// Of the paths that no glossy lobe takes. The rest keep finding what the guide has missed.
const float MOST_GUIDED = 0.6;
const float MOST_GLOSSY = 0.9;

// Every aligned square of blocks is then a run of Sobol's sequence, so that a filter's paths are evenly spread (Ahmed
// and Wonka 2020).
uint morton_index(uvec2 place) {
  place = (place | place << 8u) & 0x00ff00ffu;
  place = (place | place << 4u) & 0x0f0f0f0fu;
  place = (place | place << 2u) & 0x33333333u;
  place = (place | place << 1u) & 0x55555555u;
  return place.x | place.y << 1u;
}

void main() {
  ivec2 ray = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(ray, grid.size))) return;
  ivec2 pixel = pixel_of_ray(grid, ray);
  float depth = all(lessThan(pixel, view.size)) ? depth_at(pixel) : NO_SURFACE;
  if (depth == NO_SURFACE) {
    imageStore(aimed_rays, ray, uvec4(0u));
    return;
  }
  Surface surface = surface_at(view, pixel, depth);
  Bsdf bsdf = surface.bsdf;
  vec2 shares =
      vec2(gathered_share(bsdf, LOBE_SPECULAR), gathered_share(bsdf, LOBE_CLEARCOAT)) * float(grid.gathers_gloss);
  vec2 albedos =
      shares * vec2(luminance(lobe_albedo(bsdf, LOBE_SPECULAR)), luminance(lobe_albedo(bsdf, LOBE_CLEARCOAT)));
  bsdf.base.roughness = max(bsdf.base.roughness, MIRROR_ROUGHNESS.x);
  bsdf.layers.clearcoat_roughness = max(bsdf.layers.clearcoat_roughness, MIRROR_ROUGHNESS.x);
  vec2 roughnesses = vec2(bsdf.base.roughness, bsdf.layers.clearcoat_roughness);

  // Noise counts by the root of a lobe's albedo. A very rough lobe is served as well by the diffuse lobe's paths.
  vec2 chances = sqrt(albedos) * (1.0 - smoothstep(0.4, 0.8, roughnesses));
  chances *= MOST_GLOSSY / (chances.x + chances.y + sqrt(luminance(lobe_albedo(bsdf, LOBE_DIFFUSE))) + 1e-6);
  uint first = first_bin(grid, ray / TILE_RAYS);
  float total = has_guides != 0u ? float(guides.at[first + GUIDE_BINS - 1u]) : 0.0;
  float guided = (1.0 - chances.x - chances.y) * min(total / GUIDE_UNIT, MOST_GUIDED);
  float diffuse = 1.0 - chances.x - chances.y - guided;

  Sampler numbers = make_sampler(mix_bits(grid.pass + 1u), morton_index(uvec2(ray)));
  vec2 u = draw_square(numbers);
  vec3 direction;
  if (u.x < guided) {
    direction = sample_guide(guides, first, total, vec2(u.x / guided, u.y));
  } else if (u.x - guided < chances.x + chances.y) {
    bool is_coat = u.x - guided >= chances.x;
    u.x = is_coat ? (u.x - guided - chances.x) / chances.y : (u.x - guided) / chances.x;
    direction = sample_lobe_direction(bsdf, is_coat ? LOBE_CLEARCOAT : LOBE_SPECULAR, min(u, ONE_MINUS_EPSILON));
  } else {
    direction = sample_lobe_direction(bsdf, LOBE_DIFFUSE, vec2(min((1.0 - u.x) / diffuse, ONE_MINUS_EPSILON), u.y));
  }

  float cosine_pdf = max(dot(direction, bsdf.normal), 0.0) / PI;
  LobeValue specular = evaluate_lobe(bsdf, LOBE_SPECULAR, direction), coat = LobeValue(vec3(0.0), 0.0);
  if (shares.y > 0.0) coat = evaluate_lobe(bsdf, LOBE_CLEARCOAT, direction);
  float pdf = diffuse * cosine_pdf + chances.x * specular.pdf + chances.y * coat.pdf +
              (guided > 0.0 ? guided * guide_pdf(guides, first, total, direction) : 0.0);
  vec2 values = shares * vec2(luminance(specular.value), luminance(coat.value)) / max(albedos.x + albedos.y, 1e-9);
  vec2 weights = min(vec2(cosine_pdf, values.x + values.y) / max(pdf, 1e-20), 1e3);
  if (!(weights.x + weights.y > 0.0)) {
    imageStore(aimed_rays, ray, uvec4(0u));
    return;
  }

  uint main_lobe = values.y > values.x ? LOBE_CLEARCOAT : LOBE_SPECULAR;
  float roughness = lobe_roughness(bsdf, main_lobe);
  vec3 middle = dominant_direction(lobe_normal(bsdf, main_lobe), bsdf.to_eye, roughness);
  float top_share = (top_glossy_lobe(bsdf) == LOBE_CLEARCOAT ? values.y : values.x) / max(values.x + values.y, 1e-20);
  imageStore(aimed_rays, ray,
             pack_aimed_ray(AimedRay(direction, weights, roughness, top_share,
                                     mix(middle, direction, smoothstep(0.3, 0.7, roughness)))));
  // As in the path tracer, a ray that its shading normal sends into the surface is mirrored back.
  direction -= surface.face_normal * (2.0 * min(dot(direction, surface.face_normal), 0.0));
  float spread = weights.y > 4.0 * weights.x ? min(4.0 * square(roughness), DIFFUSE_SPREAD) : DIFFUSE_SPREAD;
  uint place = uint(ray.y * grid.size.x + ray.x);
  start_path(starts, PathStart(shadow_ray_origin(view, pixel, surface, direction), direction, spread, PATH_LEAVES_SKY,
                               ABSENT, place, mix_bits(place + mix_bits(grid.pass + 1u))));
}
