#version 460
// Writes which instance each run of meshlet ids belongs to, a group to a run.
#include "gpu/pass.glsl"

layout(local_size_x = 64) in;

BUFFER(Claims, uvec3, 4);  // First id, count, instance.

ARGUMENTS {
  ClaimsIn claims;
  WordsOut owners;
  uint count;
};

void main() {
  if (GROUP_INDEX >= count) return;
  uvec3 claim = claims.at[GROUP_INDEX];
  for (uint id = gl_LocalInvocationID.x; id < claim.y; id += gl_WorkGroupSize.x) owners.at[claim.x + id] = claim.z;
}
