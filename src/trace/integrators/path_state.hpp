#pragma once

#include <array>

#include "trace/bsdf.hpp"
#include "trace/lights/light_tree.hpp"

namespace rushlight::trace {

/// What a ray needs to know of the path that led to it, so that no light is counted twice or missed.
struct PathState {
  /// The relative index of refraction across a surface.
  float eta_at(const Surface& surface) const { return surface.material->bounds_volume ? eta_at_boundary(surface) : 1; }
  float eta_at_boundary(const Surface& surface) const;
  /// What is left of light after `metres` of the ray, which ends on `surface`.
  vec3 transmittance(const Surface& surface, float metres) const;
  /// Goes on from a surface by a sample of one of its lobes. `probability` is that of having picked the lobe.
  void scatter(const Surface& surface, const Bsdf& bsdf, Lobe lobe, const Bsdf::Sample& sample, float probability);
  /// Goes on from a point in fog, which has had all the light that comes straight from a source.
  void leave_fog() {
    from_camera = sharp = false;
    diffused = has_area_light = has_punctual_light = through_glass = true;
  }

  bool from_camera = true;
  bool sharp = true;      ///< Only smooth lobes so far.
  bool diffused = false;  ///< By any surface so far.

  /// Where it last scattered, and the density of its direction there; 0 if light sampling could not have found it.
  Receiver receiver;
  float density = 0;

  // Shadow rays go straight through glass. So the last surface that reflected has had the light beyond any glass: all
  // of it if it was diffuse, and the punctual lights' if it was rough.
  bool has_area_light = false;
  bool has_punctual_light = false;
  bool through_glass = false;  ///< Since that surface.

  /// The volumes that it is in, the innermost last.
  std::array<const PreparedMaterial*, 4> volumes{};
  std::size_t volume_count = 0;
};

/// A surface as lights are chosen for it.
inline Receiver receiver_at(const Surface& surface) {
  return {surface.position, surface.reflectance.transmission > 0 ? vec3(0) : surface.normal};
}

}  // namespace rushlight::trace
