#version 460
// A thread takes one sample of a cell's direct light, and starts one path from it.
#include "realtime/paths/path_lists.glsl"
#include "realtime/paths/pick_light.glsl"
#include "realtime/radiance_cache/cells.glsl"

layout(local_size_x = 64) in;

ARGUMENTS {
  PathScene scene;
  WordsIn table;
  QuadsIn cells;
  WorkListIn live;
  PairsOut direct_samples;
  WorkListOut starts;
  PathRules rules;
  CacheGrid grid;
  uint paths;
};

void main() {
  uint cell_count = min(live.count, MOST_CELL_PATHS);
  uint each = paths_for_each_cell(cell_count, paths);
  if (THREAD_INDEX >= cell_count * each) return;
  uvec2 entry = live.at[THREAD_INDEX / each];
  uvec4 high = cells.at[CELL_QUADS * entry.x + CELL_HIGH];
  vec3 position = relative_to(FarPoint(uintBitsToFloat(high.xyz), read_cell(cells, entry.x, CELL_LOW).xyz), grid.origin);
  vec3 normal = unpack_direction(high.w);
  uint number = grid.frame * each + THREAD_INDEX % each;
  Sampler numbers = make_sampler(entry.y, number & 0xffffu);
  start_vertex(numbers, 0u);

  vec2 u = draw_square(numbers);
  vec3 direction = normal == vec3(0.0) ? sample_cone(u, 2.0) : basis_around(normal) * sample_cosine(u);
  uint generation = (table.at[STATES + entry.x] & GENERATION_BITS) + 1u;
  start_path(starts, PathStart(position, direction, DIFFUSE_SPREAD, generation, ABSENT, THREAD_INDEX,
                               mix_bits(entry.y + number)));

  // Fog takes its direct light by other means.
  if (normal == vec3(0.0)) return;
  vec4 random = vec4(draw_square(numbers), draw_square(numbers));
  Reservoir picked = pick_light(scene, rules, position, normal, false, random);
  // The direction is kept to 9 bits a side.
  uvec2 coarse = (uvec2(pack_direction(picked.direction)) >> uvec2(7u, 23u)) & 511u;
  direct_samples.at[THREAD_INDEX] =
      pack_light(finite_light(shadowed_lux(scene, rules, position, picked) / PI),
                 coarse.x | coarse.y << 9u | uint(is_mapped(rules, picked.slot)) << 18u);
}
