#pragma once

#include <array>

#include "view/backend.hpp"

namespace rushlight::trace {

inline constexpr std::array fingerprint_parts{
    "camera", "seed", "number of bounces", "geometry", "materials or textures", "lights", "environment", "fog"};

/// A checksum of each part of what a job's samples depend on. Exposure and the like come after the samples.
using Fingerprint = std::array<std::uint32_t, fingerprint_parts.size()>;

Fingerprint fingerprint_of(const Job& job, int bounces);

}  // namespace rushlight::trace
