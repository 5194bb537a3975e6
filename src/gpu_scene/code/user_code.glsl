// Users' code, with its parameters. The includer first defines `float code_float(uint place)`, which reads the run of
// records.h for the code that is running.
#ifndef RUSHLIGHT_GPU_SCENE_CODE_USER_CODE_GLSL
#define RUSHLIGHT_GPU_SCENE_CODE_USER_CODE_GLSL

#include "glsl/interface.glsl"
#include "gpu_scene/code/records.h"

bool is_parameter_given(uint number) {
  return (uint(code_float(CODE_GIVEN)) >> number & 1u) != 0u;
}

vec4 given_parameter(uint number) {
  uint place = CODE_PARAMETERS + 4u * number;
  return vec4(code_float(place), code_float(place + 1u), code_float(place + 2u), code_float(place + 3u));
}

// What users' code returns may be anything. This keeps it to a range, and takes NaN for 0.
vec3 tamed(vec3 value, float low, float high) {
  return mix(clamp(value, low, high), vec3(0.0), isnan(value));
}

float tamed(float value) {
  return tamed(vec3(value), 0.0, 1.0).x;
}

// Of a vector of any length.
vec3 tamed_direction(vec3 value, vec3 fallback) {
  vec3 finite = tamed(value, -1e30, 1e30);
  return normalize_or(finite / max(max_component(abs(finite)), 1e-30), fallback);
}

// CodeProgram writes it. It defines run_user_code(number, at, result).
#include "generated/user_code.glsl"

#endif
