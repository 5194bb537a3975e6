#pragma once

#include "gpu_scene/fog/records.h"
#include "scene/fogs.hpp"
#include "view/backend.hpp"

namespace rushlight::gpu_scene {

/// Those within `fog.distance` of the eye, the nearest first.
std::vector<const WorldFog*> fog_volumes_of(const Job& job);

bool has_soft_edges(std::span<const WorldFog* const> volumes);

/// For a frame that counts from `origin`. It appends the volume's faces.
Medium pack_fog_volume(const WorldFog& fog, dvec3 origin, std::vector<vec4>& faces);

}  // namespace rushlight::gpu_scene
