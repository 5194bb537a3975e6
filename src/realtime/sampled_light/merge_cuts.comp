#version 460
// A group makes one block's list, with a thread for each entry of its four cuts.
#include "gpu_scene/lights/light_tree_walk.glsl"
#include "gpu_scene/lights/lights.glsl"
#include "realtime/sampled_light/block_lights.glsl"

layout(local_size_x = TALLIES_IN_BLOCK) in;

ARGUMENTS {
  Lights lights;
  LightTree tree;
  CutsIn cuts;
  QuadsOut lists;
  View view;
  int first_row;
};

// An entry gets a ray of its own if it has this share of the samples and is partly hidden. Otherwise the pixels in its
// shadow would have few samples of the lights that they do see.
const float LEADING_SHARE = 0.7;
const float FULL_YIELD = 0.97;
// Hidden entries are minor, and so are groups that give less than this share of what the brightest group does.
const float MINOR_GROUP_SHARE = 0.1;
// An entry is clear if each cut has had this yield from so many samples.
const float CLEAR_YIELD = 0.9995, SAMPLES_TO_CLEAR = 16.0;
// A group whose guide is below this has its light from a few of its members, which need not be the brightest.
const float DOUBTED_GUIDE = 0.05;

shared uvec4 nodes[TALLIES_IN_BLOCK / 4u];
shared float weights[TALLIES_IN_BLOCK];  // Negated for a minor entry.
shared uint count, brightest_group;

BlockLight block_light_of(uint index) {
  EmitterNode node = read_emitter_node(tree, index < SUN_ENTRY ? index : 0u);
  BlockLight light = BlockLight(node.center, 1.0 / square(node.range), node.intensity, node.kind, vec4(0.0), vec4(0.0),
                                node.changed_share, node.inverse_luminance, node.link, 0u, node.lean, node.spread,
                                0.5 * (node.low + node.high), index, 0.5 * (node.high - node.low), 0u, false, true);
  if (index >= SUN_ENTRY) {
    light.kind = LIGHT_SUN;
    light.link = index - SUN_ENTRY;
    light.changed_share = 0.0;
  } else if (node.kind == LIGHT_TRIANGLE) {
    light.lean = node.axis;
    light.spread = float(node.cos_reach == -1.0);  // Whether it glows on both sides.
  } else if (node.kind != INNER_EMITTER_NODE) {
    PlacedLamp lamp = lights.placed.at[node.link];
    light.center = lamp.position;
    light.inverse_range_squared = lamp.inverse_range_squared;
    light.strength = lamp.strength;
  }
  return light;
}

// In each cut, or 255.
uvec4 places_of(uint node) {
  uvec4 places = uvec4(255u);
  [[unroll]] for (uint quad = 0u; quad < nodes.length(); ++quad) {
    uvec4 four = nodes[quad];
    [[unroll]] for (uint index = 4u * quad; index < 4u * quad + 4u; ++index) {
      if (four[index % 4u] == node) places[index / CUT_SIZE] = index % CUT_SIZE;
    }
  }
  return places;
}

void main() {
  ivec2 block = ivec2(gl_WorkGroupID.xy) + ivec2(0, first_row);
  uint thread = gl_LocalInvocationIndex;
  uint own_corner = thread / CUT_SIZE;
  uint node = cuts.at[first_of_cut(view, block + corner_offset(own_corner)) + thread % CUT_SIZE].node;
  nodes[thread / 4u][thread % 4u] = node;
  if (thread == 0u) count = brightest_group = 0u;
  barrier();

  // The thread of the first cut that has a node speaks for all.
  uvec4 places = places_of(node);
  bool is_first = node != ABSENT;
  [[unroll]] for (uint corner = 0u; corner < 3u; ++corner) is_first =
      is_first && (corner >= own_corner || places[corner] == 255u);
  BlockLight light;
  float weight = 0.0;
  float expected = 0.0;
  float least_yield = 1.0;
  if (is_first) {
    light = block_light_of(node);
    light.places = places.x | places.y << 8u | places.z << 16u | places.w << 24u;
    [[unroll]] for (uint corner = 0u; corner < 4u; ++corner) {
      if (places[corner] == 255u) continue;
      CutEntry entry = cuts.at[first_of_cut(view, block + corner_offset(corner)) + places[corner]];
      if (light.kind == INNER_EMITTER_NODE || any(equal(places, uvec4(255u)))) light.path = entry.path;
      light.guides[corner] = entry.guide;
      light.chances[corner] = entry.chance;
      weight += entry.importance * entry.chance;
      expected += entry.importance * entry.guide;
      least_yield = min(least_yield, entry.yield);
      if (entry.yield < CLEAR_YIELD || entry.tested < SAMPLES_TO_CLEAR) light.is_clear = false;
    }
    // Its thread's number in the last bits breaks ties, so the order does not depend on who comes first here.
    weight = uintBitsToFloat(floatBitsToUint(max(weight, 1e-37)) & ~(TALLIES_IN_BLOCK - 1u) | thread);
    if (light.kind == INNER_EMITTER_NODE) atomicMax(brightest_group, floatBitsToUint(expected));
  }
  barrier();
  bool is_minor = is_first && (expected == 0.0 || (light.kind == INNER_EMITTER_NODE &&
                                                   expected < MINOR_GROUP_SHARE * uintBitsToFloat(brightest_group)));
  if (is_first) weights[atomicAdd(count, 1u)] = is_minor ? -weight : weight;
  barrier();

  uint list = first_of_list(view);
  if (thread == 0u && count == 0u) lists.at[list] = uvec4(0u, 1u, 0u, 0u);
  if (!is_first) return;
  const float steps = 65536.0;  // Whole numbers add up to the same in any order.
  uint rank = 0u;
  uint majors = 0u;
  uint total = 0u;
  for (uint other = 0u; other < count; ++other) {
    rank += uint(weights[other] > (is_minor ? -weight : weight));
    majors += uint(weights[other] > 0.0);
    total += uint(min(abs(weights[other]) / weight, 1.0) * steps);
  }
  light.is_doubted = all(lessThan(light.guides, vec4(DOUBTED_GUIDE)));
  light.guides = max(is_minor ? vec4(0.0) : light.guides, LEAST_GUIDE_PER_CHANCE * light.chances);
  write_block_light(lists, first_of_entry(list, rank), light);
  bool leads = count > 1u && !is_minor && steps >= LEADING_SHARE * float(total) && least_yield < FULL_YIELD;
  if (rank == 0u) lists.at[list] = uvec4(majors, leads ? 2u : 1u, count - majors, 0u);
}
