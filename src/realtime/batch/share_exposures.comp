#version 460
#include "gpu/pass.glsl"

layout(local_size_x = 64) in;

ARGUMENTS {
  FloatsIn all_exposures;
  WordsIn sources;
  FloatsOut exposures;
  uint count;
};

void main() {
  if (THREAD_INDEX < count) exposures.at[THREAD_INDEX] = all_exposures.at[sources.at[THREAD_INDEX]];
}
