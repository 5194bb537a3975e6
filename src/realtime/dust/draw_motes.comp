#version 460
// A thread moves, lights and draws one mote. Its path is a function of its number and the time, so nothing is stored.
// Motes are drawn after anti-aliasing, as smooth spots whose sum does not depend on where in a pixel they fall.
#include "optics/phase.h"
#include "realtime/clusters/clusters.glsl"
#include "realtime/dust/motes.h"
#include "realtime/fog/media.glsl"
#include "realtime/noise.glsl"
#include "realtime/shadows/air.glsl"
#include "realtime/surfaces/surfaces.glsl"

layout(local_size_x = 128) in;

ARGUMENTS {
  Fog fog;
  Lights lights;
  Clusters clusters;
  Shadows shadows;
  FloatsIn exposure;
  WordsOut motes;
  View view;
  vec3 drift;
  float phase;
  uint count;
};

const vec2 MOTE_RADII = vec2(1.5e-4, 9e-4);
const float SWAY_METRES = 0.07;
const float ANISOTROPY = 0.1;
const float APERTURE = 1.5e-3;  // Its radius. It blurs the motes that pass close by.

vec3 light_on(vec3 position, ivec2 pixel) {
  vec3 to_eye = direction_to_eye(view, position);
  vec3 sum = vec3(0.0);
  LampWalk walk = walk_lamps(clusters, pixel, position);
  while (next_lamp(clusters, walk)) {
    PlacedLamp lamp = lights.placed.at[walk.lamp];
    float distance = max(length(position - lamp.position), 1e-3);
    vec3 away = (position - lamp.position) / distance;
    vec3 light = lamp.strength * intensity_share(lights, walk.lamp, lamp.kind, away) *
                 distance_falloff(distance * distance, lamp.inverse_range_squared);
    if (light == vec3(0.0)) continue;
    sum += light * henyey_greenstein(dot(away, to_eye), ANISOTROPY) *
           transmittance(fog, lamp.position, away, distance) *
           lamp_shadow_in_air(shadows, walk.lamp, position - lamp.position);
  }
  for (uint index = 0u; index < (walk.first_lamp == 0u ? lights.suns.count : 0u); ++index) {
    Sun sun = lights.suns.at[index];
    sum += sun.source.strength * henyey_greenstein(dot(sun.source.direction, to_eye), ANISOTROPY) *
           sun_shadow_in_air(shadows, view, sun.slot, position);
  }
  return sum * transmittance(fog, position, to_eye, length(position));
}

void main() {
  if (THREAD_INDEX >= count) return;
  uint seed = THREAD_INDEX;
  vec3 home = random_triple(seed);
  vec3 turns = floor(mix(vec3(15.0), vec3(70.0), random_triple(seed))) * phase + random_triple(seed);
  vec3 sway = sin(2.0 * PI * fract(turns)) * (SWAY_METRES / DUST_BOX);
  vec3 position = (fract(home + drift + sway) - 0.5) * DUST_BOX;

  vec3 seen = project(view, position);
  float distance = length(position);
  float fade = smoothstep(0.1, 0.4, distance) * (1.0 - smoothstep(0.35 * DUST_BOX, 0.5 * DUST_BOX, distance));
  if (fade == 0.0 || seen.z < view.near_plane || any(lessThan(seen.xy, vec2(0.0))) ||
      any(greaterThanEqual(seen.xy, vec2(view.size))))
    return;
  if (depth_at(ivec2(seen.xy)) < 0.9 * seen.z) return;
  vec3 light = light_on(position, ivec2(seen.xy));
  if (light == vec3(0.0)) return;

  float size = random_triple(seed).x;
  float radius = mix(MOTE_RADII.x, MOTE_RADII.y, size * size * size);
  float pixel_size = pixel_size_at(view, seen.z);
  float reach = min(length(vec2(1.6, (radius + APERTURE) / pixel_size)), 6.0);
  light *= fade * PI * square(radius / pixel_size) * exposure.at[0] * DUST_STEPS / (PI / 3.0 * reach * reach);
  ivec2 first = max(ivec2(ceil(seen.xy - 0.5 - reach)), 0);
  ivec2 last = min(ivec2(seen.xy - 0.5 + reach), view.size - 1);
  for (int y = first.y; y <= last.y; ++y) {
    for (int x = first.x; x <= last.x; ++x) {
      vec2 offset = (vec2(x, y) + 0.5 - seen.xy) / reach;
      float weight = square(saturate(1.0 - dot(offset, offset)));
      if (weight == 0.0) continue;
      uvec3 steps =
          uvec3(min(light * weight * saturate((depth_at(ivec2(x, y)) - seen.z) / 0.05), 64.0 * DUST_STEPS) + 0.5);
      [[unroll]] for (int channel = 0; channel < 3; ++channel)
          atomicAdd(motes.at[3 * (y * view.size.x + x) + channel], steps[channel]);
    }
  }
}
