#pragma once

#include <optional>

#include "core/math.hpp"
#include "optics/lens.h"
#include "rushlight/camera.hpp"

namespace rushlight {

struct SceneData;

/// Any camera, for a picture of a given size. Eye space has x right, y down and z forward, in metres.
/// Pixels count from the top left corner, with centres at +0.5:
///   perspective   pixel = center + (focal * (x, y) + (skew * y, 0)) / z
///   orthographic  pixel = center +  focal * (x, y) + (skew * y, 0)
/// A distortion stands in for (x, y) / z: see optics/lens.h. Depth is z, or for a wide lens the distance from the eye.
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
  optics::Distortion distortion{};
  double aperture_radius = 0;  ///< Metres; 0 if all is sharp.
  double inverse_focus = 0;    ///< 1 over the depth that is sharp.
  /// The pose of the camera that this one draws a part for, from another side or another point of the aperture.
  std::optional<Affine> part_of{};
  /// From a host's matrix: see depth_buffer_terms().
  std::optional<dvec4> host_depth_terms{};
  std::uint32_t unseen_layers = 0;  ///< See optics/layer_masks.h.

  /// Whether straight lines stay straight, so that a rasteriser can draw it.
  bool is_linear() const { return distortion.kind == optics::DISTORTION_NONE; }
  /// What lights on the camera follow.
  Affine body() const { return part_of.value_or(Affine{axes, origin}); }

  struct Ray {
    dvec3 origin;
    dvec3 direction;     ///< Not unit: `origin + t * direction` is at depth t.
    bool exists = true;  ///< If not, the pixel is outside the lens's circle, and this runs along the axis.
  };

  /// Through the middle of the aperture.
  Ray ray_through(dvec2 pixel) const {
    if (!is_linear()) return distorted_ray_through(pixel);
    const double y = (pixel.y - center.y) / focal.y;
    const dvec3 across = axes[0] * ((pixel.x - center.x - skew * y) / focal.x) + axes[1] * y;
    return orthographic ? Ray{origin + across, axes[2]} : Ray{origin, axes[2] + across};
  }

  /// (pixel x, pixel y, depth) of a point in the world. Unless it is orthographic, a depth of 0 or less means that no
  /// pixel has the point.
  dvec3 project(dvec3 point) const {
    const dvec3 eye = (point - origin) * axes;
    if (!is_linear()) return project_distorted(eye);
    const dvec2 across(focal.x * eye.x + skew * eye.y, focal.y * eye.y);
    return {center + (orthographic ? across : across / eye.z), eye.z};
  }

  bool operator==(const Projection&) const = default;

  Ray distorted_ray_through(dvec2 pixel) const;
  dvec3 project_distorted(dvec3 eye) const;
};

/// The same pinhole or orthographic camera, for a picture of another size.
Projection resized(Projection projection, Size size);

/// A depth buffer has (x * depth + y) / (z * depth + w). That is what the host's matrix gives. With any other linear
/// lens it runs from 1 at the near plane to 0 at the far one.
dvec4 depth_buffer_terms(const Projection& projection);

/// The same lens for optics/lens.h.
optics::LensModel lens_model_of(const Projection& projection);

/// Throws Error if the camera is not valid in the scene.
Projection make_projection(const SceneData& scene, const Camera& camera, Size size);

}  // namespace rushlight
