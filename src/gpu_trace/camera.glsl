// From the samples of a wave to their pixels, and from pixels to rays.
#ifndef RUSHLIGHT_GPU_TRACE_CAMERA_GLSL
#define RUSHLIGHT_GPU_TRACE_CAMERA_GLSL

#include "gpu_trace/arguments.glsl"
#include "optics/sampler.h"

// Outside the lens's circle it has no length.
Ray clipped(LensRay ray) {
  return Ray(setup.camera.origin + ray.origin, ray.direction, ray.exists ? setup.camera.reach : 0.0,
             ray.exists ? setup.camera.start : 0.0, ABSENT, if_masked(setup.camera.unseen_layers));
}

// Through the middle of the aperture.
Ray camera_ray(vec2 pixel) {
  return clipped(lens_ray(setup.camera.lens, setup.camera.axes, pixel));
}

// For a pixel's sample, at `within` it, and from the sample's own point of the aperture.
Ray sample_camera(ivec2 pixel, vec2 within, uint seed, uint index) {
  return clipped(sample_lens(setup.camera.lens, setup.camera.axes, pixel, within, seed, index));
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
