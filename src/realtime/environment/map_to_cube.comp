#version 460
// Resamples an equirectangular map as a cube, finely enough to miss no texel of a small sun. It leaves out the light of
// the bright parts (bright_parts.hpp) that a level of the glossy cube lacks.
#include "optics/color.h"
#include "realtime/environment/cube.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

ARGUMENTS {
  WordsIn first_levels_without;  // For each cell.
  ivec2 cells;
  float ceiling;
  uint level;
};

IMAGE texture2D map;
OUTPUT(rgba32f) writeonly image2DArray cube;

vec3 dimmed_texel(ivec2 texel) {
  ivec2 size = textureSize(map, 0);
  texel = ivec2(texel.x < 0 ? size.x - 1 : texel.x < size.x ? texel.x : 0, clamp(texel.y, 0, size.y - 1));
  vec3 light = texelFetch(map, texel, 0).rgb;
  if (luminance(light) <= ceiling) return light;
  ivec2 cell = texel * cells / size;
  return level < first_levels_without.at[cell.y * cells.x + cell.x] ? light : light * (ceiling / luminance(light));
}

// Texels are dimmed before they are mixed, as they were when the parts were summed.
vec3 read_dimmed(vec3 direction) {
  vec2 place = direction_to_equirectangular(direction) * vec2(textureSize(map, 0)) - 0.5;
  ivec2 first = ivec2(floor(place));
  vec2 share = place - vec2(first);
  return mix(mix(dimmed_texel(first), dimmed_texel(first + ivec2(1, 0)), share.x),
             mix(dimmed_texel(first + ivec2(0, 1)), dimmed_texel(first + 1), share.x), share.y);
}

VARIANT(0) bool dims = false;

void main() {
  int side = imageSize(cube).x;
  int steps = clamp(textureSize(map, 0).x / (2 * side), 1, 32);
  vec3 sum = vec3(0.0);
  for (int i = 0; i < steps * steps; ++i) {
    vec2 uv = (vec2(gl_GlobalInvocationID.xy) + (vec2(i % steps, i / steps) + 0.5) / float(steps)) / float(side);
    vec3 direction = point_on_cube(uv, gl_GlobalInvocationID.z);
    sum += dims ? read_dimmed(direction) : read_equirectangular(map, direction);
  }
  imageStore(cube, ivec3(gl_GlobalInvocationID), vec4(sum / float(steps * steps), 1.0));
}
