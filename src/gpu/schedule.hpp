#pragma once

#include <deque>

#include "gpu/transient_pool.hpp"

namespace rushlight::gpu {

/// Passes that run at once: none touches what another writes. Each step waits for all before it. Drivers wait for
/// whole pipelines anyway, so finer barriers gain nothing.
using Step = std::vector<const Pass*>;

/// Orders the passes into few steps, with the result that they would have one after another. Transfers that wait for
/// nothing come first. If sections are timed, every other step keeps to one.
std::vector<Step> schedule(const std::deque<Pass>& passes, const FrameResources& resources, Timing timing);

}  // namespace rushlight::gpu
