#pragma once

#include <optional>

#include "core/settings.hpp"
#include "rushlight/image.hpp"

namespace rushlight {

/// The exposure that suits four float32 channels of light.
float meter(const Image& light);

/// The finished picture from four float32 channels of light, on the CPU. With no exposure, it meters.
Image develop(const Image& light, std::optional<float> exposure, const SettingValues& settings);

}  // namespace rushlight
