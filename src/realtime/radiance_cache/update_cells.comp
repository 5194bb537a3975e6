#version 460
// Takes each cell's new samples into its means.
#include "optics/color.h"
#include "realtime/paths/path_lists.glsl"
#include "realtime/radiance_cache/cells.glsl"

layout(local_size_x = 64) in;

ARGUMENTS {
  WorkListIn live;
  PairsIn direct_samples;
  QuadsIn ends;
  WordsOut table;
  QuadsOut cells;
  uint paths;
  float remembered_paths;
};

const float MOST_STEADY_FRAMES = 48.0;
// The steady mean is stale if the recent one is more than so many standard errors from it.
const float SIGNIFICANCE = 3.0;

void main() {
  uint cell_count = min(live.count, MOST_CELL_PATHS);
  if (THREAD_INDEX >= cell_count) return;
  uint each = paths_for_each_cell(cell_count, paths);
  uint slot = live.at[THREAD_INDEX].x;
  bool is_in_air = cells.at[CELL_QUADS * slot + CELL_HIGH].w == PACKED_ZERO;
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

  float count = min(history.x, remembered_paths);
  for (uint path = THREAD_INDEX * each; path < (THREAD_INDEX + 1u) * each; ++path) {
    PathEnd end = read_path_end(ends, path);
    if (!end.is_finished) continue;
    float share = 1.0 / ++count;
    uvec2 words = is_in_air ? pack_light(vec3(0.0), 0u) : direct_samples.at[path];
    uint spare = spare_bits(words);
    vec3 light = unpack_light(words);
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
  steady.a = min(steady.a / max(drift * drift, 1.0) + 1.0, MOST_STEADY_FRAMES);
  steady.rgb = mix(steady.rgb, bounced.rgb, 1.0 / steady.a);
  write_cell(cells, slot, CELL_BOUNCED, bounced);
  write_cell(cells, slot, CELL_DIRECT, direct);
  write_cell(cells, slot, CELL_MAPPED, mapped);
  write_cell(cells, slot, CELL_STEADY, steady);
  write_cell(cells, slot, CELL_HISTORY, vec4(count, history.yzw));
  table.at[STATES + slot] = state | IS_LIT;
}
