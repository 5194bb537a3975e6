#version 460
// Tells for each tile how fast its pixels must forget. Their paths are too noisy to tell one by one, so it asks whether
// those of the tile, or of the tiles round it, differ from the last frame by more than their noise.
#include "realtime/indirect/guide.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

ARGUMENTS {
  // For each tile: the sum of the differences, and of their squares. Then the sum of the light, and the share of the
  // paths that met something moving.
  VectorsIn tallies;
  RayGrid grid;
  float significance;  // In standard errors.
};

IMAGE texture2D past_unrest;
OUTPUT(r16f) writeonly image2D unrest;  // The share of the mean that this frame takes at least.

// A change of a tenth halves the past.
const float UNREST_PER_CHANGE = 5.0;
// What is left of a change is too small to be found again, so forgetting ebbs by only this much in a frame.
const float EBB = 0.7;

float change_in(vec4 sums, float count) {
  float squared = dot(sums.rgb, sums.rgb);
  float beyond_noise = saturate(squared / max(square(significance) * sums.a, 1e-30) - 1.0);
  return beyond_noise * sqrt(squared) / max(count, 1e-9);
}

void main() {
  const int reach = 4;
  ivec2 tile = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(tile, tile_counts(grid)))) return;
  mat4 sums = mat4(0.0);
  vec4 counts = vec4(0.0);
  float moving = 0.0;
  for (int y = -reach; y <= reach; ++y) {
    for (int x = -reach; x <= reach; ++x) {
      if (any(greaterThanEqual(uvec2(tile + ivec2(x, y)), uvec2(tile_counts(grid))))) continue;
      uint place = 2u * first_bin(grid, tile + ivec2(x, y)) / GUIDE_BINS;
      vec4 tally = tallies.at[place];
      vec2 rest = tallies.at[place + 1u].xy;
      int ring = max(abs(x), abs(y));
      if (ring <= 1) moving += rest.y / 9.0;
      // Each tile counts by its own light, so that a bright one does not speak for all.
      float scale = 1.0 / max(rest.x + 0.1 * sqrt(tally.a), 1e-18);
      vec4 within = vec4(lessThanEqual(ivec4(ring), ivec4(0, 1, 2, reach))) * float(tally.a > 0.0);
      sums += outerProduct(vec4(tally.rgb * scale, tally.a * scale * scale), within);
      counts += within;
    }
  }
  float change = 0.0;
  [[unroll]] for (int window = 0; window < 4; ++window) change = max(change, change_in(sums[window], counts[window]));
  float past = texelFetch(past_unrest, tile, 0).x;
  // The shadows of moving things are too small for the test, and too plain to be left to trail.
  const float unrest_by_motion = 0.3;
  imageStore(unrest, tile, vec4(min(max(max(UNREST_PER_CHANGE * change, EBB * past), unrest_by_motion * moving), 1.0)));
}
