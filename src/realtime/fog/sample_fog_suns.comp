#version 460
// Samples the traced suns along each cell's ray, at equal steps of opacity. So unshadowed, one sun's light is exact.
#include "optics/color.h"
#include "realtime/fog/fog_samples.glsl"
#include "realtime/tile_lights/ways.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

ARGUMENTS {
  Fog fog;
  Lights lights;
  ShadowRays list;
  QuadsOut samples;
  View view;
  FogPass pass;
};

const int BISECTIONS = 16;

// A short span in which the ray reaches an optical depth, and where in it.
vec3 find_depth(FogRay ray, float whole_depth, float wanted) {
  vec2 span = vec2(0.0, ray.metres);
  vec2 depths = vec2(0.0, whole_depth);
  for (int turn = 0; turn < (has_fog_volumes || fog.media.header.falloff > 0.0 ? BISECTIONS : 0); ++turn) {
    float middle = 0.5 * (span.x + span.y);
    float depth = optical_depth(fog, ray.origin, ray.direction, middle);
    span = depth > wanted ? vec2(span.x, middle) : vec2(middle, span.y);
    depths = depth > wanted ? vec2(depths.x, depth) : vec2(depth, depths.y);
  }
  return vec3(span, mix(span.x, span.y, remainder_in(wanted, depths.x, max(depths.y - depths.x, 1e-30))));
}

// By the root of its light, so that one that is bright and hidden leaves rays for the others.
float weight_of(uint number) {
  return sqrt(luminance(lights.suns.at[number].source.strength));
}

void main() {
  ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
  ivec2 counts = cell_counts(fog, view);
  if (any(greaterThanEqual(cell, counts))) return;
  ivec2 pixel = pixel_of(fog, view, cell);
  FogRay ray = fog_ray(fog, view, pixel, depth_at(pixel));
  float whole_depth = optical_depth(fog, ray.origin, ray.direction, ray.metres);
  float opacity = -expm1(-whole_depth);
  uint seed = seed_of(view, cell, pass);
  float first = stratified_number(view, cell, pass, seed);
  for (uint number = 0u; number < pass.sun_rays; ++number) {
    float u = (float(number) + first) / float(pass.sun_rays);
    float total = 0.0;
    uint picked = 0u;
    for (uint sun = 0u; sun < lights.suns.count; ++sun) picked = replaces(weight_of(sun), total, u) ? sun : picked;
    LightSource sun = lights.suns.at[picked].source;

    vec3 found = find_depth(ray, whole_depth, -log1p(-u * opacity));
    vec4 share = vec4(0.0);
    for (FogWalk walk = walk_fog(found.xy); next_medium(fog, ray.origin, ray.direction, walk);) {
      share += vec4(scattered_share(fog, walk.medium, -dot(sun.direction, ray.direction)), 1.0) *
               own_optical_depth(fog, walk.medium, ray.origin, ray.direction, walk.span);
    }
    vec3 light = sun.strength * (total / max(weight_of(picked), 1e-30)) * share.rgb / max(share.a, 1e-30) * opacity /
                 float(pass.sun_rays);

    uint index = sample_index(counts, cell, number);
    samples.at[index] = pack_fog_sample(light, NO_ENTRY, found.z / max(ray.metres, 1e-30));
    vec4 way = way_to_sun(sun, vec3(0.0), random_triple(seed).xy);
    bool is_traced = pass.has_shadows != 0u && max_component(light) > 0.0;
    add_shadow_ray(list, index, point_in_air(ray, found.z), way.xyz, is_traced ? way.w : 0.0, sun.unseen_layers);
  }
}
