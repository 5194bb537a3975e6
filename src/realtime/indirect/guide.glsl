// Each tile of the picture learns where its brightest light comes from, such as a window or a patch of sun, and aims
// some of its paths there. A guide is the running sum of a histogram over bins of equal solid angle.
#ifndef RUSHLIGHT_REALTIME_INDIRECT_GUIDE_GLSL
#define RUSHLIGHT_REALTIME_INDIRECT_GUIDE_GLSL

#include "optics/sampling.h"
#include "realtime/indirect/ray_grid.glsl"

const uint GUIDE_SIDE = 16u;
// The histogram holds the light that is above the mean, and this stands for all of the light.
const float GUIDE_UNIT = 1048576.0;

uint first_bin(RayGrid grid, ivec2 tile) {
  ivec2 counts = tile_counts(grid);
  tile = clamp(tile, ivec2(0), counts - 1);
  return uint(tile.y * counts.x + tile.x) * GUIDE_BINS;
}

uint bin_of(vec3 direction) {
  vec2 place = vec2(fract(atan(direction.z, direction.x + 1e-20) / (2.0 * PI)), 0.5 + 0.5 * direction.y);
  uvec2 cell = min(uvec2(max(place, 0.0) * float(GUIDE_SIDE)), GUIDE_SIDE - 1u);
  return cell.y * GUIDE_SIDE + cell.x;
}

float sum_before(WordsIn guides, uint first, uint bin) {
  return bin == 0u ? 0.0 : float(guides.at[first + bin - 1u]);
}

float light_in_bin(WordsIn guides, uint first, uint bin) {
  return float(guides.at[first + bin]) - sum_before(guides, first, bin);
}

// `total` is the guide's last sum, and is not 0.
vec3 sample_guide(WordsIn guides, uint first, float total, vec2 u) {
  float target = min(u.x * total, total - 0.5);
  uint bin = 0u;
  [[unroll]] for (uint step = GUIDE_BINS / 2u; step > 0u; step /= 2u) {
    if (float(guides.at[first + bin + step - 1u]) <= target) bin += step;
  }
  vec2 within = vec2((target - sum_before(guides, first, bin)) / light_in_bin(guides, first, bin), u.y);
  vec2 place = (vec2(bin % GUIDE_SIDE, bin / GUIDE_SIDE) + clamp(within, 1e-3, 0.999)) / float(GUIDE_SIDE);
  float height = 2.0 * place.y - 1.0;
  float angle = 2.0 * PI * place.x;
  return vec3(sqrt(1.0 - height * height) * vec2(cos(angle), sin(angle)), height).xzy;
}

float guide_pdf(WordsIn guides, uint first, float total, vec3 direction) {
  return light_in_bin(guides, first, bin_of(direction)) / total * (float(GUIDE_BINS) / (4.0 * PI));
}

#endif
