#pragma once

#include "rushlight/image.hpp"

namespace rushlight {

/// How two images differ. Both are taken as linear light over black.
struct Comparison {
  Image errors;     ///< FLIP for each pixel, as one float32 channel: 0 is the same, and 1 is as different as can be.
  double flip = 0;  ///< The mean of `errors`.
  double rmse = 0;  ///< Over pixels and colour channels.
  double mean = 0, reference_mean = 0;
};

/// The images have one size, three or four channels, and are both uint8 (sRGB) or both float32 (light); otherwise it
/// throws Error. Light is compared at each exposure at which some of the reference shows.
Comparison compare_images(const Image& image, const Image& reference);

}  // namespace rushlight
