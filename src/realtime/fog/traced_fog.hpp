#pragma once

#include "realtime/fog/fog.hpp"

namespace rushlight::realtime {

/// Adds what the fog scatters of the traced lights to `inscattering`.
void add_traced_fog(gpu::FrameGraph& graph, const Surfaces& surfaces, const TracedLights& traced, const Media& fog,
                    const Inscattering& inscattering, const SettingValues& settings, Timeline timeline);

}  // namespace rushlight::realtime
