#pragma once

#include "gpu_trace/work.hpp"
#include "trace/film/passes.hpp"

namespace rushlight::gpu_trace {

/// The light of a wave's samples, as `parts` arrays of four floats to add up. Alpha is what shows through the picture.
struct WaveLight {
  gpu::BufferId sums;
  std::uint32_t parts;
};

class Integrator {
 public:
  virtual ~Integrator() = default;
  /// What each sample of a wave takes.
  virtual std::size_t bytes_per_sample(const FrameScene& scene) const = 0;
  /// `counts` has the samples that each tile of the wave has already. It may submit some of its passes itself.
  virtual WaveLight trace(Work& work, const Wave& wave, std::span<const std::uint32_t> counts) = 0;
  /// As OpenFilm::trace_training_paths(), for one that has a guide.
  virtual bool record_paths(Work&, std::uint32_t /*seed*/, std::span<trace::GuideRecord>, trace::Pacing&) {
    return true;
  }
};

std::unique_ptr<Integrator> make_path_integrator();
std::unique_ptr<Integrator> make_whitted_integrator();

}  // namespace rushlight::gpu_trace
