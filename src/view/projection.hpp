#pragma once

#include "core/math.hpp"
#include "rushlight/camera.hpp"

namespace rushlight {

struct SceneData;

/// Any camera, for a picture of a given size. Eye space has x right, y down and z forward, in metres.
/// Pixels count from the top left corner, with centres at +0.5:
///   perspective   pixel = center + (focal * (x, y) + (skew * y, 0)) / z
///   orthographic  pixel = center +  focal * (x, y) + (skew * y, 0)
struct Projection {
  dvec3 origin{0};
  dmat3 axes{1.0};  ///< Eye to world; orthonormal. A host's left-handed matrices make its determinant -1.
  Size size;
  dvec2 focal{1};
  dvec2 center{0};
  double skew = 0;
  double near_plane = 0;
  double far_plane = 0;  ///< Infinite in perspective.
  bool orthographic = false;

  struct Ray {
    dvec3 origin;
    dvec3 direction;  ///< Not unit: `origin + t * direction` is at depth t.
  };

  Ray ray_through(dvec2 pixel) const {
    const double y = (pixel.y - center.y) / focal.y;
    const dvec3 across = axes[0] * ((pixel.x - center.x - skew * y) / focal.x) + axes[1] * y;
    return orthographic ? Ray{origin + across, axes[2]} : Ray{origin, axes[2] + across};
  }

  /// (pixel x, pixel y, depth) of a point in the world.
  dvec3 project(dvec3 point) const {
    const dvec3 eye = (point - origin) * axes;
    const dvec2 across(focal.x * eye.x + skew * eye.y, focal.y * eye.y);
    return {center + (orthographic ? across : across / eye.z), eye.z};
  }

  bool operator==(const Projection&) const = default;
};

/// Throws Error if the camera is not valid in the scene.
Projection make_projection(const SceneData& scene, const Camera& camera, Size size);

}  // namespace rushlight
