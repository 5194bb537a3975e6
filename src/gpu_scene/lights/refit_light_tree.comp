#version 460
// A thread makes a leaf and climbs. Of two that reach a node, the later one fits it and goes on (Karras 2012).
#include "gpu_scene/lights/light_tree_leaves.glsl"

layout(local_size_x = 64) in;

layout(buffer_reference, scalar, buffer_reference_align = 16) coherent buffer SharedQuads {
  uvec4 at[];
};

// Lavapipe 22.3 takes a fence for a barrier that the whole group must reach. Its atomics order memory by themselves.
VARIANT(1) bool needs_fences = true;

ARGUMENTS {
  World world;
  Lights lights;
  PairsIn leaves;  // EmitterLeaf.
  PairsIn pairs;   // EmitterPair.
  SharedQuads nodes;
  WordsOut arrivals;  // For each pair; zero at first.
  VectorsOut corners;
  QuadsOut history;
  FarPoint origin;
  float emission_scale;
  uint node_count;
  uint lamp_slots;
  uint is_empty;
  uint is_first_fit;  // Of this frame. Only that writes `corners` and `history`.
  uint frame;
  uint last_frame;    // Of the view.
  uint graft_height;  // How far above a leaf a pair may have been placed in this frame.
};

// What can change of a leaf, in terms that no camera alters.
struct LeafState {
  vec3 position;
  uint hash;
  float brightness;
};

uint hashed(uint hash, vec3 values) {
  [[unroll]] for (int i = 0; i < 3; ++i) hash = (hash ^ hash >> 15u ^ floatBitsToUint(values[i])) * 0x2c1b3c6du;
  return hash;
}

EmitterNode read_lamp(uint slot, out LeafState state) {
  Lamp lamp = lights.lamps.at[slot];
  uint hash = hashed(hashed(hashed(lamp.pattern, lamp.position.high), lamp.source.direction), lamp.source.strength);
  hash = hashed(hashed(hash, lamp.position.low), vec3(lamp.source.cos_outer, lamp.source.radius, lamp.range));
  state = LeafState(lamp.position.high, hashed(hash, lamp.source.up), luminance(lamp.source.strength));
  return lamp_leaf(lights, slot);
}

EmitterNode read_triangle(uint index, uint slot, uint number, out LeafState state) {
  Triangle triangle = triangle_of(world, slot, number);
  Instance instance = triangle.instance;
  mat3 turned = instance.linear * read_positions(world, triangle.mesh.positions, triangle.vertices);
  uint flags = world.materials.at[instance.material].factors.flags;
  vec3 emission = world.materials.at[instance.material].factors.emission * emission_scale;
  emission = (flags & MATERIAL_UNLIT) != 0u ? vec3(0.0) : min(emission, MOST_CANDELA);
  bool is_uneven = (flags & (1u << MAP_EMISSION | MATERIAL_BLENDED | MATERIAL_MASKED)) != 0u;
  float inverse_luminance = inverse_luminance_of(emission);
#ifdef CODED_GLOW
  if ((flags & MATERIAL_UNLIT) == 0u && has_code_trait(world, instance.material, CODE_SHAPES_GLOW)) {
    emission = vec3(min(coded_glow_unit(world, instance.material) * emission_scale, MOST_CANDELA));
    is_uneven = true;
  }
#endif
  vec3 glow = emission;
  if (is_uneven) glow *= mean_glow_filter(world, triangle);

  uint hash = hashed(hashed(hashed(0u, turned[0]), turned[1]), turned[2]);
  hash = hashed(hashed(hashed(hash, instance.position.high), instance.position.low), glow);
  state = LeafState(instance.position.high + turned[0], hash, luminance(glow));

  bvec3 traits;
  traits[EMITS_BOTH_WAYS] = (instance.flags & DOUBLE_SIDED) != 0u;
  traits[EMITS_UNEVENLY] = is_uneven || world.materials.at[instance.material].factors.clearcoat > 0.0;
  traits[HAS_SWAPPED_CORNERS] = (instance.flags & MIRRORED) != 0u;
  if (traits[HAS_SWAPPED_CORNERS]) turned = mat3(turned[0], turned[2], turned[1]);
  vec3 offset = relative_to(instance.position, origin);
  mat3 placed = turned + mat3(offset, offset, offset);
  if (is_first_fit != 0u) {
    vec3 marked = uintBitsToFloat(floatBitsToUint(emission) & 0x7fffffffu | uvec3(traits) << 31u);
    [[unroll]] for (uint i = 0u; i < 3u; ++i) corners.at[3u * index + i] = vec4(placed[i], marked[i]);
  }
  EmitterNode leaf = triangle_leaf(instance.first_id * MESHLET_SIZE + number, placed, glow, traits[EMITS_BOTH_WAYS]);
  leaf.inverse_luminance = inverse_luminance;
  return leaf;
}

bool was_grafted(uint index) {
  for (uint level = 0u; level < graft_height && index != 0u; ++level) {
    uvec2 pair = pairs.at[index / 2u];
    if (pair.y == frame) return true;
    index = pair.x;
  }
  return false;
}

// Compares a leaf with its last state, and notes the frames in which it last changed and was last new.
void follow_leaf(uint index, uvec2 leaf, LeafState state, inout EmitterNode node) {
  // A light that goes further in a frame, or brightens more, is not helped by what was learnt of it.
  const float jump_metres = 1.0, jump_share_of_range = 0.25, jump_in_brightness = 4.0;
  uvec4 place = history.at[2u * index], past = history.at[2u * index + 1u];
  uint identity = leaf.x * 0x9e3779b9u + leaf.y;
  bool is_other = place.w != identity;
  bool has_changed = past.x != state.hash;
  bool is_new =
      is_other || was_grafted(index) || state.brightness > jump_in_brightness * uintBitsToFloat(past.y) ||
      distance(state.position, uintBitsToFloat(place.xyz)) > min(jump_metres, jump_share_of_range * node.range);
  if (is_new || has_changed) {
    past = uvec4(state.hash, floatBitsToUint(state.brightness),
                 is_other      ? 0u
                 : has_changed ? frame
                               : past.z,
                 is_new ? frame : past.w);
    history.at[2u * index] = uvec4(floatBitsToUint(state.position), identity);
    history.at[2u * index + 1u] = past;
  }
  node.changed_share = float(past.z > last_frame);
  node.new_share = float(past.w > last_frame);
}

PackedEmitterNode join(PackedEmitterNode first, PackedEmitterNode second, uint link) {
  EmitterNode one = unpack_emitter_node(first), other = unpack_emitter_node(second);
  PackedEmitterNode parent = first;
  if (one.power == 0.0) {
    parent = second;
  } else if (other.power > 0.0) {
    parent = pack_emitter_node(parent_of(one, other));
  }
  parent.low.w = link;
  parent.high.w |= INNER_EMITTER_NODE << 29u;
  return parent;
}

PackedEmitterNode load_node(uint index) {
  uint place = 4u * index;
  return PackedEmitterNode(nodes.at[place], nodes.at[place + 1u], nodes.at[place + 2u], nodes.at[place + 3u]);
}

void store_node(uint index, PackedEmitterNode node) {
  nodes.at[4u * index] = node.low;
  nodes.at[4u * index + 1u] = node.high;
  nodes.at[4u * index + 2u] = node.shape;
  nodes.at[4u * index + 3u] = node.light;
}

void main() {
  uint index = THREAD_INDEX;
  if (index >= node_count) return;
  uvec2 leaf = leaves.at[index];
  if (leaf.y == NO_LEAF && (index != 0u || is_empty == 0u)) return;
  EmitterNode node = dark_emitter_node();
  LeafState state = LeafState(vec3(0.0), 0u, 0.0);
  if (leaf.y >= FIRST_TRIANGLE_LEAF) {
    node = read_triangle(index, leaf.x, leaf.y - FIRST_TRIANGLE_LEAF, state);
  } else if (leaf.y == LAMP_LEAF && leaf.x < lamp_slots) {
    node = read_lamp(leaf.x, state);
  }
  if (is_first_fit != 0u) follow_leaf(index, leaf, state, node);

  store_node(index, pack_emitter_node(node));
  for (uint level = 0u; level < LIGHT_TREE_DEPTH && index != 0u; ++level) {
    uint parent = pairs.at[index / 2u].x;
    if (needs_fences) memoryBarrierBuffer();
    if (atomicAdd(arrivals.at[index / 2u], 1u) == 0u) return;
    if (needs_fences) memoryBarrierBuffer();
    // In one order, whichever came later, so that rounding does not depend on timing.
    uint link = index & ~1u;
    store_node(parent, join(load_node(link), load_node(link + 1u), link));
    index = parent;
  }
}
