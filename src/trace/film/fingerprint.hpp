#pragma once

#include <array>

#include "scene/material_table.hpp"
#include "view/backend.hpp"

namespace rushlight::trace {

inline constexpr std::array fingerprint_parts{
    "camera", "seed", "number of bounces", "geometry", "materials or textures", "lights", "environment", "fog"};

/// A checksum of each part of what a job's samples depend on. Exposure and the like come after the samples.
using Fingerprint = std::array<std::uint32_t, fingerprint_parts.size()>;

/// It poses the scene of a job with a shutter, and leaves it at the job's own moment.
Fingerprint fingerprint_of(const Job& job, int bounces);

/// Its part for materials and textures, over the given rows of the material table.
std::uint32_t fingerprint_of_materials(const SceneData& scene, float emission_scale,
                                       std::span<const MaterialParameter> parameters = material_parameters,
                                       std::span<const MapSlot> maps = material_maps);

}  // namespace rushlight::trace
