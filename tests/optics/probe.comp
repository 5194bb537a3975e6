#version 460
#include "gpu/pass.glsl"
#include "probe.h"

layout(local_size_x = 64) in;

BUFFER(ProbeInputs, ProbeInput, 4);
BUFFER(BsdfProbes, BsdfProbe, 4);
BUFFER(LightProbes, LightProbe, 4);

ARGUMENTS {
  ProbeInputsIn inputs;
  BsdfProbesOut bsdfs;
  LightProbesOut lights;
  uint count;
};

void main() {
  if (THREAD_INDEX >= count) return;
  bsdfs.at[THREAD_INDEX] = probe_bsdf(inputs.at[THREAD_INDEX]);
  lights.at[THREAD_INDEX] = probe_light(inputs.at[THREAD_INDEX]);
}
