#version 460
// Single scattering along each ray, light by light. A lamp is sampled only within its range and cone, at equal angles
// from it (Kulla and Fajardo 2012), so a beam's edge is exact and nothing is kept from earlier frames.
#include "optics/color.h"
#include "optics/phase.h"
#include "realtime/clusters/clusters.glsl"
#include "realtime/fog/cells.glsl"
#include "realtime/fog/equiangular.glsl"
#include "realtime/shading/ambient.glsl"
#include "realtime/shadows/air.glsl"
#include "realtime/surfaces/surfaces.glsl"

// Rays that pass hundreds of lamps would keep the whole GPU waiting, so the layers of a group share each ray's lamps.
layout(local_size_x = 8, local_size_y = 4, local_size_z = 4) in;

ARGUMENTS {
  Fog fog;
  Lights lights;
  Clusters clusters;
  Shadows shadows;
  View view;
  SkyFactors sky;
  float most_samples;
};

IMAGE texture2D air_light;  // One texel without a radiance cache.
OUTPUT(rgba32f) image2D inscattered_light;
OUTPUT(rgba32f) image2D inscattering_moments;

vec3 total = vec3(0.0);
vec2 moments = vec2(0.0);

float volume_samples;

// Each sample looks at every volume before it, so a ray through many has fewer in each.
float samples_for_each_volume(FogRay ray) {
  const float few_volumes = 4.0;
  float volumes = -1.0;
  for (FogWalk walk = walk_fog(vec2(0.0, ray.metres)); next_medium(fog, ray.origin, ray.direction, walk);) ++volumes;
  return volumes > few_volumes ? ceil(most_samples * few_volumes / volumes) : most_samples;
}

float samples_in(uint medium) {
  return medium == 0u ? most_samples : volume_samples;
}

void add(vec3 light, float t) {
  total += light;
  moments += luminance(light) * vec2(t, t * t);
}

void scatter_lamp(FogRay ray, uint medium, vec2 span, uint slot, float noise) {
  PlacedLamp lamp = lights.placed.at[slot];
  span = span_in_reach(lights, slot, lamp, ray.origin, ray.direction, span);
  if (span.x >= span.y) return;

  vec3 start = ray.origin - lamp.position;
  float size = has_area(lamp.kind) ? bounding_radius(lights.lamps.at[slot].source) : 0.0;
  Passing passing = passing_of(start, ray.direction, 0.5 * size);
  passing.gap = max(passing.gap, pixel_size_at(view, abs(passing.nearest)) + 1e-4 * span.y);
  float sweep = swept_angle(passing, span);
  // A lamp that is small in the picture has small shafts.
  float count = ceil(0.75 * samples_in(medium) * range_of(lamp) / (range_of(lamp) + length(start)));
  vec3 strength = lamp.strength * fog.media.at[medium].albedo * (sweep / (passing.gap * count));
  for (float index = 0.0; index < count; ++index) {
    float t = turn_along(passing, span, sweep * (index + noise) / count);
    vec3 position = ray.origin + ray.direction * t;
    float distance = max(length(position - lamp.position), 1e-9);
    vec3 away = (position - lamp.position) / distance;
    vec3 light = strength * intensity_share(lights, slot, lamp.kind, away) *
                 range_window(distance * distance, lamp.inverse_range_squared);
    light *= density_at(fog, medium, position) *
             henyey_greenstein(-dot(away, ray.direction), fog.media.at[medium].anisotropy) *
             transmittance(fog, ray.origin, ray.direction, t) * transmittance(fog, lamp.position, away, distance);
    if (light != vec3(0.0)) add(light * lamp_shadow_in_air(shadows, slot, position - lamp.position), t);
  }
}

// The samples only say where the light is; how much the medium scatters in all has a closed form.
void scatter_distant_light(FogRay ray, uint medium, vec2 span, vec3 ambient, float noise) {
  float depth = own_optical_depth(fog, medium, ray.origin, ray.direction, span);
  if (depth < 1e-9 || (ambient == vec3(0.0) && lights.suns.count == 0u)) return;
  float metres = (span.y - span.x) * min(6.0 / depth, 1.0);
  vec3 sum = vec3(0.0);
  vec3 sums = vec3(0.0);
  float count = samples_in(medium);
  for (float index = 0.0; index < count; ++index) {
    float share = (index + noise) / count;
    float t = span.x + metres * share * share;
    vec3 position = ray.origin + ray.direction * t;
    vec3 light = ambient;
    for (uint number = 0u; number < lights.suns.count; ++number) {
      Sun sun = lights.suns.at[number];
      light += sun.source.strength *
               henyey_greenstein(dot(-sun.source.direction, ray.direction), fog.media.at[medium].anisotropy) *
               sun_shadow_in_air(shadows, view, sun.slot, position);
    }
    float weight = share * density_at(fog, medium, position);
    float seen = weight * transmittance(fog, ray.origin, ray.direction, t);
    sum += light * seen;
    sums += vec3(luminance(light) * seen * vec2(t, t * t),
                 weight * exp(-own_optical_depth(fog, medium, ray.origin, ray.direction, vec2(span.x, t))));
  }
  vec3 scale = fog.media.at[medium].albedo * (depth < 1e-3 ? depth : 1.0 - exp(-depth)) / max(sums.z, 1e-30);
  total += sum * scale;
  moments += sums.xy * luminance(scale);
}

// Where the cache has none, the light of the surface behind, with the sky leaning as the phase function does.
vec3 ambient_in_air(ivec2 pixel, vec3 direction, float anisotropy) {
  vec4 cached = texelFetch(air_light, min(pixel / fog.media.header.cell, textureSize(air_light, 0) - 1), 0);
  if (cached.a > 0.0) return cached.rgb;
  vec4 around = indirect_light_at(pixel);
  return around.rgb +
         around.a * mix(diffuse_sky(sky, -direction), diffuse_sky(sky, direction), saturate(0.5 + 0.75 * anisotropy));
}

shared vec3 totals[gl_WorkGroupSize.z][32];
shared vec2 all_moments[gl_WorkGroupSize.z][32];

void main() {
  ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
  uint layer = gl_LocalInvocationID.z;
  ivec2 pixel = pixel_of(fog, view, cell);
  FogRay ray = fog_ray(fog, view, pixel, depth_at(pixel));
  float noise = noise_at(view, cell).x;
  bool is_first_batch = clusters.pool.at[POOL_FIRST_LAMP] == 0u;
  volume_samples = samples_for_each_volume(ray);
  for (FogWalk crossed = walk_fog(vec2(0.0, ray.metres)); next_medium(fog, ray.origin, ray.direction, crossed);) {
    uint medium = crossed.medium;
    vec2 span = crossed.span;
    if (span.x >= span.y || fog.media.at[medium].density == 0.0) continue;
    for (LampWalk walk = walk_tile(clusters, pixel); next_in_tile(clusters, walk, layer, gl_WorkGroupSize.z);) {
      scatter_lamp(ray, medium, span, walk.lamp, fract(noise + 0.618034 * float(walk.lamp % 64u)));
    }
    if (!is_first_batch || layer + 1u != gl_WorkGroupSize.z) continue;
    scatter_distant_light(ray, medium, span, ambient_in_air(pixel, ray.direction, fog.media.at[medium].anisotropy),
                          noise);
  }
  uint own = gl_LocalInvocationIndex % 32u;
  totals[layer][own] = total;
  all_moments[layer][own] = moments;
  barrier();
  if (layer > 0u || any(greaterThanEqual(cell, imageSize(inscattered_light)))) return;
  for (uint other = 1u; other < gl_WorkGroupSize.z; ++other) {
    total += totals[other][own];
    moments += all_moments[other][own];
  }
  if (!is_first_batch) {
    vec3 earlier = imageLoad(inscattered_light, cell).rgb;
    total += earlier;
    moments += imageLoad(inscattering_moments, cell).xy * luminance(earlier);
  }
  total = finite_light(total);
  imageStore(inscattered_light, cell, vec4(total, 1.0));
  imageStore(inscattering_moments, cell,
             vec4(luminance(total) > 1e-30 ? min(moments / luminance(total), 1e20) : vec2(0.0), ray.metres, 0.0));
}
