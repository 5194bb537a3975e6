#version 460
// Depth of field as a gather, in two layers (after Jimenez 2014). A pixel takes the mean over its own circle of all
// that is not in front of it. Over that lies whatever is in front and blurred enough to reach it.
#include "realtime/blur/light_pyramid.glsl"
#include "realtime/depth_of_field/far_field.glsl"
#include "realtime/noise.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

ARGUMENTS {
  int tile_side;
};

IMAGE texture2D radii;
IMAGE texture2D tiles;
IMAGE texture2D light;
IMAGE texture2D pyramid;
IMAGE texture2D far_light;
IMAGE texture2D far_pyramid;
IMAGE texture2D far_weights;
IMAGE texture2D weight_pyramid;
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
  return unit_at(2.0 * PI * fract(float(tap) * (GOLDEN_ANGLE / (2.0 * PI)))) *
         (disc.radius * sqrt((float(tap) + 0.5) / float(disc.taps)));
}

float radius_at(vec2 point) {
  return texelFetch(radii, clamp(ivec2(point), ivec2(0), imageSize(blurred) - 1), 0).x;
}

vec4 light_at(ivec2 pixel) {
  return texelFetch(light, clamp(pixel, ivec2(0), imageSize(blurred) - 1), 0);
}

// Puts the anti-aliased edge of a sharp neighbour back over a blurred pixel. How much of the pixel it covers is told
// by where the pixel's light lies between that on its two sides.
vec4 with_sharp_edge(vec4 background, ivec2 pixel, float front) {
  ivec2 toward = ivec2(0);
  float nearest = front;
  [[unroll]] for (int index = 0; index < 4; ++index) {
    ivec2 side = (index < 2 ? ivec2(1, 0) : ivec2(0, 1)) * (index % 2 * 2 - 1);
    float other = radius_at(vec2(pixel + side) + 0.5);
    if (other >= front) continue;
    toward += side;
    nearest = min(nearest, other);
  }
  float sharpness = 1.0 - smoothstep(0.75, SOFT_EDGE_RADIUS, abs(nearest));
  if (nearest >= front || sharpness == 0.0) return background;
  if (toward == ivec2(0)) return mix(background, light_at(pixel), sharpness);
  vec4 inside = light_at(pixel + toward), outside = light_at(pixel - toward);
  vec3 contrast = inside.rgb - outside.rgb;
  float cover = saturate(dot(light_at(pixel).rgb - outside.rgb, contrast) / max(dot(contrast, contrast), 1e-30));
  return mix(background, inside, cover * sharpness);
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
      vec2 offset = tap_offset(disc, tap), point = center + offset;
      float other = radius_at(point);
      if (other < front) continue;
      if (own <= 1.0) {
        sum += read_blurred(light, pyramid, point, disc.spacing);
        total += 1.0;
        continue;
      }
      // What is a little nearer has a smaller and brighter circle. The blurred light of a tap beside it has some of it.
      vec4 around = textureGather(sampler2D(radii, nearest_clamp), point / vec2(imageSize(blurred)));
      around = mix(around, vec4(other), lessThan(around, vec4(front)));
      float reach = clamp(min(min(around.x, around.y), min(around.z, around.w)), 1.0, own);
      float share = saturate((reach - length(offset)) / max(disc.spacing, 1.0) + 0.5) / square(reach / own);
      float weight = read_blurred(far_weights, weight_pyramid, point, disc.spacing).x;
      share /= max(weight, far_weight(0.5 * own, tile_side));
      sum += share * read_blurred(far_light, far_pyramid, point, disc.spacing);
      total += share * weight;
    }
    sum = with_sharp_edge(sum / total, pixel, front);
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
