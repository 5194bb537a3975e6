#pragma once

#include <array>

#include "optics/dispersion.h"
#include "optics/transport.h"
#include "trace/lights/light_tree.hpp"
#include "trace/world/visibility.hpp"

namespace rushlight::trace {

using Lobe = std::uint32_t;
using optics::LOBE_COUNT, optics::LOBE_DIFFUSE, optics::LOBE_TRANSMISSION;
using optics::LobeProbabilities, optics::LobeSample;

/// What a ray needs to know of the path that led to it, so that no light is counted twice or missed.
struct PathState : optics::PathHistory {
  PathState() : PathHistory(optics::history_at_camera()) {}

  /// Tells a surface's BSDF of the media on its two sides, and weighs its lobes. Call it once for each surface.
  LobeProbabilities prepare_to_scatter(Surface& surface) const;
  /// What is left of light after `metres` of the ray, which ends on `surface`.
  vec3 transmittance(const Surface& surface, float metres) const;
  /// Goes on from a surface by a sample of one of its lobes. Its pdf includes that of having picked the lobe.
  void scatter(const Surface& surface, Lobe lobe, const LobeSample& sample);
  /// Turns the ray that led to a scattering into `next`, which goes on from it. The camera's mask holds only through
  /// glass.
  void redirect(Ray& ray, const Ray& next) const {
    // Field by field: a block copy of what was just written in pieces would stall.
    for (int axis = 0; axis < 3; ++axis)
      ray.origin[axis] = next.origin[axis], ray.direction[axis] = next.direction[axis];
    ray.t_min = next.t_min;
    ray.t_max = next.t_max;
    ray.leaving = next.leaving;
    ray.heeds = scattered_traits;
    if (!only_transmitted) ray.unseen_layers = 0;
  }
  void leave_fog() { static_cast<PathHistory&>(*this) = optics::history_after_fog(*this); }

  Receiver receiver;  ///< Where it last scattered.
  vec2 sky_guide{0};  ///< See optics::Bounce.

  float wavelength = optics::D_LINE;  ///< At which dispersive volumes bend it.

  /// The volumes that it is in, the innermost last.
  std::array<const PreparedMaterial*, optics::MOST_NESTED_VOLUMES> volumes{};
  std::size_t volume_count = 0;
};

inline bool disperses(const Surface& surface) {
  return surface.material->bounds_volume && is_dispersive(surface.material->factors);
}

/// A surface as lights are chosen for it.
inline Receiver receiver_at(const Surface& surface) {
  return {surface.position, receiver_normal(surface.bsdf)};
}

}  // namespace rushlight::trace
