#pragma once

#include <array>

#include "optics/bsdf_sampling.h"
#include "trace/lights/light_tree.hpp"
#include "trace/world/surface.hpp"

namespace rushlight::trace {

using Lobe = std::uint32_t;
using optics::LOBE_COUNT, optics::LOBE_DIFFUSE, optics::LOBE_TRANSMISSION;
using optics::LobeProbabilities, optics::LobeSample;

/// What a ray needs to know of the path that led to it, so that no light is counted twice or missed.
struct PathState {
  /// Tells a surface's BSDF of the media on its two sides, and weighs its lobes. Call it once for each surface.
  LobeProbabilities prepare_to_scatter(Surface& surface) const;
  /// What is left of light after `metres` of the ray, which ends on `surface`.
  vec3 transmittance(const Surface& surface, float metres) const;
  /// Goes on from a surface by a sample of one of its lobes. `probability` is that of having picked the lobe.
  void scatter(const Surface& surface, Lobe lobe, const LobeSample& sample, float probability);
  /// Goes on from a point in fog, which has had all the light that comes straight from a source.
  void leave_fog() {
    from_camera = sharp = false;
    diffused = has_area_light = has_punctual_light = through_glass = true;
  }

  bool from_camera = true;
  bool sharp = true;      ///< Only smooth lobes so far.
  bool diffused = false;  ///< By any surface so far.

  /// Where it last scattered, and the pdf of its direction there; 0 if light sampling could not have found it.
  Receiver receiver;
  float pdf = 0;

  // Shadow rays go straight through glass. So the last surface that reflected has had the light beyond any glass: all
  // of it if it was diffuse, and the punctual lights' if it was rough.
  bool has_area_light = false;
  bool has_punctual_light = false;
  bool through_glass = false;  ///< Since that surface.

  /// The volumes that it is in, the innermost last.
  static constexpr std::size_t most_volumes = 4;  ///< Enough for a bubble in ice, in a drink, in its glass.
  std::array<const PreparedMaterial*, most_volumes> volumes{};
  std::size_t volume_count = 0;
};

/// A surface as lights are chosen for it.
inline Receiver receiver_at(const Surface& surface) {
  return {surface.position, surface.bsdf.base.transmission > 0 ? vec3(0) : surface.bsdf.normal};
}

}  // namespace rushlight::trace
