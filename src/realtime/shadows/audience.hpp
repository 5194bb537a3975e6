#pragma once

#include "gpu_scene/lights/records.h"
#include "realtime/raster/raster_view.hpp"
#include "scene/scene_data.hpp"

namespace rushlight::realtime {

/// The cameras that one set of shadow maps serves.
class Audience {
 public:
  struct Member {
    const Projection& camera;
    RasterView frustum;
  };

  explicit Audience(std::span<const Projection> cameras) {
    for (const Projection& camera : cameras) members.push_back({camera, make_raster_view(camera, 0)});
  }

  /// Whether a lamp's range reaches into any view.
  bool sees(const WorldLight& lamp) const {
    const float range = std::min(lamp.range, BOUNDLESS);
    return std::ranges::any_of(members, [&](const Member& member) {
      const vec4 position(lamp.position - member.camera.origin, 1);
      return std::ranges::all_of(member.frustum.planes,
                                 [&](vec4 plane) { return glm::dot(plane, position) >= -range; });
    });
  }

  /// The greatest `measure(camera)`.
  auto most(const auto& measure) const {
    auto greatest = measure(members.front().camera);
    for (const Member& member : std::span(members).subspan(1)) greatest = std::max(greatest, measure(member.camera));
    return greatest;
  }

  std::vector<Member> members;
};

}  // namespace rushlight::realtime
