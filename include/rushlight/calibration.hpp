#pragma once

#include <span>
#include <vector>

#include "rushlight/scene.hpp"

// Any camera in OpenCV's terms, for annotations. Camera space has x right, y down and z forward, in metres. The centre
// of the top left pixel is (0, 0).
namespace rushlight {

struct CameraMatrices {
  /// The camera matrix is (fx, skew, cx; 0, fy, cy; 0, 0, 1). An orthographic camera's fx and fy are pixels to the
  /// metre, and an equirectangular one's are pixels to the radian.
  double fx = 0, fy = 0, cx = 0, cy = 0, skew = 0;
  Matrix world_to_camera{};
};

/// For a picture of that size. Throws Error if the camera is not valid in the scene.
RUSHLIGHT_API CameraMatrices camera_matrices(const Scene& scene, const Camera& camera, Size size);

/// All three are NaN for a point that the lens cannot see, such as one behind a pinhole.
struct ProjectedPoint {
  double x = 0, y = 0;  ///< They may lie outside the picture.
  double depth = 0;     ///< As the `depth` buffer has it.
};

/// Where points of the world land in a picture of that size, through the camera's distortion.
RUSHLIGHT_API std::vector<ProjectedPoint> project_points(const Scene& scene, const Camera& camera, Size size,
                                                         std::span<const Point> points);

}  // namespace rushlight
