#version 460
// Asks the ray service each of its questions about a list of rays. See Answer in ray_caster.hpp.
#include "gpu_scene/rays/transmittance.glsl"

layout(local_size_x = 64) in;

BUFFER(Rays, Ray, 4);

ARGUMENTS {
  World world;
  Trees trees;
  RaysIn rays;
  WordsOut answers;
  TreeTops tops;
  uint mask;
  uint count;
};

void main() {
  if (THREAD_INDEX >= count) return;
  Ray ray = rays.at[THREAD_INDEX];
  uint place = 8u * THREAD_INDEX;
  for (uint any_hit = 0u; any_hit < 2u; ++any_hit) {
    int steps = tops.most_steps;
    RayHit hit = search_trees(world, trees, tops, ray, mask, any_hit == 1u, NO_HIT, steps);
    answers.at[place + any_hit] = hit.triangle_id < UNFINISHED ? hit.instance : hit.triangle_id;
    if (any_hit == 1u) break;
    answers.at[place + 2u] = floatBitsToUint(hit.t);
    answers.at[place + 3u] = uint(tops.most_steps - steps);
  }
  Transmittance passed = trace_transmittance(world, trees, tops, ray);
  for (uint channel = 0u; channel < 3u; ++channel)
    answers.at[place + 4u + channel] = floatBitsToUint(passed.light[channel]);
  answers.at[place + 7u] = uint(passed.is_finished);
}
