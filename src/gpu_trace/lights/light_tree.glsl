// Walks the trees of trace/lights/light_tree.hpp.
#ifndef RUSHLIGHT_GPU_TRACE_LIGHTS_LIGHT_TREE_GLSL
#define RUSHLIGHT_GPU_TRACE_LIGHTS_LIGHT_TREE_GLSL

#include "gpu_trace/lights/emitters.glsl"
#include "optics/sampler.h"

// A point that wants light, or with an extent the fog along a line.
struct Receiver {
  vec3 position;
  vec3 normal;
  vec3 extent;
};

struct LightChoice {
  uint light;
  float probability;  // 0 if no light reaches the receiver.
};

bool lights_are_few() {
  return setup.lights.sampled_count <= FEW_LIGHTS;
}

// Of the first child of an inner node. It also gives the second's index.
float first_probability(uint index, Receiver receiver, out uint second) {
  LightNode first = lights.nodes.at[index + 1u];
  second = first.end;
  return first_child_probability(first, lights.nodes.at[second], receiver.position - setup.lights.tree_origin,
                                 receiver.normal, receiver.extent);
}

// Choice `which` of LightsSetup.choice_count: each light if there are few, and else the one that the tree picks.
LightChoice choose_light(uint which, Receiver receiver, inout Sampler numbers) {
  if (lights_are_few()) return LightChoice(which, 1.0);
  float u = draw_line(numbers);
  float probability = 1.0;
  uint index = 0u;
  while (lights.nodes.at[index].light == INNER_LIGHT_NODE) {
    uint second;
    float first = first_probability(index, receiver, second);
    if (first < 0.0) return LightChoice(0u, 0.0);
    index = takes_first_child(first, u, probability) ? index + 1u : second;
  }
  return LightChoice(lights.nodes.at[index].light, probability);
}

float probability_of(uint light, Receiver receiver) {
  if (lights_are_few()) return 1.0;
  uint leaf = lights.leaves.at[light];
  if (leaf == ABSENT) return 0.0;
  float probability = 1.0;
  for (uint index = 0u; index != leaf;) {
    uint second;
    float first = first_probability(index, receiver, second);
    if (first < 0.0) return 0.0;
    probability *= leaf < second ? first : 1.0 - first;
    index = leaf < second ? index + 1u : second;
  }
  return probability;
}

// The next lamp that a ray meets, in no order, and where; or ABSENT. `node` starts at 0.
uint next_lamp_along(Ray ray, inout uint node, out float t) {
  while (HAS(LAMPS) && node < setup.lights.lamp_node_count) {
    LightNode bounds = lights.lamp_nodes.at[node];
    bounds.radius += LIGHT_NODE_SLACK * largest_size(setup.lights.lamp_tree_origin);
    bool is_met = line_may_meet(bounds, ray.origin - setup.lights.lamp_tree_origin, ray.direction);
    node = is_met ? node + 1u : bounds.end;
    if (!is_met || bounds.light == INNER_LIGHT_NODE) continue;
    t = intersect_lamp(source_of(bounds.light), ray);
    if (t >= 0.0) return bounds.light;
  }
  return ABSENT;
}

#endif
