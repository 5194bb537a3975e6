#pragma once

#include "realtime/translucent/translucent.hpp"

namespace rushlight::realtime {

/// Adds what the layers reflect of the traced lights to Surfaces::light, over which they have been laid.
void add_traced_layers(gpu::FrameGraph& graph, const Layers& layers, const Surfaces& surfaces,
                       const TracedLights& traced, const Media& fog, const Sky& sky, const SettingValues& settings,
                       Timeline timeline);

}  // namespace rushlight::realtime
