#pragma once

#include "realtime/radiance_cache/radiance_cache.hpp"

namespace rushlight::realtime {

/// Fills a cache for many cameras, and returns its grid. Scouts, which are paths through their random pixels, make
/// cells wherever their own paths will end. The cameras have the job's size, and lie within `radius` of its camera.
CacheGrid scout_radiance_cache(gpu::FrameGraph& graph, const Job& job, const PathScene& scene,
                               std::span<const Projection> cameras, double radius, const SceneChanges& changes,
                               RadianceCache& cache);

}  // namespace rushlight::realtime
