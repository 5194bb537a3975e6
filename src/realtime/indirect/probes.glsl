#ifndef RUSHLIGHT_REALTIME_INDIRECT_PROBES_GLSL
#define RUSHLIGHT_REALTIME_INDIRECT_PROBES_GLSL

#include "gpu/pass.glsl"
#include "gpu_scene/packing.h"
#include "realtime/indirect/records.h"

BUFFER(Probes, uvec4, 16);
BUFFER(PathSamples, PathSample, 8);

int probe_index(ProbeGrid grid, ivec2 cell) {
  cell = clamp(cell, ivec2(0), grid.size - 1);
  return cell.y * grid.size.x + cell.x;
}

Probe read_probe(ProbesIn probes, int index) {
  uvec4 head = probes.at[4 * index];
  mat3x4 rest;
  [[unroll]] for (int i = 0; i < 3; ++i) rest[i] = uintBitsToFloat(probes.at[4 * index + 1 + i]);
  return Probe(uintBitsToFloat(head.xyz), head.w, mat3(rest[0], rest[1], rest[2].x), rest[2].yz, rest[2].w);
}

void write_probe(ProbesOut probes, int index, Probe probe) {
  probes.at[4 * index] = uvec4(floatBitsToUint(probe.position), probe.normal);
  mat3x4 rest = mat3x4(probe.light[0], probe.light[1], probe.light[2], probe.sky, probe.paths);
  [[unroll]] for (int i = 0; i < 3; ++i) probes.at[4 * index + 1 + i] = floatBitsToUint(rest[i]);
}

// How far a probe's light holds for a point: on the same plane, and facing the same way. `slack` is in metres.
float neighbour_weight(Probe probe, vec3 position, vec3 normal, float slack) {
  vec3 apart = probe.position - position;
  float facing = square(square(saturate(dot(unpack_direction(probe.normal), normal))));
  return facing * saturate(1.0 - abs(dot(apart, normal)) / (0.3 * length(apart) + slack));
}

// A weighted sum of probes.
struct ProbeSum {
  mat3 light;
  vec2 sky;
  float paths;
  float weight;
};

const ProbeSum NO_PROBES = ProbeSum(mat3(0.0), vec2(0.0), 0.0, 0.0);

void add_probe(inout ProbeSum sum, Probe probe, float weight) {
  sum = ProbeSum(sum.light + probe.light * weight, sum.sky + probe.sky * weight, sum.paths + probe.paths * weight,
                 sum.weight + weight);
}

Probe mean_at(ProbeSum sum, vec3 position, uint normal) {
  float scale = 1.0 / max(sum.weight, 1e-20);
  return Probe(position, normal, sum.light * scale, sum.sky * scale, sum.paths * scale);
}

#endif
