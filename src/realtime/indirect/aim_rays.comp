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

// Whether `u` falls in the next `part` of its range. If so it is made uniform again, and else the part is taken off it.
bool takes_part(float part, inout float u) {
  bool is_taken = u < part;
  u = is_taken ? min(u / part, ONE_MINUS_EPSILON) : u - part;
  return is_taken;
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
  // Of the specular lobe, the clearcoat and the sheen.
  vec3 shares =
      vec3(gathered_share(bsdf, LOBE_SPECULAR), gathered_share(bsdf, LOBE_CLEARCOAT), float(has_sheen(bsdf.layers))) *
      float(grid.gathers_gloss);
  vec3 albedos =
      shares * vec3(luminance(lobe_albedo(bsdf, LOBE_SPECULAR)), luminance(lobe_albedo(bsdf, LOBE_CLEARCOAT)),
                    has_sheen(bsdf.layers) ? luminance(sheen_albedo(bsdf)) : 0.0);
  float matte = luminance(lobe_albedo(bsdf, LOBE_DIFFUSE));
  float behind = 0.0;  // The share of the diffuse light that is transmitted.
  if (transmits_diffusely(bsdf.layers)) {
    float transmitted = luminance(lobe_albedo(bsdf, LOBE_DIFFUSE_TRANSMISSION));
    matte += transmitted;
    behind = transmitted / max(matte, 1e-9);
  }
  bsdf.base.roughness = max(bsdf.base.roughness, MIRROR_ROUGHNESS.x);
  bsdf.layers.clearcoat_roughness = max(bsdf.layers.clearcoat_roughness, MIRROR_ROUGHNESS.x);
  vec2 roughnesses = vec2(bsdf.base.roughness, bsdf.layers.clearcoat_roughness);

  // Noise counts by the root of a lobe's albedo. A very rough lobe is served as well by the diffuse lobe's paths.
  vec3 chances = sqrt(albedos) * vec3(1.0 - smoothstep(0.4, 0.8, roughnesses), 1.0);
  chances *= MOST_GLOSSY / (sum_of(chances) + sqrt(matte) + 1e-6);
  uint first = first_bin(grid, ray / TILE_RAYS);
  float total = has_guides != 0u ? float(guides.at[first + GUIDE_BINS - 1u]) : 0.0;
  float guided = (1.0 - sum_of(chances)) * min(total / GUIDE_UNIT, MOST_GUIDED);
  float diffuse = 1.0 - sum_of(chances) - guided;

  Sampler numbers = make_sampler(mix_bits(grid.pass + 1u), morton_index(uvec2(ray)));
  vec2 u = draw_square(numbers);
  vec3 direction;
  if (takes_part(guided, u.x)) {
    direction = sample_guide(guides, first, total, u);
  } else {
    uint lobe = takes_part(chances.x, u.x)                              ? LOBE_SPECULAR
                : takes_part(chances.y, u.x)                            ? LOBE_CLEARCOAT
                : WITH_RARE_LAYERS && takes_part(chances.z, u.x)        ? LOBE_SHEEN
                : WITH_RARE_LAYERS && takes_part(diffuse * behind, u.x) ? LOBE_DIFFUSE_TRANSMISSION
                                                                        : LOBE_DIFFUSE;
    if (lobe == LOBE_DIFFUSE) u.x = min(u.x / (diffuse * (1.0 - behind) + 1e-20), ONE_MINUS_EPSILON);
    direction = sample_lobe_direction(bsdf, lobe, u);
  }

  float cosine = dot(direction, bsdf.normal);
  float cosine_pdf = max(cosine * (1.0 - behind), -cosine * behind) / PI;
  LobeValue specular = evaluate_lobe(bsdf, LOBE_SPECULAR, direction), coat = LobeValue(vec3(0.0), 0.0), sheen = coat;
  if (shares.y > 0.0) coat = evaluate_lobe(bsdf, LOBE_CLEARCOAT, direction);
  if (has_sheen(bsdf.layers)) sheen = evaluate_lobe(bsdf, LOBE_SHEEN, direction);
  float pdf = diffuse * cosine_pdf + dot(chances, vec3(specular.pdf, coat.pdf, sheen.pdf)) +
              (guided > 0.0 ? guided * guide_pdf(guides, first, total, direction) : 0.0);
  vec3 values = shares * vec3(luminance(specular.value), luminance(coat.value), luminance(sheen.value)) /
                max(sum_of(albedos), 1e-9);
  vec2 weights = min(vec2(cosine_pdf, sum_of(values)) / max(pdf, 1e-20), 1e3);
  if (!(weights.x + weights.y > 0.0)) {
    imageStore(aimed_rays, ray, uvec4(0u));
    return;
  }

  uint main_lobe = values.y > values.x ? LOBE_CLEARCOAT : LOBE_SPECULAR;
  float roughness = sharpest_roughness(bsdf, main_lobe);
  vec3 middle = dominant_direction(lobe_normal(bsdf, main_lobe), bsdf.to_eye, roughness);
  // The sky's filtered pictures are of round lobes. Any other takes its shape from its paths.
  if (is_anisotropic(bsdf, main_lobe)) middle = direction;
  if (has_sheen(bsdf.layers) && values.z > max(values.x, values.y)) {
    middle = direction;
    roughness = SKY_ROUGHNESS;
  }
  float top_share = (top_glossy_lobe(bsdf) == LOBE_CLEARCOAT ? values.y : values.x) / max(sum_of(values), 1e-20);
  imageStore(aimed_rays, ray,
             pack_aimed_ray(AimedRay(direction, weights, roughness, top_share,
                                     mix(middle, direction, smoothstep(0.3, 0.7, roughness)))));
  // As in the path tracer, a ray that its shading normal sends to the wrong side of the surface is mirrored back.
  bool crosses = behind > 0.0 && cosine < 0.0;
  vec3 side = crosses ? -surface.face_normal : surface.face_normal;
  direction -= side * (2.0 * min(dot(direction, side), 0.0));
  vec3 origin = crosses ? far_side_origin(pixel, surface) : shadow_ray_origin(view, pixel, surface, direction);
  float spread = weights.y > 4.0 * weights.x ? min(4.0 * square(roughness), DIFFUSE_SPREAD) : DIFFUSE_SPREAD;
  uint place = uint(ray.y * grid.size.x + ray.x);
  start_path(starts, PathStart(origin, direction, spread, PATH_LEAVES_SKY, ABSENT, place,
                               mix_bits(place + mix_bits(grid.pass + 1u))));
}
