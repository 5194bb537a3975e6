#pragma once

#include <span>

#include "rushlight/light.hpp"

namespace rushlight {

/// As load_ies(). Errors give the line and the cause; the caller adds the file.
LightProfile read_ies(std::span<const std::byte> content);

}  // namespace rushlight
