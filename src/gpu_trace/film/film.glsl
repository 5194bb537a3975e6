// The sums of a film, tile by tile, as in trace/film/film.hpp.
#ifndef RUSHLIGHT_GPU_TRACE_FILM_FILM_GLSL
#define RUSHLIGHT_GPU_TRACE_FILM_FILM_GLSL

#include "gpu/pass.glsl"
#include "gpu_trace/records.h"
#include "optics/color.h"

BUFFER(Film, FilmPixel, 8);

// A thread for each pixel of a tile.
layout(local_size_x = TILE_AREA) in;

vec4 mean_of(FilmPixel pixel, uint count) {
  return count > 0u ? (pixel.light_high + pixel.light_low) / float(count) : vec4(0.0);
}

// The standard error of the pixel's luminance, were its samples independent.
float error_of(FilmPixel pixel, uint count) {
  float mean = luminance(mean_of(pixel, count).rgb);
  // One sample says nothing of its own spread: it may be all error.
  if (count < 2u) return mean;
  float squares = pixel.squares.x / float(count);
  float variance = squares - mean * mean;
  // Less than this is rounding.
  return variance > 1e-6 * squares ? sqrt(variance / float(count - 1u)) : 0.0;
}

// The pixel of this thread.
ivec2 pixel_of_thread(ivec2 size) {
  uint columns = divide_up(uint(size.x), TILE_SIDE);
  uvec2 inside = uvec2(gl_LocalInvocationID.x % TILE_SIDE, gl_LocalInvocationID.x / TILE_SIDE);
  return ivec2(uvec2(GROUP_INDEX % columns, GROUP_INDEX / columns) * TILE_SIDE + inside);
}

#endif
