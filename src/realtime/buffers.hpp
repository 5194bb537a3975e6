#pragma once

#include "realtime/outputs.hpp"

namespace rushlight::realtime {

/// Offers black for each wanted buffer whose effect is off, or had nothing to do.
void add_blank_buffers(gpu::FrameGraph& graph, Size size, Outputs& outputs);

}  // namespace rushlight::realtime
