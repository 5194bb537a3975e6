#pragma once

#include "gpu_trace/whitted/occluder.h"
#include "scene/scene_data.hpp"

namespace rushlight::gpu_trace {

/// For rays that count from `origin`.
std::vector<Occluder> list_occluders(const SceneData& scene, dvec3 origin);

}  // namespace rushlight::gpu_trace
