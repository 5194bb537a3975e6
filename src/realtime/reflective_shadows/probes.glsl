// Probes stand on the surfaces in view, one in each square of a few pixels, and take the light of the patches.
#ifndef RUSHLIGHT_REALTIME_REFLECTIVE_SHADOWS_PROBES_GLSL
#define RUSHLIGHT_REALTIME_REFLECTIVE_SHADOWS_PROBES_GLSL

#include "gpu/pass.glsl"
#include "gpu_scene/packing.h"
#include "realtime/reflective_shadows/patches.h"

BUFFER(Probes, uvec4, 16);

int probe_index(ProbeGrid grid, ivec2 cell) {
  cell = clamp(cell, ivec2(0), grid.size - 1);
  return cell.y * grid.size.x + cell.x;
}

Probe read_probe(ProbesIn probes, int index) {
  uvec4 head = probes.at[4 * index];
  mat3 light;
  [[unroll]] for (int i = 0; i < 3; ++i) light[i] = uintBitsToFloat(probes.at[4 * index + 1 + i].xyz);
  return Probe(uintBitsToFloat(head.xyz), head.w, light);
}

void write_probe(ProbesOut probes, int index, Probe probe) {
  probes.at[4 * index] = uvec4(floatBitsToUint(probe.position), probe.normal);
  [[unroll]] for (int i = 0; i < 3; ++i) probes.at[4 * index + 1 + i] = uvec4(floatBitsToUint(probe.light[i]), 0u);
}

#endif
