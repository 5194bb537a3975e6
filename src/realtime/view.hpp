#pragma once

#include "realtime/view.h"
#include "view/projection.hpp"

namespace rushlight::realtime {

/// The same camera, with its picture moved by some pixels.
inline Projection shifted(Projection projection, dvec2 pixels) {
  projection.center += pixels;
  return projection;
}

inline View make_view(const Projection& projection, std::uint32_t tick = 0, float footprint = 1) {
  return {.axes = projection.axes,
          .origin = far_point(projection.origin),
          .size = {projection.size.width, projection.size.height},
          .focal = projection.focal,
          .center = projection.center,
          .skew = static_cast<float>(projection.skew),
          .near_plane = static_cast<float>(projection.near_plane),
          .orthographic = projection.orthographic,
          .tick = tick,
          .footprint = footprint};
}

}  // namespace rushlight::realtime
