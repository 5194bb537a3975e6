// The light that a surface reflects, without its albedo, and with what it diffuses apart from its highlights.
#ifndef RUSHLIGHT_REALTIME_SAMPLED_LIGHT_LOBE_LIGHT_GLSL
#define RUSHLIGHT_REALTIME_SAMPLED_LIGHT_LOBE_LIGHT_GLSL

#include "gpu/pass.glsl"
#include "optics/color.h"

// Its columns are the diffuse light and the glossy.
#define LobeLight mat2x3

// Brighter light is cut to this, so that sums of its squares stay finite.
const float MOST_LOBE_LIGHT = 1e16;
const float MOST_HALF = 6e4;

vec2 luminances(LobeLight light) {
  return vec2(luminance(light[0]), luminance(light[1]));
}

LobeLight tinted(LobeLight light, vec3 tint) {
  return LobeLight(light[0] * tint, light[1] * tint);
}

// It is 0 where the divisor is.
LobeLight quotient(LobeLight light, LobeLight divisor) {
  return LobeLight(light[0] / max(divisor[0], 1e-30), light[1] / max(divisor[1], 1e-30));
}

uvec3 pack_halves(LobeLight light) {
  light = LobeLight(clamp(light[0], -MOST_HALF, MOST_HALF), clamp(light[1], -MOST_HALF, MOST_HALF));
  return uvec3(packHalf2x16(vec2(light[0].r, light[1].r)), packHalf2x16(vec2(light[0].g, light[1].g)),
               packHalf2x16(vec2(light[0].b, light[1].b)));
}

LobeLight unpack_halves(uvec3 words) {
  return transpose(mat3x2(unpackHalf2x16(words.r), unpackHalf2x16(words.g), unpackHalf2x16(words.b)));
}

// An estimate, which may be negative.
struct NoisyLight {
  LobeLight light;
  float deviation;
  uint links;  // A byte: see links.glsl.
};

// As halves with a common exponent.
uvec4 pack_noisy_light(NoisyLight noisy) {
  float largest = max(max_component(max(abs(noisy.light[0]), abs(noisy.light[1]))), noisy.deviation);
  uint exponent = clamp(floatBitsToUint(largest) >> 23u, 27u, 227u) - 13u;
  float scale = uintBitsToFloat(254u - exponent << 23u);
  return uvec4(pack_halves(noisy.light * scale),
               packHalf2x16(vec2(noisy.deviation * scale, 0.0)) | noisy.links << 16u | exponent << 24u);
}

NoisyLight unpack_noisy_light(uvec4 words) {
  float scale = uintBitsToFloat(words.w >> 24u << 23u);
  return NoisyLight(unpack_halves(words.xyz) * scale, unpackHalf2x16(words.w).x * scale, words.w >> 16u & 255u);
}

// The light that a pixel is expected to have: exact but for shadows, and for groups of lights. Light that is carried to
// another pixel or frame changes as this does, and so keeps the detail of normals, highlights and cookies.
struct Guide {
  LobeLight stops;      // Its logarithm.
  float trust;          // From 0 to 1: how well it describes the light that was found.
  float diffuse_share;  // Of the albedo.
  float frames;         // How many the pixel's light is the mean of.
  float unrest;         // See Relighting.
};

const float MOST_GUIDE_STOPS = 64.0;
const float MOST_GUIDE_FRAMES = 31.875;

LobeLight stops_of(LobeLight light) {
  return LobeLight(log2(max(light[0], exp2(-MOST_GUIDE_STOPS))), log2(max(light[1], exp2(-MOST_GUIDE_STOPS))));
}

uvec4 pack_guide(Guide guide) {
  mat3x2 channels = transpose(guide.stops) / MOST_GUIDE_STOPS;
  return uvec4(packSnorm2x16(channels[0]), packSnorm2x16(channels[1]), packSnorm2x16(channels[2]),
               packUnorm4x8(vec4(guide.trust, guide.diffuse_share, guide.frames / MOST_GUIDE_FRAMES, guide.unrest)));
}

Guide unpack_guide(uvec4 words) {
  vec4 rest = unpackUnorm4x8(words.w);
  return Guide(transpose(mat3x2(unpackSnorm2x16(words.x), unpackSnorm2x16(words.y), unpackSnorm2x16(words.z))) *
                   MOST_GUIDE_STOPS,
               rest.x, rest.y, rest.z * MOST_GUIDE_FRAMES, rest.w);
}

vec3 color_of(LobeLight light, float diffuse_share) {
  return mix(light[1], light[0], diffuse_share);
}

// One number for how bright it looks.
float brightness_of(LobeLight light, float diffuse_share) {
  return dot(luminances(light), vec2(diffuse_share, 1.0 - diffuse_share));
}

// A light that is carried to where much more is expected brings that much more noise. It rises by at most this.
const float MOST_CARRIED_STOPS = 6.0;

LobeLight stops_carried(Guide from, Guide to) {
  LobeLight stops = (to.stops - from.stops) * min(from.trust, to.trust);
  return LobeLight(clamp(stops[0], -MOST_CARRIED_STOPS, MOST_CARRIED_STOPS), min(stops[1], MOST_CARRIED_STOPS));
}

LobeLight carried(LobeLight light, Guide from, Guide to) {
  LobeLight stops = stops_carried(from, to);
  return LobeLight(light[0] * exp2(stops[0]), light[1] * exp2(stops[1]));
}

#endif
