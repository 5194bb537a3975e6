#include "trace/options.hpp"

#include <tbb/info.h>

#include "optics/sampler.h"

namespace rushlight::trace {

TraceOptions options_of(RendererKind kind, const Job& job) {
  constexpr int whitted_samples = 4, blurred_whitted_samples = 32, samples_up_to_a_limit = 1 << 24, bounces = 12;
  const bool limited = job.settings.time_limit > 0 || job.settings.noise_limit > 0;
  const int samples = kind == RendererKind::whitted ? (job.shutter ? blurred_whitted_samples : whitted_samples)
                      : limited                     ? samples_up_to_a_limit
                                                    : default_path_samples;
  return {job.shot.samples.value_or(samples), job.shot.bounces.value_or(bounces), optics::mix_bits(job.shot.seed + 1)};
}

int threads_for(const Shot& shot) {
  const int cores = tbb::info::default_concurrency();
  return shot.threads == 0 ? cores : std::min(shot.threads, cores);
}

bool wants_light(const Job& job) {
  return job.wants("light") || job.wants("picture") || job.wants("error") || !job.shot.film.keep.empty();
}

}  // namespace rushlight::trace
