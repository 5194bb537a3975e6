// A pixel's gathered light, as its history and its filter hold it.
#ifndef RUSHLIGHT_REALTIME_INDIRECT_SIGNALS_GLSL
#define RUSHLIGHT_REALTIME_INDIRECT_SIGNALS_GLSL

#include "gpu_scene/packing.h"
#include "optics/color.h"
#include "realtime/packed_light.glsl"

// One path's light for the diffuse and for the glossy lobes.
struct PathSample {
  mat2x3 light;
  vec2 weights;
  bool has_escaped;
};

uvec4 pack_sample(PathSample found) {
  return uvec4(pack_light(found.light[0], to_spare_bits(found.weights.x) & ~1u | uint(found.has_escaped)),
               pack_light(found.light[1], to_spare_bits(found.weights.y)));
}

PathSample unpack_sample(uvec4 words) {
  return PathSample(mat2x3(unpack_light(words.xy), unpack_light(words.zw)),
                    vec2(from_spare_bits(spare_bits(words.xy) & ~1u), from_spare_bits(spare_bits(words.zw))),
                    (spare_bits(words.xy) & 1u) != 0u);
}

// A weighted mean of paths. Means are joined by their weights, so even light comes out exact however it was sampled.
struct Signal {
  vec3 light;
  float weight;     // About the number of its paths.
  float deviation;  // The mean's, over its luminance.
};

// `dither` is from 0 to 1. With 0.5 it rounds to the nearest, which would stop a long mean from moving.
uvec2 pack_signal(Signal signal, float dither) {
  uint halves = packHalf2x16(min(vec2(signal.weight, signal.deviation), 6e4)) + uint(32.0 * dither) * 0x10001u;
  return pack_light(signal.light, halves >> 5u & 1023u | (halves >> 21u & 1023u) << 10u);
}

Signal unpack_signal(uvec2 words) {
  vec2 halves = unpackHalf2x16(words.y >> 7u & 0x7fe0u | words.y >> 1u & 0x7fe00000u);
  return Signal(unpack_light(words), halves.x, halves.y);
}

// Signals as sums.
struct SignalSum {
  vec3 light;
  float weight;
  float variance;
};

const SignalSum NO_SIGNALS = SignalSum(vec3(0.0), 0.0, 0.0);

float deviation_of(Signal signal) {
  return min(signal.deviation * luminance(signal.light), 1e15);
}

void add_signal(inout SignalSum sum, Signal signal, float share) {
  float weight = share * signal.weight;
  sum = SignalSum(sum.light + weight * signal.light, sum.weight + weight,
                  sum.variance + square(weight * deviation_of(signal)));
}

Signal mean_of(SignalSum sum) {
  return Signal(sum.light / max(sum.weight, 1e-20), sum.weight, sqrt(sum.variance) / max(luminance(sum.light), 1e-30));
}

// What the filter needs to know of a pixel, and what it carries along with the diffuse light.
struct Features {
  float depth;
  vec3 mean_normal;  // Of the pixels whose paths are in the mean.
  vec3 lean;         // The light grows by this share as the normal tilts from that. It restores normal maps.
  float sky_share;   // Of the luminance, which came straight from the sky.
  vec3 normal;       // The pixel's own, coarsely.
  float roughness;   // See gathered_roughness().
  uint links;
};

const float MOST_LEAN = 3.0;

uvec4 pack_features(Features features, float dither) {
  uvec3 mean = uvec3(clamp(511.0 * features.mean_normal + 511.0 + dither, 0.0, 1023.0));
  uvec4 lean =
      uvec4(clamp(vec4(127.0 / MOST_LEAN * features.lean + 127.0, 255.0 * features.sky_share) + dither, 0.0, 255.0));
  uvec3 normal = uvec3(63.0 * features.normal + 63.5);
  return uvec4(floatBitsToUint(features.depth), mean.x | mean.y << 10u | mean.z << 20u,
               lean.x | lean.y << 8u | lean.z << 16u | lean.w << 24u,
               normal.x | normal.y << 7u | normal.z << 14u | uint(127.0 * features.roughness + 0.5) << 21u |
                   features.links << 28u);
}

vec3 lean_from_bytes(vec3 shares) {
  return (shares * (255.0 / 127.0) - 1.0) * MOST_LEAN;
}

Features unpack_features(uvec4 words) {
  vec4 lean = unpackUnorm4x8(words.z);
  return Features(uintBitsToFloat(words.x), vec3(uvec3(words.y) >> uvec3(0u, 10u, 20u) & 1023u) / 511.0 - 1.0,
                  lean_from_bytes(lean.xyz), lean.w, vec3(uvec3(words.w) >> uvec3(0u, 7u, 14u) & 127u) / 63.0 - 1.0,
                  float(words.w >> 21u & 127u) / 127.0, words.w >> 28u);
}

// The means among them as sums: the normal by its paths, and the rest by their light.
struct FeatureSum {
  vec3 normal;
  vec4 lean_and_sky;
};

const FeatureSum NO_FEATURES = FeatureSum(vec3(0.0), vec4(0.0));

void add_features(inout FeatureSum sum, Features features, Signal diffuse, float share) {
  float weight = share * diffuse.weight;
  sum.normal += weight * features.mean_normal;
  sum.lean_and_sky += weight * luminance(diffuse.light) * vec4(features.lean, features.sky_share);
}

void take_means(inout Features features, FeatureSum sum, SignalSum diffuse) {
  if (diffuse.weight > 1e-20) features.mean_normal = sum.normal / diffuse.weight;
  vec4 means = sum.lean_and_sky / max(luminance(diffuse.light), 1e-30);
  features.lean = means.xyz;
  features.sky_share = means.w;
}

#endif
