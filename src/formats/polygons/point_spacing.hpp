#pragma once

#include <span>
#include <vector>

#include "core/math.hpp"

namespace rushlight {

/// For each point of a scanned surface, about how far apart the points round it are: the step of a square grid that is
/// as dense. A stray point gets the spacing of the surface near it. It is 0 if all are at one place. They must be
/// finite.
std::vector<float> measure_spacing(std::span<const vec3> points);

}  // namespace rushlight
