#version 460
// Looks along the longest streak nearby for what passes over each pixel. A tap counts for the share of the time that it
// covers the pixel, so a thing that moves over a plain background is spread exactly as by a box filter.
#include "realtime/motion_blur/streaks.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

ARGUMENTS {
  int tile_side;
};

IMAGE texture2D streaks;
IMAGE texture2D tiles;
IMAGE texture2D light;
OUTPUT(rgba32f) writeonly image2D blurred;

// A shorter streak stays within its pixel.
const float LEAST_REACH = 0.5;
const int MOST_TAPS = 48;
// Surfaces whose depths differ by less than this are partly taken for one.
const float SOFT_DEPTH_STOPS = 0.02;

Streak streak_at(ivec2 pixel) {
  vec3 stored = texelFetch(streaks, pixel, 0).xyz;
  return Streak(stored.xy, stored.z);
}

// For each pixel of its length, the share of the time that a streak spends at a distance from its middle.
float dwell(Streak streak, float away, float tap_length) {
  float reach = length(streak.reach);
  return reach < LEAST_REACH ? 0.0 : clamp((reach - away) / tap_length + 0.5, 0.0, 1.0) / (2.0 * reach);
}

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(blurred);
  if (any(greaterThanEqual(pixel, size))) return;
  vec2 longest = vec2(0.0);
  [[unroll]] for (int i = 0; i < 9; ++i) {
    ivec2 tile = clamp(pixel / tile_side + ivec2(i % 3, i / 3) - 1, ivec2(0), textureSize(tiles, 0) - 1);
    longest = longer_of(longest, texelFetch(tiles, tile, 0).xy);
  }
  vec4 own_light = texelFetch(light, pixel, 0);
  float reach = length(longest);
  if (reach < LEAST_REACH) {
    imageStore(blurred, pixel, own_light);
    return;
  }

  Streak own = streak_at(pixel);
  vec2 direction = longest / reach;
  // Taps are a pixel apart along the steeper axis, until there would be too many.
  float tap_length = max(1.0 / max(abs(direction.x), abs(direction.y)), 2.0 * reach / float(MOST_TAPS));
  int taps_each_way = int(reach / tap_length + 0.5);
  vec4 sum = vec4(0.0);
  float total = 0.0;
  for (int tap = -taps_each_way; tap <= taps_each_way; ++tap) {
    float along = float(tap) * tap_length;
    ivec2 other = clamp(pixel + ivec2(round(direction * along)), ivec2(0), size - 1);
    Streak streak = streak_at(other);
    // What is in front passes over the pixel. What is behind stands for what the pixel's own surface uncovers.
    float is_in_front = clamp(0.5 + (own.depth_stops - streak.depth_stops) / SOFT_DEPTH_STOPS, 0.0, 1.0);
    float weight =
        tap_length * mix(dwell(own, abs(along), tap_length), dwell(streak, abs(along), tap_length), is_in_front);
    sum += texelFetch(light, other, 0) * weight;
    total += weight;
  }
  imageStore(blurred, pixel, total > 1.0 ? sum / total : sum + own_light * (1.0 - total));
}
