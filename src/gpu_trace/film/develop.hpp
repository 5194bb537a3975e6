#pragma once

#include "gpu_trace/buffers/buffers.hpp"

namespace rushlight::gpu_trace {

/// From a finished film to the `light`, `error` and `picture` that the job wants, and their figures in `work.stats`.
/// `shows_scene` is what trace::run_path_passes() returned.
void develop_film(Work& work, DeviceFilm& film, SampleSet samples, bool shows_scene, Downloads& downloads,
                  FrameResult& result);

}  // namespace rushlight::gpu_trace
