#pragma once

#include "rushlight/image.hpp"

namespace rushlight::trace {

/// What the camera sees, as float32 means over each pixel. A sample that meets no surface adds only emission.
struct Guides {
  /// They take the same points as the light's samples, so that a texture's noise divides out. Past this many, little is
  /// left.
  static constexpr int most_samples = 256;

  explicit Guides(Size size)
      : albedo(size, 3, PixelType::float32),
        normal(size, 3, PixelType::float32),
        depth(size, 1, PixelType::float32),
        emission(size, 1, PixelType::float32) {}

  Image albedo;    ///< Three channels.
  Image normal;    ///< Three channels, in the world.
  Image depth;     ///< Metres along the view axis.
  Image emission;  ///< The luminance that lamps, emitters and the background give the camera themselves, before fog.
};

/// Filters four channels of light, by Open Image Denoise in a build that has it, and else by guided_filter(). `errors`
/// is Film::errors(), or empty if they are not known. It runs in the caller's task arena.
void denoise(Image& light, const Guides& guides, const Image& errors);

}  // namespace rushlight::trace
