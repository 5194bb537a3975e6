#version 460
// Adds a round of a still to its picture. Each sample stands for a square as wide as the samples of all rounds are
// apart, and counts in a pixel by how much of that square lies there.
#include "gpu/pass.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

ARGUMENTS {
  vec2 jitter;
  float spacing;  // In drawn pixels, as the jitter is.
  uint has_past;
};

IMAGE texture2D light;
IMAGE texture2D past_light;
IMAGE texture2D past_weights;
OUTPUT(rgba32f) writeonly image2D mean;
OUTPUT(r16f) writeonly image2D weights;

// The enlarged frame counts for this much, in case no sample comes near.
const float LEAST_WEIGHT = 1.0 / 1024.0;

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), drawn = textureSize(light, 0);
  if (any(greaterThanEqual(pixel, imageSize(mean)))) return;
  vec2 width = vec2(drawn) / vec2(imageSize(mean));
  vec2 place = (vec2(pixel) + 0.5) * width + jitter - 0.5;
  vec4 sum = vec4(0.0);
  float total = 0.0;
  [[unroll]] for (int i = 0; i < 4; ++i) {
    ivec2 tap = ivec2(floor(place)) + ivec2(i & 1, i >> 1);
    vec2 apart = abs(vec2(tap) - place);
    vec2 overlap = clamp(0.5 * (width + spacing) - apart, vec2(0.0), min(width, spacing)) / spacing;
    float weight = overlap.x * overlap.y + LEAST_WEIGHT * (1.0 - apart.x) * (1.0 - apart.y);
    sum += weight * texelFetch(light, clamp(tap, ivec2(0), drawn - 1), 0);
    total += weight;
  }
  vec4 result = sum / total;
  if (has_past != 0u) {
    vec4 before = texelFetch(past_light, pixel, 0);
    float added = total;
    total += texelFetch(past_weights, pixel, 0).x;
    result = before + (result - before) * (added / total);
  }
  imageStore(mean, pixel, result);
  imageStore(weights, pixel, vec4(total));
}
