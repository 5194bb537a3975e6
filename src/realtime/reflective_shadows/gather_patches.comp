#version 460
// Every patch lights every probe, as a disc, so there is no noise.
#include "realtime/reflective_shadows/patches.h"
#include "realtime/reflective_shadows/probes.glsl"

layout(local_size_x = 128) in;

BUFFER(LitPatches, LitPatch, 16);

ARGUMENTS {
  LitPatchesIn patches;
  ProbesOut probes;
  uint count;
};

shared LitPatch staged_patches[PATCHES_ACROSS * PATCHES_ACROSS / 2u];

void main() {
  Probe probe = read_probe(ProbesIn(probes), int(min(THREAD_INDEX, count - 1u)));
  vec3 position = probe.position;
  vec3 normal = unpack_direction(probe.normal);
  mat3 light = mat3(0.0);
  for (int first = 0; first < 2 * staged_patches.length(); first += staged_patches.length()) {
    barrier();
    for (int i = int(gl_LocalInvocationID.x); i < staged_patches.length(); i += 128)
      staged_patches[i] = patches.at[first + i];
    barrier();
    for (int i = 0; i < staged_patches.length(); ++i) {
      LitPatch lit = staged_patches[i];
      if (lit.flux.w == 0.0) continue;
      vec3 offset = lit.disc.xyz - position;
      float share = max(-dot(offset, lit.normal.xyz), 0.0) / square(dot(offset, offset) + 0.5 * lit.disc.w);
      if (dot(offset, normal) > 0.0) light += outerProduct(offset * share, lit.flux.rgb);
    }
  }
  probe.light += light;
  if (THREAD_INDEX < count) write_probe(probes, int(THREAD_INDEX), probe);
}
