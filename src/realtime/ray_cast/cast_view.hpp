#pragma once

#include <bit>

#include "realtime/ray_cast/records.h"
#include "view/backend.hpp"

namespace rushlight::realtime {

/// It counts from the job's camera. Its noise follows from its own pose, and not from its place in a list.
inline CastView make_cast_view(const Job& job, const Projection& camera) {
  std::uint32_t seed = job.shot.seed;
  for (const vec3 part : {vec3(camera.origin), vec3(camera.axes[2])}) {
    for (int axis = 0; axis < 3; ++axis) seed = mix_bits(seed + std::bit_cast<std::uint32_t>(part[axis]));
  }
  return {lens_model_of(camera),
          camera.axes,
          camera.origin - job.projection.origin,
          static_cast<float>(camera.near_plane),
          static_cast<float>(std::min(camera.far_plane, 1e30)),
          seed};
}

}  // namespace rushlight::realtime
