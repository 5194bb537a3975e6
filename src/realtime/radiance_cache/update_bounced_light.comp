#version 460
// Takes what each cell's paths found into its means.
#include "optics/color.h"
#include "realtime/paths/light_changes.glsl"
#include "realtime/paths/path_lists.glsl"
#include "realtime/radiance_cache/cells.glsl"

layout(local_size_x = 64) in;

ARGUMENTS {
  WorkListIn live;
  QuadsIn samples;
  QuadsIn ends;
  PairsIn changes;
  WordsOut table;
  QuadsOut cells;
  CellPaths paths;
  uint first_end;
  float remembered_paths;
  uint may_have_changed;
};

const float YOUNG_MEMORY = 0.25;  // As a share of its life.
const float YOUNG_FRAMES = 16.0;
const float MOST_STEADY_FRAMES = 96.0;
// The steady mean is stale if the recent one is more than so many standard errors from it.
const float SIGNIFICANCE = 3.0;
// In each frame, from its neighbours. It blurs the steady mean over a few cells.
const float LEAST_BORROWED = 0.5;

// Towards the size at which cells have this many paths each. Those of the old size take a while to go, so it is slow.
void adjust_coarseness() {
  const float wanted_paths = 2.0, stops_in_a_frame = 0.015;
  float excess = log2(max(float(live.count), 1.0) * wanted_paths / float(paths.usual));
  table.at[COARSENESS] = floatBitsToUint(
      clamp(uintBitsToFloat(table.at[COARSENESS]) + stops_in_a_frame * clamp(excess, -1.0, 4.0), 0.0, 4.0));
}

void main() {
  if (THREAD_INDEX == 0u) adjust_coarseness();
  uint cell_count = live_cells(live, paths);
  if (THREAD_INDEX >= cell_count) return;
  uint each = paths_for_each_cell(live, paths);
  uint slot = live.at[THREAD_INDEX].x;
  uint state = table.at[STATES + slot];
  QuadsIn past = QuadsIn(cells);
  vec4 towards = read_cell(past, slot, CELL_TOWARDS);
  vec4 last_change = read_cell(past, slot, CELL_CHANGE);
  float variance = towards.w, age = last_change.w;
  vec4 bounced = vec4(0.0), steady = vec4(0.0);
  if ((state & IS_LIT) != 0u) {
    bounced = read_cell(past, slot, CELL_BOUNCED);
    steady = read_cell(past, slot, CELL_STEADY);
  }

  // A young cell's first paths ended in cells as young, which had not yet had all their bounces.
  bounced.a = min(min(bounced.a, paths_to_remember(remembered_paths, last_change.rgb, steady.rgb)),
                  YOUNG_MEMORY * age * float(each));
  vec4 changed = vec4(0.0);
  for (uint path = THREAD_INDEX * each; path < (THREAD_INDEX + 1u) * each; ++path) {
    PathEnd end = read_path_end(ends, first_end + path);
    if (!end.is_finished) continue;
    if (may_have_changed != 0u) changed += unpack_change(changes.at[first_end + path]);
    end.light = steady.a > 0.0 ? end.light + end.remainder * bounced.rgb : extrapolated_light(end);
    ++bounced.a;
    variance = mix(variance, square(min(abs(luminance(end.light - bounced.rgb)), 1e18)),
                   1.0 / min(age * float(each) + bounced.a, 64.0));
    bounced.rgb = mix(bounced.rgb, end.light, 1.0 / bounced.a);
  }
  if (bounced.a == 0.0 && steady.a == 0.0) return;
  vec3 change = changed.rgb / max(changed.a, 1.0);

  float drift = square(min(abs(luminance(bounced.rgb - steady.rgb)), 1e18)) * bounced.a /
                (square(SIGNIFICANCE) * variance + 1e-36);
  float stale = may_have_changed != 0u ? drift : 0.0;
  float known_share = max_component(abs(change)) / max(max_component(steady.rgb), 1e-30);
  steady.a = min(min(steady.a / max(stale * stale, 1.0), 1.0 / max(2.0 * known_share, 1e-9)) + 1.0, MOST_STEADY_FRAMES);
  steady.rgb = mix(steady.rgb, bounced.rgb, 1.0 / steady.a);
  // A young cell takes most of its light from an older one.
  uvec2 neighbour = samples.at[2u * THREAD_INDEX * each].zw;
  float frames = min(float(spare_bits(neighbour)), age < YOUNG_FRAMES ? MOST_STEADY_FRAMES : steady.a);
  steady.rgb = mix(steady.rgb, unpack_light(neighbour),
                   frames / (frames + steady.a) * max(LEAST_BORROWED, 1.0 / sqrt(steady.a)));
  write_cell(cells, slot, CELL_BOUNCED, bounced);
  write_cell(cells, slot, CELL_STEADY, steady);
  write_cell(cells, slot, CELL_TOWARDS, vec4(towards.xyz, variance));
  write_cell(cells, slot, CELL_CHANGE, vec4(change, age + 1.0));
  table.at[STATES + slot] = state | IS_LIT;
}
