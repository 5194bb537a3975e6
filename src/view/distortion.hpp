#pragma once

#include "optics/lens.h"
#include "rushlight/camera.hpp"

namespace rushlight {

/// A valid lens's coefficients, as optics/lens.h takes them. One that bends nothing has none, and is a pinhole.
optics::Distortion distortion_of(const Calibrated& lens);

}  // namespace rushlight
