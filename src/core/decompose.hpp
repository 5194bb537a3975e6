#pragma once

#include <optional>

#include "core/math.hpp"

namespace rushlight {

/// An affine map as the hierarchy can hold it: `inner`, then `outer`.
struct Decomposed {
  Transform outer;
  std::optional<Rotation> inner;  ///< Only a map that shears needs it.
};

Decomposed decompose(const Affine& affine);

}  // namespace rushlight
