#pragma once

#include <optional>
#include <span>
#include <vector>

#include "rushlight/image.hpp"

// Light, flicker and lag, from the means of blocks of pixels.
namespace rushlight::bench {

/// The mean luminance of some of a picture's blocks, where 1 is the white of its exposure.
using Blocks = std::vector<double>;

/// Reads the 8x8 blocks that mostly show surfaces. The background is right in any renderer, and would hide the rest.
class BlockMeter {
 public:
  static constexpr int side = 8;

  /// `depth` is 0 for background.
  BlockMeter(const Image& depth, float exposure);

  /// From four float32 channels.
  Blocks read(const Image& light) const;

 private:
  struct Block {
    int left, top, right, bottom;
  };
  std::vector<Block> blocks_;
  float exposure_;
};

/// Darker blocks show as black, or nearly, so a ratio of theirs means nothing. It is 7 of 255 in sRGB.
inline constexpr double darkest_block = 0.002;

/// The median of their ratios. None if the reference is black.
std::optional<double> light_ratio(const Blocks& frame, const Blocks& reference);

/// The root mean square of each block's change from one frame to the next, over its mean in the two. None if all are
/// black.
std::optional<double> flicker(std::span<const Blocks> frames);

/// What a picture does after a switch.
struct Response {
  /// The share of the change that a frame shows: the least-squares fit over the blocks, each weighed against its own
  /// light, so that the bright spot beside a lamp does not decide it.
  double progress(const Blocks& frame) const;
  /// The root mean square of the change, over each block's light.
  double size() const;
  /// The first of the frames that shows 90% of the change, counting from 1.
  std::optional<int> lag() const;
  /// The rest of the change, without a part of it. Where the part's frames end, it has finished.
  Response without(const Response& part) const;

  Blocks before, after;  ///< Settled.
  std::vector<Blocks> frames;
};

}  // namespace rushlight::bench
