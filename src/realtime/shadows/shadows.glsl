// The share of a light that reaches a point: percentage-closer soft shadows (Fernando 2005).
#ifndef RUSHLIGHT_REALTIME_SHADOWS_SHADOWS_GLSL
#define RUSHLIGHT_REALTIME_SHADOWS_SHADOWS_GLSL

#include "realtime/noise.glsl"
#include "realtime/shadows/maps.glsl"

// Sums of penumbras, of their weights, and of the taps that met a blocker.
vec3 weigh_blockers(Receiver receiver, Taps taps, float radius) {
  // A blocker counts for less if its penumbra does not reach this far.
  vec4 penumbras = min(taps.rise * receiver.spread, receiver.search);
  vec4 reach = clamp(penumbras / max(radius, 2.0 / float(receiver.side)), 0.0, 1.0);
  vec4 weights = taps.blocked * reach * reach;
  return vec3(dot(weights, penumbras), dot(weights, vec4(1.0)), dot(taps.blocked, vec4(0.25)));
}

// Returns the radius of the penumbra, and the share of the taps that met a blocker.
vec2 search_blockers(Shadows shadows, Receiver receiver, vec2 noise) {
  float count = min(float(shadows.header.all.most_tap_pairs + 1u), 3.0 + 0.5 * receiver.search * float(receiver.side));
  vec2 direction = unit_at(2.0 * PI * noise.x);
  vec3 sums = weigh_blockers(receiver, read_taps_at(receiver, receiver.uv), 0.0);
  float taken = 1.0;
  for (; taken < count; ++taken) {
    // Denser in the middle, where the narrow penumbras are found.
    float share = min((taken + noise.y) / count, 1.0);
    float radius = receiver.search * share * sqrt(share);
    direction = turned(direction, unit_at(GOLDEN_ANGLE));
    sums += weigh_blockers(receiver, read_taps(shadows, receiver, receiver.stretch * (direction * radius)), radius);
  }
  return vec2(sums.x / max(sums.y, 1e-20), sums.z / taken);
}

float filter_shadow(Shadows shadows, Receiver receiver, vec2 noise) {
  float texel = 2.0 / float(receiver.side);
  float narrowest = sqrt(0.5) * texel;
  float radius = 0.0;
  if (receiver.search > narrowest) {
    vec2 found = search_blockers(shadows, receiver, noise);
    if (found.y == 0.0 || found.y == 1.0) return 1.0 - found.y;
    radius = found.x;
  }
  // A hard edge gets a tent of three texels, which needs no noise. Taps come in opposite pairs.
  bool is_soft = radius > narrowest;
  float pairs = is_soft ? min(ceil(1.0 + 1.5 * radius / texel), float(shadows.header.all.most_tap_pairs)) : 2.0;
  vec2 direction = unit_at(is_soft ? PI * noise.x : 0.25 * PI);
  vec2 turn = is_soft ? unit_at(0.618034 * PI) : vec2(0.0, 1.0);
  vec2 sums = vec2(0.0);
  for (float pair = 0.0; pair < pairs; ++pair) {
    vec2 offset =
        is_soft ? receiver.stretch * direction * (radius * sqrt((pair + noise.y) / pairs)) : direction * narrowest;
    [[unroll]] for (int i = 0; i < 2; ++i) {
      Taps taps = read_taps(shadows, receiver, i == 0 ? offset : -offset);
      sums += vec2(dot(taps.blocked, taps.weights), dot(taps.blind, taps.weights));
    }
    direction = turned(direction, turn);
  }
  // Blind taps would leak slanting light under a thin wall. In a wide penumbra, leaving them out would shift the edge.
  float left_out = sums.y * saturate(1.25 * receiver.slant) * saturate(2.0 - radius / narrowest);
  return saturate(1.0 - sums.x / max(2.0 * pairs - left_out, 1e-3));
}

// Where frames are averaged, one random tap a frame gives tints their penumbra.
vec3 filter_tint(Shadows shadows, Receiver receiver, vec2 noise) {
  if (shadows.header.all.has_tints == 0u) return vec3(1.0);
  vec2 offset = vec2(0.0);
  if (shadows.header.all.is_temporal != 0u && receiver.search * float(receiver.side) > 4.0) {
    vec2 in_disc = receiver.stretch * unit_at(2.0 * PI * noise.x) * sqrt(noise.y);
    float rise =
        max(tint_rise(shadows, receiver, offset), tint_rise(shadows, receiver, in_disc * (0.4 * receiver.search)));
    if (rise <= 0.0) return vec3(1.0);
    offset = in_disc * min(rise * receiver.spread, receiver.search);
  }
  return read_tint(shadows, receiver, offset);
}

vec3 light_passing(Shadows shadows, Receiver receiver, vec2 noise) {
  if (receiver.corner == ABSENT) return vec3(1.0);
  float share = filter_shadow(shadows, receiver, noise);
  return share > 1e-6 ? share * filter_tint(shadows, receiver, noise) : vec3(0.0);
}

vec3 lamp_shadow(Shadows shadows, uint index, vec3 lamp_position, vec3 position, vec3 normal, bool is_curved,
                 vec2 noise) {
  if (!has_maps(shadows, index)) return vec3(1.0);
  Receiver receiver = lamp_receiver(shadows, index, lamp_position, position, normal, is_curved);
  return light_passing(shadows, receiver, noise);
}

vec3 sun_shadow(Shadows shadows, View view, uint index, vec3 position, vec3 normal, bool is_curved, vec2 noise) {
  if (!has_cascades(shadows, index)) return vec3(1.0);
  float share = find_cascade(shadows, view, position, index);
  if (share == 0.0 && shadows.cascades.at[index].is_last != 0u) return vec3(1.0);
  vec3 light = vec3(0.0);
  for (float left = 1.0;; ++index) {
    light += share * light_passing(shadows, sun_receiver(shadows, index, position, normal, is_curved), noise);
    left -= share;
    if (left <= 0.0 || shadows.cascades.at[index].is_last != 0u) return light + max(left, 0.0);
    share = left;
  }
}

#endif
