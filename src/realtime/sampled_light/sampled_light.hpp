#pragma once

#include "realtime/antialiasing/antialiasing.hpp"
#include "realtime/environment/sky.hpp"
#include "realtime/fog/media.hpp"
#include "realtime/sampled_light/traced_lights.hpp"
#include "realtime/surfaces/surfaces.hpp"

namespace rushlight::realtime {

/// The direct light of the traced lights on one view's opaque surfaces.
class SampledLight {
 public:
  struct Inputs {
    const Job& job;
    const Surfaces& surfaces;
    const TracedLights& traced;
    const Media& fog;
    const Sky& sky;
    std::uint32_t round, rounds;  ///< Of a still; a frame of a sequence is one round.
  };

  /// Adds it to Surfaces::light. Returns how it has changed.
  Relighting add(gpu::FrameGraph& graph, const Inputs& inputs);

 private:
  std::uint32_t sequence_ = 0;  ///< Rounds of samples since the last still began.
};

}  // namespace rushlight::realtime
