#version 460
// Takes each cell's new samples of direct light into its mean. That comes before any path of the frame ends in it.
#include "optics/color.h"
#include "realtime/packed_light.glsl"
#include "realtime/paths/light_changes.glsl"
#include "realtime/radiance_cache/cells.glsl"

layout(local_size_x = 64) in;

ARGUMENTS {
  WorkListIn live;
  QuadsIn samples;
  WordsIn table;
  QuadsOut cells;
  CellPaths paths;
  float remembered_paths;
};

void main() {
  uint cell_count = live_cells(live, paths);
  if (THREAD_INDEX >= cell_count) return;
  uint each = paths_for_each_cell(live, paths);
  uint slot = live.at[THREAD_INDEX].x;
  vec4 direct = vec4(0.0), towards = vec4(0.0), change = vec4(0.0);
  if ((table.at[STATES + slot] & IS_LIT) != 0u) {
    direct = read_cell(QuadsIn(cells), slot, CELL_DIRECT);
    towards = read_cell(QuadsIn(cells), slot, CELL_TOWARDS);
    change = read_cell(QuadsIn(cells), slot, CELL_CHANGE);
  }
  change.rgb += unpack_change(samples.at[2u * THREAD_INDEX * each + 1u].xy).rgb;
  write_cell(cells, slot, CELL_CHANGE, change);
  direct.a = min(direct.a, paths_to_remember(remembered_paths, change.rgb, direct.rgb));
  for (uint path = THREAD_INDEX * each; path < (THREAD_INDEX + 1u) * each; ++path) {
    uvec2 words = samples.at[2u * path].xy;
    uint coarse = spare_bits(words);
    vec3 direction = unpack_direction((coarse & 1023u) << 6u | coarse >> 10u << 22u | 0x200020u);
    float share = 1.0 / ++direct.a;
    direct.rgb = mix(direct.rgb, unpack_light(words), share);
    towards.xyz = mix(towards.xyz, direction * luminance(unpack_light(words)), share);
  }
  write_cell(cells, slot, CELL_DIRECT, direct);
  write_cell(cells, slot, CELL_TOWARDS, towards);
}
