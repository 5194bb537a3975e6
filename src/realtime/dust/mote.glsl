// Where a mote is, and how it is drawn. Its path is a function of its number and the time, so nothing is stored.
// Motes are drawn after anti-aliasing, as smooth spots whose sum does not depend on where in a pixel they fall.
#ifndef RUSHLIGHT_REALTIME_DUST_MOTE_GLSL
#define RUSHLIGHT_REALTIME_DUST_MOTE_GLSL

#include "optics/phase.h"
#include "realtime/dust/motes.h"
#include "realtime/fog/media.glsl"
#include "realtime/noise.glsl"
#include "realtime/surfaces/surfaces.glsl"

const vec2 MOTE_RADII = vec2(1.5e-4, 9e-4);
const float SWAY_METRES = 0.07;
const float ANISOTROPY = 0.1;
const float APERTURE = 1.5e-3;  // Its radius. It blurs the motes that pass close by.

struct Mote {
  vec3 position;
  vec3 seen;   // From project().
  float fade;  // 0 if it is out of sight.
  uint seed;
};

Mote find_mote(Dust dust, View view, uint number) {
  uint seed = number;
  vec3 home = random_triple(seed);
  vec3 turns = floor(mix(vec3(15.0), vec3(70.0), random_triple(seed))) * dust.phase + random_triple(seed);
  vec3 sway = sin(2.0 * PI * fract(turns)) * (SWAY_METRES / DUST_BOX);
  vec3 position = (fract(home + dust.drift + sway) - 0.5) * DUST_BOX;

  vec3 seen = project(view, position);
  float distance = length(position);
  float fade = smoothstep(0.1, 0.4, distance) * (1.0 - smoothstep(0.35 * DUST_BOX, 0.5 * DUST_BOX, distance));
  bool is_hidden = number >= dust.count || fade == 0.0 || seen.z < view.near_plane ||
                   any(lessThan(seen.xy, vec2(0.0))) || any(greaterThanEqual(seen.xy, vec2(view.size))) ||
                   depth_at(ivec2(seen.xy)) < 0.9 * seen.z;
  return Mote(position, seen, is_hidden ? 0.0 : fade, seed);
}

// `light` is the lux that it gets, times the phase function.
void draw_mote(WordsOut motes, Fog fog, View view, Mote mote, vec3 light, float exposure) {
  if (light == vec3(0.0)) return;
  vec3 seen = mote.seen;
  light *= transmittance(fog, mote.position, direction_to_eye(view, mote.position), length(mote.position));
  float size = random_triple(mote.seed).x;
  float radius = mix(MOTE_RADII.x, MOTE_RADII.y, size * size * size);
  float pixel_size = pixel_size_at(view, seen.z);
  float reach = min(length(vec2(1.6, (radius + APERTURE) / pixel_size)), 6.0);
  light *= mote.fade * PI * square(radius / pixel_size) * exposure * DUST_STEPS / (PI / 3.0 * reach * reach);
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

#endif
