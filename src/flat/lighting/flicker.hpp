#pragma once

#include "rushlight/flat/light.hpp"

namespace rushlight::flat {

/// What multiplies a light's brightness at a time: within `flicker` of 1, and 1 on average.
float flicker_at(const Light& light, double seconds);

}  // namespace rushlight::flat
