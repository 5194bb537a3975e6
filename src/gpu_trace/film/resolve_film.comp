#version 460
// From the film's sums to each pixel's light and its error, in rows.
#include "gpu_trace/film/film.glsl"

ARGUMENTS {
  WordsIn counts;
  FilmIn film;
  VectorsOut light;
  FloatsOut errors;
  ivec2 size;
};

void main() {
  ivec2 pixel = pixel_of_thread(size);
  if (any(greaterThanEqual(pixel, size))) return;
  uint place = uint(pixel.y) * uint(size.x) + uint(pixel.x);
  light.at[place] = mean_of(film.at[THREAD_INDEX], counts.at[GROUP_INDEX]);
  errors.at[place] = error_of(film.at[THREAD_INDEX], counts.at[GROUP_INDEX]);
}
