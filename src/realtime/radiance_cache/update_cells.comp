#version 460
// Takes each cell's new samples into its means.
#include "optics/color.h"
#include "realtime/paths/path_lists.glsl"
#include "realtime/radiance_cache/cells.glsl"

layout(local_size_x = 64) in;

ARGUMENTS {
  WorkListIn live;
  QuadsIn samples;
  QuadsIn ends;
  WordsOut table;
  QuadsOut cells;
  uint paths;
  float remembered_paths;
  uint may_have_changed;
};

const float MOST_STEADY_FRAMES = 48.0;
// The steady mean is stale if the recent one is more than so many standard errors from it.
const float SIGNIFICANCE = 3.0;
// In each frame, from its neighbours. It blurs the steady mean over about two cells.
const float LEAST_BORROWED = 0.2;

void main() {
  uint cell_count = min(live.count, MOST_CELL_PATHS);
  if (THREAD_INDEX >= cell_count) return;
  uint each = paths_for_each_cell(cell_count, paths);
  uint slot = live.at[THREAD_INDEX].x;
  uint state = table.at[STATES + slot];
  vec4 bounced = vec4(0.0), direct = vec4(0.0), mapped = vec4(0.0), steady = vec4(0.0), history = vec4(0.0);
  if ((state & IS_LIT) != 0u) {
    QuadsIn past = QuadsIn(cells);
    bounced = read_cell(past, slot, CELL_BOUNCED);
    direct = read_cell(past, slot, CELL_DIRECT);
    mapped = read_cell(past, slot, CELL_MAPPED);
    steady = read_cell(past, slot, CELL_STEADY);
    history = read_cell(past, slot, CELL_HISTORY);
  }

  vec4 neighbours = vec4(0.0);  // Weighed by their frames.
  float count = min(history.x, remembered_paths);
  for (uint path = THREAD_INDEX * each; path < (THREAD_INDEX + 1u) * each; ++path) {
    uvec4 found = samples.at[path];
    neighbours += float(spare_bits(found.zw)) * vec4(unpack_light(found.zw), 1.0);
    PathEnd end = read_path_end(ends, path);
    if (!end.is_finished) continue;
    float share = 1.0 / ++count;
    uint spare = spare_bits(found.xy);
 vec3 light = unpack_light(found.xy);
    vec3 towards = unpack_direction((spare & 511u) << 7u | (spare >> 9u & 511u) << 23u | 0x400040u) * luminance(light);
    float is_mapped = float(spare >> 18u);
    history.y = mix(history.y, square(min(abs(luminance(end.light - bounced.rgb)), 1e18)),
                    1.0 / min(steady.a * float(each) + count, 64.0));
    bounced = mix(bounced, vec4(end.light, towards.x), share);
    direct = mix(direct, vec4(light * (1.0 - is_mapped), towards.y), share);
    mapped = mix(mapped, vec4(light * is_mapped, towards.z), share);
  }
  if (count == 0.0) return;

  float drift = square(min(abs(luminance(bounced.rgb - steady.rgb)), 1e18)) * count / (square(SIGNIFICANCE) * history.y + 1e-36);
  float stale = may_have_changed != 0u ? drift : 0.0;
  steady.a = min(steady.a / max(stale * stale, 1.0) + 1.0, MOST_STEADY_FRAMES);
  steady.rgb = mix(steady.rgb, bounced.rgb, 1.0 / steady.a);
  // A young cell takes most of its light from older ones.
  float borrowed = neighbours.a / (neighbours.a + steady.a) * (stale > 1.0 ? 0.0 : max(LEAST_BORROWED, 1.0 / sqrt(steady.a)));
  steady.rgb = mix(steady.rgb, neighbours.rgb / max(neighbours.a, 1.0), borrowed);
  write_cell(cells, slot, CELL_BOUNCED, bounced);
  write_cell(cells, slot, CELL_DIRECT, direct);
  write_cell(cells, slot, CELL_MAPPED, mapped);
  write_cell(cells, slot, CELL_STEADY, steady);
  write_cell(cells, slot, CELL_HISTORY, vec4(count, history.yzw));
  table.at[STATES + slot] = state | IS_LIT;
}
