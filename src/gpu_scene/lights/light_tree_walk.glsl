// Picks a light from the tree by its likely share (Conty Estevez and Kulla 2018). It needs no World.
#ifndef RUSHLIGHT_GPU_SCENE_LIGHTS_LIGHT_TREE_WALK_GLSL
#define RUSHLIGHT_GPU_SCENE_LIGHTS_LIGHT_TREE_WALK_GLSL

#include "gpu/pass.glsl"
#include "gpu_scene/lights/light_tree_node.glsl"
#include "optics/sampling.h"

// The root is node 0, even in an empty tree.
struct LightTree {
  QuadsIn nodes;
  VectorsIn corners;
  WordsIn members;  // Their count, and for each instance whether its triangles are leaves.
};

EmitterNode read_emitter_node(LightTree tree, uint index) {
  uint place = 4u * index;
  return unpack_emitter_node(PackedEmitterNode(tree.nodes.at[place], tree.nodes.at[place + 1u],
                                               tree.nodes.at[place + 2u], tree.nodes.at[place + 3u]));
}

// Of a triangle leaf, anticlockwise from its glowing side.
mat3 emitter_corners(LightTree tree, uint node) {
  return mat3(tree.corners.at[3u * node].xyz, tree.corners.at[3u * node + 1u].xyz, tree.corners.at[3u * node + 2u].xyz);
}

// Whether the tree gives an instance's emission.
bool is_in_light_tree(LightTree tree, uint instance_slot) {
  return instance_slot < tree.members.at[0] && tree.members.at[1u + instance_slot] != 0u;
}

// The intensity along a direction over the mean, for a von Mises-Fisher lobe of that lean (Banerjee et al. 2005).
// `blur` is the square of the angle over which the direction is uncertain.
float lean_gain(vec3 lean, vec3 away, float blur) {
  const float even_share = 0.1;  // For the lights that do not follow the rest.
  float full = length(lean);
  float mean = clamp(full, 1e-3, 0.995) / (1.0 + 0.5 * blur);
  float sharpness = max(mean * (3.0 - mean * mean) / (1.0 - mean * mean), 1e-2);
  float cosine = min(dot(lean, away) / max(full, 1e-3), 1.0);
  return mix(2.0 * sharpness * exp(sharpness * (cosine - 1.0)) / (1.0 - exp(-2.0 * sharpness)), 1.0, even_share);
}

// About the lux that a node gives a point, and above 0 wherever it gives any. A zero normal takes light from all round.
float emitter_importance(EmitterNode node, vec3 position, vec3 normal) {
  // Only the part of the box that is in range counts.
  vec3 low = max(node.low - position, -node.range), high = min(node.high - position, node.range);
  vec3 gap = max(max(low, -high), 0.0);
  float nearest_squared = dot(gap, gap);
  float range_squared = node.range * node.range;
  if (node.power == 0.0 || nearest_squared >= range_squared) return 0.0;

  vec3 middle = 0.5 * (low + high), half_size = 0.5 * (high - low);
  bool takes_all_round = normal == vec3(0.0);
  float top = dot(middle, normal) + dot(half_size, abs(normal));
  float radius = length(half_size);
  float along = -dot(middle, node.axis);
  float aside = length(cross(middle, node.axis));
  // Two bounds on the cone: by the box's corner that is furthest behind, and by the sphere round the box.
  float limit = node.cos_reach * (node.cos_reach > 0.0 ? sqrt(nearest_squared) : length(abs(middle) + half_size));
  bool is_outside_cone = along + dot(half_size, abs(node.axis)) < limit ||
                         aside * node.cos_reach - along * sqrt(1.0 - square(node.cos_reach)) > radius;
  if ((node.cos_reach > -1.0 && is_outside_cone) || (top <= 0.0 && !takes_all_round)) return 0.0;

  // The lights are taken to fill the box evenly, but if any is in range then a whole one is.
  vec3 kept = min((high - low + 1e-3 * node.range) / (node.high - node.low + 1e-3 * node.range), 1.0);
  float share = max(kept.x * kept.y * kept.z, 0.5 * node.least_share);
  vec3 center = mix(middle, clamp(node.center - position, low, high), kept);
  float spread_squared = min(square(node.spread), square(radius));
  float center_squared = dot(center, center);
  float distance_squared = max(0.5 * (center_squared + nearest_squared + spread_squared), MIN_DISTANCE_SQUARED);
  float inverse_distance = inversesqrt(distance_squared);

  float faded = mix(nearest_squared, min(center_squared + spread_squared, range_squared), 0.5) / range_squared;
  float cosine = takes_all_round ? 1.0 : min(mix(max(dot(center, normal), 0.0), top, 0.3) * inverse_distance, 1.0);
  float gain = lean_gain(node.lean, -center * inversesqrt(max(center_squared, MIN_DISTANCE_SQUARED)),
                         spread_squared / distance_squared);
  return clamp(node.power * share * (1.0 - faded * faded) * cosine * gain / distance_squared, 1e-30, 1e36);
}

struct PickedEmitter {
  uint node;
  uint kind;
  uint link;
  float probability;  // 0 if the walk found no light.
};

// A leaf below `from_node`, or that itself. `u` is uniform from 0 to 1.
// With `ignores_power` all lights count as equally strong, which finds a dim one among bright ones that are hidden.
// `path` gains a bit for each turn.
PickedEmitter pick_emitter(LightTree tree, uint from_node, vec3 position, vec3 normal, float u, bool ignores_power,
                           inout uint path) {
  // A child that may give light is taken at least this often, which bounds what a wrong guess costs.
  const float least_chance = 1.0 / 256.0;
  // Each choice uses up some of the bits of `u`. When it has been stretched so far, a hash gives new ones.
  const float most_stretch = 1024.0;
  EmitterNode start = read_emitter_node(tree, from_node);
  PickedEmitter picked = PickedEmitter(from_node, start.kind, start.link, start.power > 0.0 ? 1.0 : 0.0);
  uint seed = floatBitsToUint(u);
  float renew_below = 1.0 / most_stretch;
  while (picked.kind == INNER_EMITTER_NODE && picked.probability > 0.0) {
    EmitterNode first = read_emitter_node(tree, picked.link), second = read_emitter_node(tree, picked.link + 1u);
    if (ignores_power) {
      first.power = sign(first.power) / first.least_share;
      second.power = sign(second.power) / second.least_share;
    }
    float one = emitter_importance(first, position, normal), other = emitter_importance(second, position, normal);
    float chance = one == 0.0 ? 0.0 : other == 0.0 ? 1.0 : clamp(one / (one + other), least_chance, 1.0 - least_chance);
    bool takes_first = u < chance || other == 0.0;
    float taken = takes_first ? chance : 1.0 - chance;
    u = min((takes_first ? u : u - chance) / max(taken, least_chance), ONE_MINUS_EPSILON);
    picked = PickedEmitter(picked.link + uint(!takes_first), takes_first ? first.kind : second.kind,
                           takes_first ? first.link : second.link, picked.probability * taken);
    path = path << 1u | uint(!takes_first);
    if (picked.probability < renew_below) {
      seed = (seed ^ seed >> 15u) * 0x2c1b3c6du + 0x9e3779b9u;
      seed = (seed ^ seed >> 13u) * 0x297a2d39u;
      u = float(seed >> 8u) * exp2(-24.0);
      renew_below = picked.probability / most_stretch;
    }
  }
  return picked;
}

PickedEmitter pick_emitter(LightTree tree, uint from_node, vec3 position, vec3 normal, float u) {
  uint path = 0u;
  return pick_emitter(tree, from_node, position, normal, u, false, path);
}

#endif
