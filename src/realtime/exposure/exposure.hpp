#pragma once

#include "realtime/exposure/subjects.hpp"

namespace rushlight::realtime {

/// Empty ones, for the meter's readings of so many views.
gpu::BufferId make_histograms(gpu::FrameGraph& graph, int views = 1);
void add_readings(gpu::FrameGraph& graph, const Subjects& subjects, gpu::BufferId histogram);

/// A float for each histogram: what to multiply cd/m² by. They are not read if the job has an exposure of its own.
gpu::BufferId add_still_exposures(gpu::FrameGraph& graph, const Job& job, gpu::BufferId histograms);
/// The same for one view. In a sequence it adapts over time, as an eye does.
gpu::BufferId add_exposure(gpu::FrameGraph& graph, const Job& job, gpu::BufferId histogram);

}  // namespace rushlight::realtime
