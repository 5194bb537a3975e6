#pragma once

#include <map>

#include "realtime/shadows/records.h"
#include "realtime/shadows/tiles.hpp"
#include "view/backend.hpp"

namespace rushlight::realtime {

/// Fits maps for the suns round shells of the view. A map has a margin, and stays where it is, on a grid in the
/// world, until its shell moves out of it.
class Cascades {
 public:
  struct Map {
    Face face;
    Cascade record{};
  };
  struct ShadowedSun {
    std::map<int, Map> maps;  ///< By their rung on a fixed ladder of distances.
  };

  /// Follows the suns in `slots`, and the casters. The maps want at most half of an atlas that is four times `side`.
  void plan(const Job& job, const Projection& camera, std::span<const std::uint32_t> slots,
            std::span<const CasterChange> changes, Tiles& tiles, int side);

  std::map<std::uint32_t, ShadowedSun> suns;  ///< By slot.
  std::optional<double> reach;  ///< The distance past which the maps are too coarse for surfaces, if the scene goes on.
};

}  // namespace rushlight::realtime
