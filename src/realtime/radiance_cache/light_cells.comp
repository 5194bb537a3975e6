#version 460
// A thread takes one sample of a cell's direct light, and starts one path from it.
//
// The first thread of a cell also takes its last sample again, at the same point and with the same random numbers. Any
// difference is then a change of the scene, and no noise (Schied et al. 2018).
#include "realtime/paths/light_changes.glsl"
#include "realtime/paths/path_lists.glsl"
#include "realtime/paths/pick_light.glsl"
#include "realtime/radiance_cache/visit.glsl"

layout(local_size_x = 64) in;

ARGUMENTS {
  PathScene scene;
  RadianceCache cache;
  WorkListIn live;
  QuadsOut samples;  // Two for each: direct light and a neighbour's steady light, and then the direct light's change.
  QuadsOut replays;  // Three for each slot: the point and its normal, the sample's number, and its light.
  WorkListOut starts;
  PathRules rules;
  CacheGrid grid;
  CellPaths paths;
  uint first_end;
  uint may_have_changed;
  uint hurries;  // Paths then pass light on by two bounces in a frame.
};

struct DirectSample {
  vec3 light;
  vec3 direction;  // Of one of its lights, by their shares.
};

DirectSample sample_direct_light(vec3 position, vec3 normal, uint object_layers, uint key, uint number) {
  Sampler numbers = make_sampler(key, number & 0xffffu);
  start_vertex(numbers, 1u);
  vec4 random = vec4(draw_square(numbers), draw_square(numbers));
  float u = draw_line(numbers);
  DirectSample found = DirectSample(vec3(0.0), normal);
  for (uint group = 0u; group < LIGHT_GROUPS; ++group) {
    Reservoir picked = pick_light(scene, rules, group, position, normal, object_layers, random);
    vec3 light = finite_light(shadowed_lux(scene, rules, position, picked) / PI);
    found.light += light;
    if (u * luminance(found.light) < luminance(light)) found.direction = picked.direction;
  }
  return found;
}

// The steady light of a cell nearby on the same surface, which smooths this one's.
uvec2 neighbour_light(uint slot, vec3 position, vec3 normal, uint object_layers, vec2 u) {
  const float reach = 1.5;  // In cells.
  float size = read_cell(cache.cells, slot, CELL_LOOKOUT).w;
  vec3 jitter = reach * (normal == vec3(0.0) ? sample_cone(u, 2.0) : basis_around(normal) * vec3(sample_disc(u), 0.0));
  uint other = visit_cell(
      cache, grid, scene.world, scene.trees, rules.tops,
      Visitor(position, normal, position + normal * (1e-3 * size), size, jitter, LAST_GENERATION, 0u, object_layers));
  if (other == ABSENT) return pack_light(vec3(0.0), 0u);
  vec4 steady = read_cell(cache.cells, other, CELL_STEADY);
  return pack_light(steady.rgb, uint(steady.a));
}

void main() {
  uint cell_count = live_cells(live, paths);
  uint each = paths_for_each_cell(live, paths);
  if (THREAD_INDEX >= cell_count * each) return;
  uvec2 entry = live.at[THREAD_INDEX / each];
  uvec4 high = cache.cells.at[CELL_QUADS * entry.x + CELL_HIGH];
  uvec4 low = cache.cells.at[CELL_QUADS * entry.x + CELL_LOW];
  vec3 position = relative_to(FarPoint(uintBitsToFloat(high.xyz), uintBitsToFloat(low.xyz)), grid.origin);
  vec3 normal = unpack_direction(high.w);
  uint number = grid.frame * each + THREAD_INDEX % each;
  Sampler numbers = make_sampler(entry.y, number & 0xffffu);
  start_vertex(numbers, 0u);

  vec2 u = draw_square(numbers);
  vec3 direction = normal == vec3(0.0) ? sample_cone(u, 2.0) : basis_around(normal) * sample_cosine(u);
  uint generation = (cache.table.at[STATES + entry.x] & GENERATION_BITS) + 1u;
  start_path(starts, PathStart(position, direction, DIFFUSE_SPREAD, generation | hurries * PATH_TURNS, ABSENT,
                               first_end + THREAD_INDEX, mix_bits(entry.y + number)));

  bool is_first = THREAD_INDEX % each == 0u;
  uvec4 found = uvec2(pack_light(vec3(0.0), 0u)).xyxy;
  if (is_first) found.zw = neighbour_light(entry.x, position, normal, low.w, draw_square(numbers));
  vec3 change = vec3(0.0);
  uint replay = 3u * entry.x;
  bool replays_last = is_first && may_have_changed != 0u && (cache.table.at[STATES + entry.x] & IS_LIT) != 0u;
  // Fog takes its direct light by other means. One loop, so that the sampling is compiled once.
  for (int turn = replays_last ? 0 : 1; turn < 2 && normal != vec3(0.0); ++turn) {
    uvec4 own_high = turn == 0 ? replays.at[replay] : high;
    uvec4 own_low = turn == 0 ? replays.at[replay + 1u] : uvec4(low.xyz, number);
    vec3 point = relative_to(FarPoint(uintBitsToFloat(own_high.xyz), uintBitsToFloat(own_low.xyz)), grid.origin);
    DirectSample direct = sample_direct_light(point, unpack_direction(own_high.w), low.w, entry.y, own_low.w);
    if (turn == 0) {
      change = direct.light - uintBitsToFloat(replays.at[replay + 2u].rgb);
      continue;
    }
    // The direction is kept to 10 bits a side.
    uvec2 coarse = (uvec2(pack_direction(direct.direction)) >> uvec2(6u, 22u)) & 1023u;
    found.xy = pack_light(direct.light, coarse.x | coarse.y << 10u);
    if (!is_first) break;
    replays.at[replay] = own_high;
    replays.at[replay + 1u] = own_low;
    replays.at[replay + 2u] = uvec4(floatBitsToUint(direct.light), 0u);
  }
  samples.at[2u * THREAD_INDEX] = found;
  if (is_first) samples.at[2u * THREAD_INDEX + 1u] = pack_change(change, true).xyxy;
}
