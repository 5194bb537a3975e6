#pragma once

#include "core/convex.hpp"
#include "rushlight/scene.hpp"

namespace rushlight {

/// A Volume in world space.
class PlacedVolume {
 public:
  /// Throws Error if the volume is not valid in the scene.
  PlacedVolume(const SceneData& scene, const Volume& volume);
  PlacedVolume(const PlacedVolume&) = delete;

  const Solid& solid() const { return solid_; }

 private:
  std::vector<dvec3> points_;
  Solid solid_;
};

}  // namespace rushlight
