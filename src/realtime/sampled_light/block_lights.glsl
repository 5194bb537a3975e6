// The entries of a block's four cuts, each once, with the brightest first. A pixel weighs each cut by how near its cell
// is, so nothing changes abruptly from block to block. A group of BLOCK_PIXELS threads gathers them.
#ifndef RUSHLIGHT_REALTIME_SAMPLED_LIGHT_BLOCK_LIGHTS_GLSL
#define RUSHLIGHT_REALTIME_SAMPLED_LIGHT_BLOCK_LIGHTS_GLSL

#include "gpu_scene/lights/light_tree.glsl"
#include "realtime/sampled_light/cuts.glsl"

// What is needed of an EmitterNode for every pixel.
struct BlockLight {
  vec4 guides;   // In each cut; 0 if that lacks it.
  vec4 chances;  // The same.
  vec3 center;
  float inverse_range_squared;
  vec3 strength;  // A lamp's own, or else the mean intensity.
  uint kind;
  vec3 lean;
  float spread;
  vec3 middle;  // Of its box.
  uint link;
  vec3 half_size;
  uint node;
  float changed_share;
};

// An entry gets a ray of its own if it has this share of the samples and is partly hidden. Otherwise the pixels in its
// shadow would have few samples of the lights that they do see.
const float LEADING_SHARE = 0.6;
const float FULL_YIELD = 0.97;

shared BlockLight block_lights[TALLIES_IN_BLOCK];
shared uint block_places[TALLIES_IN_BLOCK];  // As LightSample::places.
shared uint block_light_count;
shared bool block_has_leader;

shared uint cut_nodes[TALLIES_IN_BLOCK];
shared float cut_weights[TALLIES_IN_BLOCK];
shared uint used_places[4], first_places[4];

BlockLight block_light_of(Lights lights, LightTree tree, uint index) {
  EmitterNode node = read_emitter_node(tree, index < SUN_ENTRY ? index : 0u);
  BlockLight light = BlockLight(vec4(0.0), vec4(0.0), node.center, 1.0 / square(node.range), node.intensity, node.kind,
                                node.lean, node.spread, 0.5 * (node.low + node.high), node.link,
                                0.5 * (node.high - node.low), index, node.changed_share);
  if (index >= SUN_ENTRY) {
    light.kind = LIGHT_SUN;
    light.link = index - SUN_ENTRY;
    light.changed_share = 0.0;
  } else if (node.kind == LIGHT_TRIANGLE) {
    light.lean = node.axis;
    light.spread = float(dot(node.lean, node.lean) < 0.1);  // Whether it glows on both sides.
  } else if (node.kind != INNER_EMITTER_NODE) {
    PlacedLamp lamp = lights.placed.at[node.link];
    light.center = lamp.position;
    light.inverse_range_squared = lamp.inverse_range_squared;
    light.strength = lamp.strength;
  }
  return light;
}

void gather_block_lights(Lights lights, LightTree tree, CutsIn cuts, View view, ivec2 block) {
  uint thread = gl_LocalInvocationIndex;
  uint own_corner = thread / CUT_SIZE;
  if (thread < 4u) used_places[thread] = first_places[thread] = 0u;
  if (thread == 0u) block_light_count = 0u;
  if (thread == 0u) block_has_leader = false;
  barrier();
  uint node = ABSENT;
  if (thread < TALLIES_IN_BLOCK) {
    node = cuts.at[first_of_cut(view, block + corner_offset(own_corner)) + thread % CUT_SIZE].node;
    cut_nodes[thread] = node;
    if (node != ABSENT) atomicOr(used_places[own_corner], 1u << thread % CUT_SIZE);
  }
  barrier();

  // The thread of the first cut that has a node speaks for all.
  uvec4 places = uvec4(255u);
  bool is_first = node != ABSENT;
  [[unroll]] for (uint corner = 0u; corner < 4u; ++corner) {
    for (uint bits = is_first ? used_places[corner] : 0u; bits != 0u; bits &= bits - 1u) {
      if (cut_nodes[corner * CUT_SIZE + uint(findLSB(bits))] == node) places[corner] = uint(findLSB(bits));
    }
    is_first = is_first && (corner >= own_corner || places[corner] == 255u);
  }
  BlockLight light;
  float weight = 0.0;
  float least_yield = 1.0;
  if (is_first) {
    light = block_light_of(lights, tree, node);
    [[unroll]] for (uint corner = 0u; corner < 4u; ++corner) {
      if (places[corner] == 255u) continue;
      CutEntry entry = cuts.at[first_of_cut(view, block + corner_offset(corner)) + places[corner]];
      light.guides[corner] = entry.guide;
      light.chances[corner] = entry.chance;
      weight += entry.importance * entry.chance;
      least_yield = min(least_yield, entry.yield);
    }
    cut_weights[thread] = weight;
    atomicOr(first_places[own_corner], 1u << thread % CUT_SIZE);
  }
  barrier();

  if (is_first) {
    uint rank = 0u;
    uint count = 0u;
    float total = 0.0;
    [[unroll]] for (uint corner = 0u; corner < 4u; ++corner) {
      for (uint bits = first_places[corner]; bits != 0u; bits &= bits - 1u, ++count) {
        uint other = corner * CUT_SIZE + uint(findLSB(bits));
        rank += uint(cut_weights[other] > weight || (cut_weights[other] == weight && other < thread));
        total += cut_weights[other];
      }
    }
    block_lights[rank] = light;
    block_places[rank] = places.x | places.y << 8u | places.z << 16u | places.w << 24u;
    if (rank == 0u) {
      block_light_count = count;
      block_has_leader = count > 1u && weight >= LEADING_SHARE * total && least_yield < FULL_YIELD;
    }
  }
  barrier();
}

#endif
