#version 460
// A thread takes one sample of a cell's direct light, and starts one path from it.
#include "realtime/paths/path_lists.glsl"
#include "realtime/paths/pick_light.glsl"
#include "realtime/radiance_cache/visit.glsl"

layout(local_size_x = 64) in;

ARGUMENTS {
  PathScene scene;
  RadianceCache cache;
  WorkListIn live;
  QuadsOut samples;  // Of direct light, and of a neighbour's steady light.
  WorkListOut starts;
  PathRules rules;
  CacheGrid grid;
  uint paths;
};

const uint NEIGHBOURS_IN_A_FRAME = 2u;

// The steady light of a cell nearby on the same surface, which smooths this one's.
uvec2 neighbour_light(uint slot, vec3 position, vec3 normal, vec2 u) {
  const float reach = 1.5;  // In cells.
  float size = read_cell(cache.cells, slot, CELL_LOOKOUT).w;
  vec3 jitter = reach * (normal == vec3(0.0) ? sample_cone(u, 2.0) : basis_around(normal) * vec3(sample_disc(u), 0.0));
  uint other = visit_cell(cache, grid, scene.world, scene.trees, rules.tops,
                          Visitor(position, normal, position + normal * (1e-3 * size), size, jitter, LAST_GENERATION, 0u));
  if (other == ABSENT) return pack_light(vec3(0.0), 0u);
  vec4 steady = read_cell(cache.cells, other, CELL_STEADY);
  return pack_light(steady.rgb, uint(steady.a));
}

void main() {
  uint cell_count = min(live.count, MOST_CELL_PATHS);
  uint each = paths_for_each_cell(cell_count, paths);
  if (THREAD_INDEX >= cell_count * each) return;
  uvec2 entry = live.at[THREAD_INDEX / each];
  uvec4 high = cache.cells.at[CELL_QUADS * entry.x + CELL_HIGH];
  vec3 position = relative_to(FarPoint(uintBitsToFloat(high.xyz), read_cell(cache.cells, entry.x, CELL_LOW).xyz), grid.origin);
  vec3 normal = unpack_direction(high.w);
  uint number = grid.frame * each + THREAD_INDEX % each;
  Sampler numbers = make_sampler(entry.y, number & 0xffffu);
  start_vertex(numbers, 0u);

  vec2 u = draw_square(numbers);
  vec3 direction = normal == vec3(0.0) ? sample_cone(u, 2.0) : basis_around(normal) * sample_cosine(u);
  uint generation = (cache.table.at[STATES + entry.x] & GENERATION_BITS) + 1u;
  start_path(starts, PathStart(position, direction, DIFFUSE_SPREAD, generation, ABSENT, THREAD_INDEX,
                               mix_bits(entry.y + number)));

  uvec4 found = uvec2(pack_light(vec3(0.0), 0u)).xyxy;
  u = draw_square(numbers);
  if (THREAD_INDEX % each < NEIGHBOURS_IN_A_FRAME) found.zw = neighbour_light(entry.x, position, normal, u);
  // Fog takes its direct light by other means.
  if (normal != vec3(0.0)) {
    Reservoir picked = pick_light(scene, rules, position, normal, false, vec4(draw_square(numbers), draw_square(numbers)));
    // The direction is kept to 9 bits a side.
    uvec2 coarse = (uvec2(pack_direction(picked.direction)) >> uvec2(7u, 23u)) & 511u;
    found.xy = pack_light(finite_light(shadowed_lux(scene, rules, position, picked) / PI),
                          coarse.x | coarse.y << 9u | uint(is_mapped(rules, picked.slot)) << 18u);
  }
  samples.at[THREAD_INDEX] = found;
}
