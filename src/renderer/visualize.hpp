#pragma once

#include "view/backend.hpp"

namespace rushlight {

/// A buffer in colours made for looking at, as four uint8 channels.
Image visualize(const Image& buffer, Look look);

/// The sRGB colour of a heat map, for a share from 0 to 1.
vec3 heat_color(float share);

}  // namespace rushlight
