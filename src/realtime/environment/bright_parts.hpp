#pragma once

#include <vector>

#include "core/math.hpp"
#include "rushlight/image.hpp"

namespace rushlight::realtime {

/// A distant light that stands for a part of an environment map.
struct BrightPart {
  vec3 direction;    ///< Unit; towards it.
  vec3 illuminance;  ///< On a surface that faces it.
  float radius;      ///< Of a disc as wide, at a distance of 1.
};

/// A map's parts that are far brighter than the rest, and which of its light they stand for: in each cell that a part
/// owns, all that a texel has above `ceiling`.
struct BrightParts {
  static constexpr std::size_t most = 12;
  static constexpr int no_owner = -1;

  std::vector<BrightPart> parts;
  float ceiling = 0;  ///< A luminance.
  Size cells;         ///< Texel x is in the column x * cells.width / width, and likewise in y.
  std::vector<int> owners;
};

/// `map` is as Environment has it. There are no parts unless they would hold a fair share of its light.
BrightParts find_bright_parts(const Image& map);

}  // namespace rushlight::realtime
