#pragma once

#include <deque>

#include "gpu/frame_resources.hpp"

namespace rushlight::gpu {

/// Passes that run at once: none touches what another writes. Each step waits for all before it. Drivers wait for
/// whole pipelines anyway, so finer barriers gain nothing.
using Step = std::vector<const Pass*>;

/// Orders the passes into few steps, with the result that they would have one after another. Transfers that wait for
/// nothing come first. If sections are timed, every other step keeps to one. Passes that run ahead of their turn
/// hold at most `early_bytes` of transient resources in each strand.
std::vector<Step> schedule(const std::deque<Pass>& passes, const FrameResources& resources, Timing timing,
                           std::size_t early_bytes);

}  // namespace rushlight::gpu
