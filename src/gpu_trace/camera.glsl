// From the samples of a wave to their pixels, and from pixels to rays.
#ifndef RUSHLIGHT_GPU_TRACE_CAMERA_GLSL
#define RUSHLIGHT_GPU_TRACE_CAMERA_GLSL

#include "gpu_trace/arguments.glsl"
#include "optics/sampler.h"

Ray camera_ray(vec2 pixel) {
  CameraSetup camera = setup.camera;
  float y = (pixel.y - camera.center.y) / camera.focal.y;
  vec3 across = camera.axes[0] * ((pixel.x - camera.center.x - camera.skew * y) / camera.focal.x) + camera.axes[1] * y;
  bool is_parallel = camera.is_orthographic != 0u;
  return Ray(is_parallel ? camera.origin + across : camera.origin,
             is_parallel ? camera.axes[2] : camera.axes[2] + across, camera.reach, camera.start, ABSENT);
}

bool is_in_picture(ivec2 pixel) {
  return all(lessThan(pixel, setup.camera.size));
}

// In an image's rows.
uint place_of(ivec2 pixel) {
  return uint(pixel.y) * uint(setup.camera.size.x) + uint(pixel.x);
}

uint tile_of(ivec2 pixel) {
  return uint(pixel.y) / TILE_SIDE * divide_up(uint(setup.camera.size.x), TILE_SIDE) + uint(pixel.x) / TILE_SIDE;
}

struct PixelSample {
  ivec2 pixel;
  uint seed;
  uint index;
  bool is_wanted;
};

// `counts` has the samples that each tile of the wave has already.
PixelSample sample_of(Wave wave, WordsIn counts, uint number) {
  uint tile = min(number / TILE_AREA / wave.samples, wave.tile_count - 1u);
  uint index = counts.at[tile] + number / TILE_AREA % wave.samples;
  uint columns = divide_up(uint(setup.camera.size.x), TILE_SIDE);
  tile += wave.first_tile;
  ivec2 pixel =
      ivec2(uvec2(tile % columns, tile / columns) * TILE_SIDE + uvec2(number, number / TILE_SIDE) % TILE_SIDE);
  return PixelSample(pixel, pixel_seed(setup.seed, pixel), wave.film_start + index,
                     number < wave.size && index < wave.most_samples && is_in_picture(pixel));
}

#endif
