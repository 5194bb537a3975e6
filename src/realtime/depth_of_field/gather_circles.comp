#version 460
// Depth of field as a gather, in two layers (after Jimenez 2014). A pixel takes the mean over its own circle of all
// that is not in front of it. Over that lies whatever is in front and blurred enough to reach it.
#include "realtime/blur/light_pyramid.glsl"
#include "realtime/noise.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

ARGUMENTS {
  int tile_side;
};

IMAGE texture2D radii;
IMAGE texture2D tiles;
IMAGE texture2D light;
IMAGE texture2D pyramid;
OUTPUT(rgba32f) writeonly image2D blurred;

// Taps lie on Vogel's spiral. Where they are more than a pixel apart, they read a blurred picture.
struct Disc {
  float radius;
  int taps;
  float spacing;
};

Disc disc_of(float radius, float most_taps) {
  const float least_taps = 12.0;
  float area = PI * square(radius), taps = ceil(clamp(area, least_taps, most_taps));
  return Disc(radius, int(taps), sqrt(area / taps));
}

vec2 tap_offset(Disc disc, int tap) {
  return unit_at(2.0 * PI * fract(float(tap) * (GOLDEN_ANGLE / (2.0 * PI)))) * (disc.radius * sqrt((float(tap) + 0.5) / float(disc.taps)));
}

float radius_at(vec2 point) {
  return texelFetch(radii, clamp(ivec2(point), ivec2(0), imageSize(blurred) - 1), 0).x;
}

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, imageSize(blurred)))) return;
  vec2 center = vec2(pixel) + 0.5;
  float own = radius_at(center);
  // A smaller difference is a slope, and no edge.
  float front = own - max(1.0, 0.25 * abs(own));

  // Reading between pixels blurs a little by itself.
  const float read_variance = 0.5;
  vec4 sum = texelFetch(light, pixel, 0);
  float radius = sqrt(max(square(own) - read_variance, square(0.5 * own)));
  if (radius > 0.05) {
    Disc disc = disc_of(radius, 128.0);
    float total = 1e-3;
    sum *= total;
    for (int tap = 0; tap < disc.taps; ++tap) {
      vec2 point = center + tap_offset(disc, tap);
      if (radius_at(point) < front) continue;
      sum += read_blurred(light, pyramid, point, disc.spacing);
      total += 1.0;
    }
    sum /= total;
  }

  float least = own;
  for (int index = 0; index < 9; ++index) {
    ivec2 tile = clamp(pixel / tile_side + ivec2(index % 3, index / 3) - 1, ivec2(0), textureSize(tiles, 0) - 1);
    least = min(least, texelFetch(tiles, tile, 0).x);
  }
  float reach = max(-least, front);
  if (least < front && reach > 0.5) {
    Disc disc = disc_of(reach + 0.5, 256.0);
    vec4 near = vec4(0.0);
    float coverage = 0.0;
    for (int tap = 0; tap < disc.taps; ++tap) {
      vec2 offset = tap_offset(disc, tap);
      float other = radius_at(center + offset);
      float share = saturate((abs(other) - length(offset)) / max(disc.spacing, 1.0) + 0.5);
      if (other >= front || share == 0.0) continue;
      share *= square(disc.spacing) / (PI * max(square(other), square(max(disc.spacing, 1.0))));
      near += share * read_blurred(light, pyramid, center + offset, disc.spacing);
      coverage += share;
    }
    if (coverage > 0.0) sum = mix(sum, near / coverage, min(coverage, 1.0));
  }
  imageStore(blurred, pixel, sum);
}
