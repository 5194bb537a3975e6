#pragma once

#include <array>
#include <vector>

#include "rushlight/image.hpp"
#include "trace/camera/camera_rays.hpp"

namespace rushlight::trace {

/// The sums over the samples of a Tile's pixels. Samples are added in order, so the sums do not depend on where a
/// render paused.
struct FilmTile {
  struct Sums {
    dvec4 light{0};
    double squares = 0;  ///< Of luminance.
  };

  void add(int pixel, vec4 light);
  vec4 mean(int pixel) const { return count > 0 ? pixels[pixel].light / static_cast<double>(count) : dvec4(0); }
  /// The standard error of a pixel's luminance, were its samples independent. They are stratified, which does better.
  double error(int pixel) const;

  std::int64_t count = 0;  ///< Of each pixel's samples.
  std::array<Sums, Tile::area> pixels;
};

/// A picture in the making. Each tile holds the samples from `first_sample` on.
struct Film {
  Film(Size picture, int first);

  int fewest_samples() const;
  /// Takes in the samples that follow its own. Throws Error if there is a gap or an overlap.
  void append(const Film& later);

  /// Four channels.
  Image light() const;
  /// FilmTile::error() in one channel.
  Image errors() const;
  /// The root mean square of each pixel's error over its luminance. A tenth of the picture's mean is added to each
  /// luminance, so that noise too dark to see does not count.
  double noise() const;

  Size size;
  int first_sample;
  std::vector<FilmTile> tiles;  ///< In rows.
};

}  // namespace rushlight::trace
