#version 460
// Tells for each tile how its light has changed. The cache knows what lights and their shadows have done, with next to
// no noise, and histories are scaled by that. Any other change shows only as a difference of the new paths from the
// last frame. They are too noisy to tell one by one, so it asks the tile's, and those of the tiles round it.
#include "realtime/indirect/guide.glsl"
#include "realtime/indirect/tallies.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

ARGUMENTS {
  TalliesIn tallies;
  RayGrid grid;
  float significance;  // In standard errors.
  uint follows_a_relighting;
};

IMAGE texture2D past_changes;
// The share by which the light is known to have grown, and the least share of a mean that this frame takes.
OUTPUT(rgba16f) writeonly image2D changes;

// So much of the past goes for each whole change: one that was found by its difference, and one that is known.
const float UNREST_PER_DIFFERENCE = 4.0, UNREST_PER_KNOWN_CHANGE = 3.0;
// A known change beyond this is no stray sample, and counts several times over: its later bounces are still to come.
const float SURE_CHANGE = 0.03, UNREST_PER_SURE_CHANGE = 6.0;
// The shadows of moving things are too small for the test, and too plain to be left to trail.
const float UNREST_BY_MOTION = 0.3;
// What is left of a change is too small to be found again, so forgetting ebbs by only this much in a frame.
const float EBB = 0.82;
// A smaller difference is as likely to be the filter's, or the noise of a cell that many paths have met.
const float LEAST_DIFFERENCE = 0.08;
// It takes more where no light was edited and no path has met anything that moves.
const float LEAST_UNEXPLAINED_DIFFERENCE = 0.2;
const float MOST_GROWTH = 4.0;

// The part of a mean that its noise cannot explain. `sums` has the sum, and that of the squares.
vec3 beyond_noise(vec4 sums, float count, float errors) {
  return sums.rgb / max(count, 1e-9) * saturate(dot(sums.rgb, sums.rgb) / max(square(errors) * sums.a, 1e-30) - 1.0);
}

void main() {
  const int reach = 3;
  ivec2 tile = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(tile, tile_counts(grid)))) return;
  // For windows of 1, 3 and 7 tiles across.
  mat3x4 differences = mat3x4(0.0), known = mat3x4(0.0);
  vec3 counts = vec3(0.0);
  mat3 known_light = mat3(0.0);
  float moving = 0.0;
  bool has_cause = follows_a_relighting != 0u;
  for (int y = -reach; y <= reach; ++y) {
    for (int x = -reach; x <= reach; ++x) {
      if (any(greaterThanEqual(uvec2(tile + ivec2(x, y)), uvec2(tile_counts(grid))))) continue;
      Tally tally = tallies.at[first_bin(grid, tile + ivec2(x, y)) / GUIDE_BINS];
      int ring = max(abs(x), abs(y));
      if (ring <= 1) moving += tally.moving_share / 9.0;
      has_cause = has_cause || tally.moving_share > 0.0;
      // Each tile counts by its own light, so that a bright one does not speak for all.
      float scale = 1.0 / max(tally.shown + 0.1 * sqrt(tally.differences.a), 1e-18);
      vec4 scales = vec4(vec3(scale), scale * scale);
      vec3 within = vec3(lessThanEqual(ivec3(ring), ivec3(0, 1, reach))) * float(tally.differences.a > 0.0);
      // Paths that have all missed a small, bright light look quiet. Their usual noise says otherwise.
      tally.differences.a = max(tally.differences.a, tally.usual_noise * square(min(tally.shown, 1e18)));
      differences += outerProduct(tally.differences * scales, within);
      known += outerProduct(tally.known * scales, within);
      known_light += outerProduct(tally.known_light * scale, within);
      counts += within;
    }
  }
  float difference = 0.0;
  [[unroll]] for (int window = 0; window < 3; ++window) difference =
      max(difference, length(beyond_noise(differences[window], counts[window], significance)));
  // The narrower window counts where it is sure of more than the wider one has told.
  const float known_errors = 1.5;
  vec3 floors = 0.05 * vec3(max_component(known_light[1]), max_component(known_light[2]), 0.0) + 1e-9;
  vec3 growth = beyond_noise(known[2], 1.0, known_errors) / max(known_light[2], floors.y);
  known[1].rgb -= growth * known_light[1];
  growth = clamp(growth + beyond_noise(known[1], 1.0, known_errors) / max(known_light[1], floors.x), -1.0, MOST_GROWTH);

  float known_change = max_component(abs(growth));
  float unrest =
      max(UNREST_PER_DIFFERENCE * (difference - (has_cause ? LEAST_DIFFERENCE : LEAST_UNEXPLAINED_DIFFERENCE)),
          UNREST_PER_KNOWN_CHANGE * known_change + UNREST_PER_SURE_CHANGE * max(known_change - SURE_CHANGE, 0.0));
  float past_unrest = texelFetch(past_changes, tile, 0).a;
  // What was just renewed has the new light already. Light that has gone lingers in the cache, and in what it renewed.
  growth -= max(growth, 0.0) * past_unrest;
  unrest = max(unrest, max(EBB * past_unrest, UNREST_BY_MOTION * moving));
  imageStore(changes, tile, vec4(growth, min(unrest, 1.0)));
}
