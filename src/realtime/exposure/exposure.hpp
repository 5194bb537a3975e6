#pragma once

#include "realtime/exposure/subjects.hpp"

namespace rushlight::realtime {

/// One float: what to multiply cd/m² by. In a sequence it adapts over time, as an eye does.
gpu::BufferId add_exposure(gpu::FrameGraph& graph, const Subjects& subjects, const Job& job);

}  // namespace rushlight::realtime
