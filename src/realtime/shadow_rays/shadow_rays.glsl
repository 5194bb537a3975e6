// Lists shadow rays for add_shadow_tracing(), and reads what they found.
#ifndef RUSHLIGHT_REALTIME_SHADOW_RAYS_SHADOW_RAYS_GLSL
#define RUSHLIGHT_REALTIME_SHADOW_RAYS_SHADOW_RAYS_GLSL

#include "gpu/pass.glsl"
#include "gpu_scene/rays/listed_reach.glsl"

struct ShadowRays {
  WordsOut stream;  // Its first word is the count.
  QuadsOut rays;    // The origin and the reach, then the direction and the place of the result.
  WordsOut results;
};

// A result is a transmittance, as square roots.
const uint UNSHADOWED = 0xffffffffu;
const vec3 TRANSMITTANCE_STEPS = vec3(2047.0, 2047.0, 1023.0);

const uint TINTED_RAYS_IN_GROUP = 64u;

uint pack_transmittance(vec3 share) {
  uvec3 steps = uvec3(sqrt(clamp(share, 0.0, 1.0)) * TRANSMITTANCE_STEPS + 0.5);
  return steps.r | steps.g << 11u | steps.b << 22u;
}

vec3 unpack_transmittance(uint word) {
  vec3 root = vec3(uvec3(word) >> uvec3(0u, 11u, 22u) & 2047u) / TRANSMITTANCE_STEPS;
  return root * root;
}

// `origin` counts from the camera. A ray with no reach is unshadowed, and is not traced.
void add_shadow_ray(ShadowRays list, uint result, vec3 origin, vec3 direction, float reach, uint unseen_layers) {
  if (!(reach > 0.0)) {
    list.results.at[result] = UNSHADOWED;
    return;
  }
  uvec4 callers = subgroupBallot(true);
  uint first = 0u;
  if (subgroupElect()) first = atomicAdd(list.stream.at[0], subgroupBallotBitCount(callers));
  uint index = subgroupBroadcastFirst(first) + subgroupBallotExclusiveBitCount(callers);
  list.rays.at[2u * index] = uvec4(floatBitsToUint(origin), pack_reach(reach, unseen_layers));
  list.rays.at[2u * index + 1u] = uvec4(floatBitsToUint(direction), result);
}

#endif
