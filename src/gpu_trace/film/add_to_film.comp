#version 460
// Adds a wave's samples to the film, in order, so that the sums do not depend on how samples fell into waves.
#include "gpu_trace/film/film.glsl"

ARGUMENTS {
  WordsIn counts;
  VectorsIn sums;
  FilmOut film;
  Wave wave;
  uint sums_per_sample;
};

// Far above any real light, and low enough that sums of it, and of the other's square, stay finite.
const float BRIGHTEST = 1e30;
const float BRIGHTEST_SQUARED = 1e15;

// Knuth's two-sum. The low part is then rounded to 45 bits below the high one, so that a double holds both exactly,
// and a film that is saved and loaded goes on to the same bits.
void add_to_pair(inout float high, inout float low, float value) {
  precise float sum = high + value;
  precise float taken = sum - high;
  precise float rest = ((high - (sum - taken)) + (value - taken)) + low;
  precise float grid = sum * (1.0 / 2097152.0);
  precise float rounded = (rest + grid) - grid;
  precise float new_high = sum + rounded;
  precise float new_low = rounded - (new_high - sum);
  high = new_high;
  low = new_low;
}

void main() {
  uint tile = GROUP_INDEX;
  if (tile >= wave.tile_count) return;
  uint place = (wave.first_tile + tile) * TILE_AREA + gl_LocalInvocationID.x;
  uint before = counts.at[tile];
  FilmPixel pixel = FilmPixel(vec4(0.0), vec4(0.0), vec2(0.0));
  if (before > 0u) pixel = film.at[place];
  for (uint index = 0u; index < wave.samples && before + index < wave.most_samples; ++index) {
    uint number = (tile * wave.samples + index) * TILE_AREA + gl_LocalInvocationID.x;
    precise vec4 light = vec4(0.0);
    for (uint sum = 0u; sum < sums_per_sample; ++sum) light += sums.at[sum * wave.size + number];
    // Only overflow gives a NaN, so it counts as the brightest.
    light = mix(vec4(BRIGHTEST), vec4(light.rgb, 1.0 - light.a), lessThan(light, vec4(BRIGHTEST)));
    [[unroll]] for (int channel = 0; channel < 4; ++channel)
        add_to_pair(pixel.light_high[channel], pixel.light_low[channel], light[channel]);
    precise float squared = square(min(luminance(light.rgb), BRIGHTEST_SQUARED));
    add_to_pair(pixel.squares.x, pixel.squares.y, squared);
  }
  film.at[place] = pixel;
}
