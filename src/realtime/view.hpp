#pragma once

#include "realtime/view.h"
#include "view/projection.hpp"

namespace rushlight::realtime {

inline View make_view(const Projection& projection) {
  return {.axes = projection.axes,
          .origin = far_point(projection.origin),
          .size = {projection.size.width, projection.size.height},
          .focal = projection.focal,
          .center = projection.center,
          .skew = static_cast<float>(projection.skew),
          .near_plane = static_cast<float>(projection.near_plane),
          .orthographic = projection.orthographic};
}

}  // namespace rushlight::realtime
