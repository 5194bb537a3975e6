// How much of a neighbour's gathered light a pixel takes: only what differs by no more than its noise (Schied et al.
// 2017), on a surface that faces the same way.
#ifndef RUSHLIGHT_REALTIME_INDIRECT_FILTER_TAPS_GLSL
#define RUSHLIGHT_REALTIME_INDIRECT_FILTER_TAPS_GLSL

#include "realtime/indirect/signals.glsl"
#include "realtime/surfaces/links.glsl"
#include "realtime/surfaces/packed_surface.glsl"
#include "realtime/view.h"

// A neighbour counts half if it differs by the root of this many times the variance of the difference.
const float VARIANCES_TO_HALVE = 10.0;
// It also does if their normals are so far apart, or if it lies off the plane by so much of its distance.
const float NORMALS_TO_HALVE = 0.35, SLOPE_TO_HALVE = 0.15;
// A mean of fewer paths than this knows little of its own noise.
const float FEW_PATHS = 16.0;
// A mean of fewer than these is so noisy that it had better cross a crease.
const float ENOUGH_PATHS = 24.0;
// A pixel that has no paths takes so much of any neighbour, rather than stay black.
const float STARVED_SHARE = 1e-3;

// A pixel as its neighbours need it.
struct Tap {
  vec4 place;    // Its position, and 0; or -1 if it has no surface.
  vec4 diffuse;  // With the weight.
  vec4 glossy;
  vec4 normals;  // The mean normal, and the roughness.
  vec4 moments;  // The luminance and its deviation, of the diffuse and of the glossy light.
  uvec2 words;   // The last two of its features.
};

Tap make_tap(View view, ivec2 pixel, uvec4 signal_words, uvec4 feature_words) {
  Features own = unpack_features(feature_words);
  Signal diffuse = unpack_signal(signal_words.xy), glossy = unpack_signal(signal_words.zw);
  bool is_there = all(lessThan(uvec2(pixel), uvec2(view.size))) && own.depth != NO_SURFACE;
  return Tap(
      is_there ? vec4(position_at(view, vec2(pixel) + 0.5, own.depth), 0.0) : vec4(-1.0),
      vec4(diffuse.light, diffuse.weight), vec4(glossy.light, glossy.weight), vec4(own.mean_normal, own.roughness),
      min(vec4(luminance(diffuse.light), deviation_of(diffuse), luminance(glossy.light), deviation_of(glossy)), 1e15),
      feature_words.zw);
}

Features coarse_features(Tap tap) {
  return unpack_features(uvec4(0u, 0u, tap.words));
}

// The shares below are for the diffuse and for the glossy light.

// What lies between two pixels that are not linked may be a wall. So one that is next to black takes nothing.
vec2 shares_across_a_gap(Tap own, Tap other) {
  const vec2 ratios = vec2(0.05, 0.3);
  vec2 ratio = min(own.moments.xz, other.moments.xz) / (max(own.moments.xz, other.moments.xz) + 1e-30);
  // A thin edge that is bright by one lucky path would sparkle. To take darker light is no leak.
  const vec2 lucky_noise = vec2(0.2, 0.5);
  vec2 is_lucky = smoothstep(lucky_noise.x, lucky_noise.y, own.moments.yw / (own.moments.xz + 1e-30)) *
                  step(other.moments.xz, own.moments.xz);
  // One with no path has no light to go by.
  return max(max(smoothstep(ratios.x, ratios.y, ratio), is_lucky),
             0.1 * vec2(equal(vec2(own.diffuse.w, own.glossy.w), vec2(0.0))));
}

// `paths` is about how many the noisier of the two has.
vec2 shares_by_light(Tap own, Tap other, vec2 paths) {
  vec2 variances = own.moments.yw * own.moments.yw + other.moments.yw * other.moments.yw;
  vec2 doubt = FEW_PATHS * max(own.moments.xz, other.moments.xz);
  paths = min(paths, 1e3);
  vec2 differences = (own.moments.xz - other.moments.xz) * paths;
  return exp2(-differences * differences / (VARIANCES_TO_HALVE * variances * paths * paths + doubt * doubt + 1e-30));
}

// `turn_of_view` is the square of the angle by which their directions to the eye differ.
vec2 shares_by_surface(Tap own, Tap other, vec2 paths, float pixel_size, float turn_of_view) {
  vec3 apart = (other.place.xyz - own.place.xyz) / pixel_size;
  float off_plane = square(0.5 * dot(apart, own.normals.xyz + other.normals.xyz)) /
                    (square(SLOPE_TO_HALVE) * dot(apart, apart) + 0.25);
  vec2 strictness = mix(vec2(0.25), vec2(1.0), min(paths / ENOUGH_PATHS, 1.0));
  vec3 turn = own.normals.xyz - other.normals.xyz;
  vec2 shares = vec2(exp2(-off_plane - strictness.x * dot(turn, turn) / square(NORMALS_TO_HALVE)), 0.0);
  float alpha = own.normals.w * other.normals.w;
  if (alpha > 0.0) {
    // A lobe's light holds only as far as its mirror direction turns by less than its width.
    const float coarseness = 0.03;  // Of the normals.
    turn = coarse_features(own).normal - coarse_features(other).normal;
    float unlike = (dot(turn, turn) + turn_of_view) / square(0.7 * alpha + coarseness) +
                   16.0 * square(own.normals.w - other.normals.w) / alpha;
    shares.y = exp2(-off_plane - strictness.y * unlike);
  }
  return shares + STARVED_SHARE * vec2(lessThan(vec2(own.diffuse.w, own.glossy.w), vec2(0.01)));
}

struct TapSum {
  SignalSum diffuse;
  SignalSum glossy;
  FeatureSum features;  // The lean stays as its bytes have it, since a mean does not mind.
  vec2 shares;
};

const TapSum NO_TAPS = TapSum(NO_SIGNALS, NO_SIGNALS, NO_FEATURES, vec2(0.0));

void add_tap(inout TapSum sum, Tap tap, vec2 shares) {
  vec2 weights = shares * vec2(tap.diffuse.w, tap.glossy.w);
  vec2 deviations = weights * tap.moments.yw;
  sum.diffuse = SignalSum(sum.diffuse.light + weights.x * tap.diffuse.rgb, sum.diffuse.weight + weights.x,
                          sum.diffuse.variance + square(deviations.x));
  sum.glossy = SignalSum(sum.glossy.light + weights.y * tap.glossy.rgb, sum.glossy.weight + weights.y,
                         sum.glossy.variance + square(deviations.y));
  sum.features = FeatureSum(sum.features.normal + weights.x * tap.normals.xyz,
                            sum.features.lean_and_sky + weights.x * tap.moments.x * unpackUnorm4x8(tap.words.x));
  sum.shares += shares;
}

void take_means(inout Features features, TapSum sum) {
  take_means(features, sum.features, sum.diffuse);
  features.lean = lean_from_bytes(features.lean);
}

#endif
