#pragma once

#include "view/backend.hpp"

namespace rushlight {

/// A buffer in colours made for looking at, as four uint8 channels.
Image visualize(const Image& buffer, Look look);

}  // namespace rushlight
