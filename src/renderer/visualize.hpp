#pragma once

#include "view/backend.hpp"

namespace rushlight {

/// A buffer in colours made for looking at, as four uint8 channels.
Image visualize(const Image& buffer, Look look);

/// The same for shares from 0 to 1, such as FLIP errors, on a scale that is fixed.
Image heat_picture(const Image& shares);

}  // namespace rushlight
