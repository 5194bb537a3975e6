// What the passes that sample lights share: a pixel's surface, its random numbers, and its shadow ray.
#ifndef RUSHLIGHT_REALTIME_SAMPLED_LIGHT_SAMPLE_POINTS_GLSL
#define RUSHLIGHT_REALTIME_SAMPLED_LIGHT_SAMPLE_POINTS_GLSL

#include "gpu_scene/lights/lights.glsl"
#include "realtime/fog/media.glsl"
#include "realtime/noise.glsl"
#include "realtime/reflections/emitter_highlights.glsl"
#include "realtime/sampled_light/albedos.glsl"
#include "realtime/sampled_light/records.h"
#include "realtime/shadow_rays/shadow_rays.glsl"
#include "realtime/surfaces/ray_origin.glsl"

VARIANT(1) bool has_glowing_triangles = false;
VARIANT(3) bool has_fog = false;

// A surface, and what all lights need of it.
struct LitSurface {
  vec3 position;
  vec3 horizon;  // No light comes from behind this normal.
  Bsdf bsdf;
  vec3 per_glossy_albedo;
  float diffuse_share;  // Of its albedo.
  HighlightSplit highlights;
  uint object_layers;
};

LitSurface lit_surface_at(View view, LightTree tree, SampleRules rules, ivec2 pixel, float depth) {
  Surface surface = surface_at(view, pixel, depth);
  LobeLight albedos = albedos_of(surface.bsdf);
  // Neither kind of light goes without samples, since neighbours of another colour take it up.
  const float least_share = 0.02;
  float diffuse_share =
      clamp(luminance(albedos[0]) / luminance(albedos[0] + albedos[1]), least_share, 1.0 - least_share);
  HighlightSplit highlights = HighlightSplit(0.0, 0.0);
  if (has_glowing_triangles && rules.has_reflections != 0u)
    highlights = split_highlights(tree, surface.position, surface.bsdf);
  return LitSurface(surface.position, surface.is_curved ? surface.bsdf.normal : surface.face_normal, surface.bsdf,
                    1.0 / albedos[1], diffuse_share, highlights, surface.object_layers);
}

// For each lux across the beam from a direction. `glossy_shares` are of the specular lobe and of the clearcoat.
LobeLight point_response(LitSurface surface, vec3 to_light, vec2 glossy_shares) {
  Bsdf bsdf = surface.bsdf;
  float cosine = max(dot(bsdf.normal, to_light), 0.0);
  float diffuse = diffuse_transmittance(bsdf, to_light) * cosine / PI;
  vec3 glossy = evaluate_lobe(bsdf, LOBE_SPECULAR, to_light).value * glossy_shares.x;
  [[unroll]] for (uint lobe = FIRST_EXTRA_LOBE; lobe < LOBE_COUNT; ++lobe) {
    [[branch]] if (is_surface_reflection(lobe) && has_lobe(bsdf, lobe)) glossy +=
        evaluate_lobe(bsdf, lobe, to_light).value * (lobe == LOBE_CLEARCOAT ? glossy_shares.y : 1.0);
  }
  return LobeLight(vec3(diffuse), glossy * surface.per_glossy_albedo);
}

// A pixel's place along a Hilbert curve through its block.
uint hilbert_index(uvec2 place) {
  uint index = 0u;
  [[unroll]] for (uint half_side = BLOCK_SIDE / 2u; half_side > 0u; half_side /= 2u) {
    uvec2 quadrant = uvec2(notEqual(place & half_side, uvec2(0u)));
    index += half_side * half_side * (3u * quadrant.x ^ quadrant.y);
    if (quadrant.y == 0u) place = (quadrant.x == 1u ? BLOCK_SIDE - 1u - place : place).yx;
  }
  return index;
}

// Four numbers that are evenly spread over any patch of pixels, and over a pixel's next frames. Each is an additive
// sequence, in 32-bit fractions, along the curve and through time.
vec4 random_numbers(ivec2 pixel, uint sequence) {
  const uvec4 along_curve = uvec4(2654435769u, 1779033703u, 3242174889u, 2447445414u);
  const uvec4 through_time = uvec4(1779033703u, 2654435769u, 3518319155u, 2882110345u);
  uvec2 block = uvec2(pixel) / BLOCK_SIDE;
  uint seed = block.y << 16u | block.x;
  vec3 start = random_triple(seed);
  uvec4 steps = hilbert_index(uvec2(pixel) % BLOCK_SIDE) * along_curve + sequence * through_time;
  return min(fract(vec4(start, 4096.0 * start.x) + vec4(steps >> 8u) * exp2(-24.0)), ONE_MINUS_EPSILON);
}

// The unit vector towards a point of the disc that softens a light's shadow, and the distance to it; 0 if it casts
// none.
vec4 way_to_disc(LightSource source, vec3 offset, vec3 horizon, vec2 u) {
  vec4 ray = shadow_disc_ray(shadow_disc(source, offset, horizon), sample_disc(u));
  float scale = length(ray.xyz);
  return vec4(ray.xyz / scale, source.casts_shadows != 0u ? min(ray.w * scale, 1e30) : 0.0);
}

// Lists the ray of a sample, along a `way` as above. Returns what the fog leaves of the light.
float send_ray(ShadowRays rays, uint index, Fog fog, View view, SampleRules rules, ivec2 pixel, vec3 position, vec4 way,
               uint unseen_layers) {
  bool has_end = way.w > 0.0 && way.w < 1e30;
  Surface start;
  start.position = position;
  start.face_normal = face_normal_at(pixel);
  start.bsdf.to_eye = direction_to_eye(view, position);
  vec3 origin = shadow_ray_origin(view, pixel, start, way.xyz);
  // It ends where it would have from the surface, and so never behind a light that lies in a wall.
  vec3 direction = has_end ? way.xyz + (position - origin) / way.w : way.xyz;
  add_shadow_ray(rays, index, origin, direction, rules.has_shadows != 0u ? way.w : 0.0, unseen_layers);
  return has_fog && has_end ? transmittance(fog, position, way.xyz, way.w) : 1.0;
}

#endif
