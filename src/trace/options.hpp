#pragma once

#include "view/backend.hpp"

namespace rushlight::trace {

inline constexpr int default_path_samples = 64;

struct TraceOptions {
  int samples;
  int bounces;
  std::uint32_t seed;
  vec2 fan_shift{0};  ///< For Whitted's shadows. It is the same in every pixel, and changes with the sample.
};

/// With the defaults of that kind of tracer.
TraceOptions options_of(RendererKind kind, const Job& job);

/// How many of the CPU's a shot may use.
int threads_for(const Shot& shot);

/// Whether a job needs any samples of light.
bool wants_light(const Job& job);

}  // namespace rushlight::trace
