#version 460
// Walks along an edge to its next steps, and mixes in the pixel across it by the area that a straight line would cut.
#include "gpu/pass.glsl"
const float SHOULDER = 4.0;
#include "realtime/antialiasing/compress.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

ARGUMENTS {
  FloatsIn exposure;
};

IMAGE texture2D light;
OUTPUT(rgba32f) writeonly image2D smoothed;

const int MOST_STEPS = 16;

vec4 color_at(ivec2 pixel) {
  return compressed(texelFetch(light, clamp(pixel, ivec2(0), imageSize(smoothed) - 1), 0), exposure.at[0]);
}

float lightness_at(ivec2 pixel) {
  vec4 color = color_at(pixel);
  return sqrt(min(SHOULDER * luminance(color.rgb), 1.0)) + 0.5 * color.a;
}

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, imageSize(smoothed)))) return;
  mat3 near;
  [[unroll]] for (int i = 0; i < 9; ++i) near[i % 3][i / 3] = lightness_at(pixel + ivec2(i % 3, i / 3) - 1);
  float own = near[1][1];
  const vec3 weights = vec3(1.0, 2.0, 1.0);
  const vec3 bend = vec3(1.0, -2.0, 1.0);
  bool runs_across = dot(abs(bend * near), weights) >= dot(abs(near * bend), weights);
  vec2 sides = runs_across ? vec2(near[1][0], near[1][2]) : vec2(near[0][1], near[2][1]);
  bool second = abs(sides.y - own) > abs(sides.x - own);
  float contrast = (second ? sides.y : sides.x) - own;
  if (abs(contrast) < 0.04) {
    imageStore(smoothed, pixel, texelFetch(light, pixel, 0));
    return;
  }
  ivec2 along = runs_across ? ivec2(1, 0) : ivec2(0, 1);
  ivec2 over = along.yx * (second ? 1 : -1);

  vec2 distances = vec2(MOST_STEPS);
  vec2 changes = vec2(0.0);
  [[unroll]] for (int end = 0; end < 2; ++end) {
    for (int steps = 1; steps <= MOST_STEPS; ++steps) {
      ivec2 other = pixel + along * (end == 0 ? -steps : steps);
      changes[end] = (0.5 * (lightness_at(other) + lightness_at(other + over)) - own) / contrast - 0.5;
      distances[end] = float(steps) - 0.5;
      if (abs(changes[end]) > 0.25) break;
    }
  }
  // Only where the other side steps into this row does it cover part of this pixel.
  int nearer = distances.x < distances.y || (distances.x == distances.y && changes.x > changes.y) ? 0 : 1;
  float share = changes[nearer] > 0.25
                    ? max(0.5 - distances[nearer] / (distances.x + distances.y), 0.125 / distances[nearer])
                    : 0.0;
  vec4 mixed = expanded(mix(color_at(pixel), color_at(pixel + over), share), exposure.at[0]);
  imageStore(smoothed, pixel, share > 0.0 ? mixed : texelFetch(light, pixel, 0));
}
