#version 460
// Adds a pinhole's picture to the pixels of a lens that look its way.
#include "gpu/pass.glsl"
#include "optics/lens.h"
#include "realtime/lens/records.h"
#include "realtime/view.h"

layout(local_size_x = 8, local_size_y = 8) in;

ARGUMENTS {
  LensModel lens;
  View face;  // In the lens's eye space.
  uint is_of_cube;
};

IMAGE texture2D face_light;
OUTPUT(rgba32f) image2D light;

float share_of_face(vec3 direction) {
  if (is_of_cube == 0u) return float(direction != vec3(0.0));
  float least = LEAST_FACE_RATIO * max_component(abs(direction));
  return max(dot(direction, face.axes[2]) - least, 0.0) / max(sum_of(max(abs(direction) - least, 0.0)), 1e-20);
}

// Catmull and Rom's, held within its four nearest pixels so that lamps have no dark rings.
vec4 read_sharply(vec2 point) {
  vec2 corner = floor(point - 0.5), t = point - 0.5 - corner;
  vec2 weights[4] = vec2[](t * (t * (1.0 - 0.5 * t) - 0.5), 1.0 + t * t * (1.5 * t - 2.5),
                           t * (0.5 + t * (2.0 - 1.5 * t)), t * t * (0.5 * t - 0.5));
  vec4 sum = vec4(0.0), low = vec4(INFINITE_FLOAT), high = vec4(0.0);
  [[unroll]] for (int index = 0; index < 16; ++index) {
    ivec2 tap = ivec2(index % 4, index / 4);
    vec4 value = texelFetch(face_light, clamp(ivec2(corner) + tap - 1, ivec2(0), face.size - 1), 0);
    sum += weights[tap.x].x * weights[tap.y].y * value;
    if (clamp(tap, 1, 2) != tap) continue;
    low = min(low, value);
    high = max(high, value);
  }
  return clamp(sum, low, high);
}

// The mean over a footprint whose sides are so many of the face's pixels. Each tap is itself about one wide.
vec4 read_widely(vec2 point, mat2 sides) {
  const int taps = 3;
  [[unroll]] for (int side = 0; side < 2; ++side) sides[side] *=
      sqrt(max(1.0 - 2.0 / dot(sides[side], sides[side]), 0.0));
  vec4 sum = vec4(0.0);
  [[unroll]] for (int index = 0; index < taps * taps; ++index) {
    vec2 within = (vec2(index % taps, index / taps) + 0.5) / float(taps) - 0.5;
    sum += textureLod(sampler2D(face_light, linear_clamp), (point + sides * within) / vec2(face.size), 0.0);
  }
  return sum / float(taps * taps);
}

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, imageSize(light)))) return;
  // The pixel's centre, and then points a little across and down, in one loop so that the lens is compiled once.
  const float nudge = 0.25;
  vec2 point = vec2(0.0);
  mat2 sides = mat2(1.0);
  float share = 0.0;
  for (int index = 0; index < 3; ++index) {
    vec2 at = vec2(pixel) + 0.5 + nudge * vec2(index == 1, index == 2);
    vec3 direction = direction_at_sensor(lens.distortion, sensor_at_pixel(lens, at));
    if (index == 0) share = share_of_face(direction);
    if (share == 0.0) return;
    vec3 seen = project(face, direction);
    if (index == 0) point = seen.xy;
    if (index == 1 && seen.z > 0.0) sides[0] = (seen.xy - point) / nudge;
    if (index == 2 && seen.z > 0.0) sides[1] = (seen.xy - point) / nudge;
  }
  float wideness = smoothstep(1.2, 1.6, max(length(sides[0]), length(sides[1])));
  vec4 found = wideness < 1.0 ? read_sharply(point) : vec4(0.0);
  if (wideness > 0.0) found = mix(found, read_widely(point, sides), wideness);
  imageStore(light, pixel, imageLoad(light, pixel) + share * found);
}
