// Work that could not be finished must not pass for a picture. The host looks at this word after each submission.
#ifndef RUSHLIGHT_GPU_TRACE_FAULTS_GLSL
#define RUSHLIGHT_GPU_TRACE_FAULTS_GLSL

#include "gpu_trace/arguments.glsl"

void report_fault(WordsOut faults) {
  faults.at[0] = 1u;
}

// Lavapipe silently ends all of an invocation's loops after so many turns. Then it ends this one too.
void check_loops(WordsOut faults) {
  uint turns = 0u;
  [[dont_unroll]] while (turns < setup.two)++ turns;
  if (turns < setup.two) report_fault(faults);
}

#endif
