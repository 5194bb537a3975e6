#include "rushlight/calibration.hpp"

#include "core/checks.hpp"
#include "core/error.hpp"
#include "scene/scene_data.hpp"
#include "view/projection.hpp"

namespace rushlight {
namespace {

/// Where a Projection has the centre of the top left pixel.
constexpr double first_pixel = 0.5;

Projection checked_projection(const Scene& scene, const Camera& camera, Size size) {
  check_between("width", size.width, 1, Image::max_side);
  check_between("height", size.height, 1, Image::max_side);
  return at_place("camera", [&] { return make_projection(SceneData::of(scene), camera, size); });
}

}  // namespace

CameraMatrices camera_matrices(const Scene& scene, const Camera& camera, Size size) {
  const Projection view = checked_projection(scene, camera, size);
  CameraMatrices matrices{view.focal.x, view.focal.y, view.center.x - first_pixel, view.center.y - first_pixel,
                          view.skew};
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 3; ++column) matrices.world_to_camera[4 * column + row] = view.axes[row][column];
    matrices.world_to_camera[12 + row] = -glm::dot(view.axes[row], view.origin);
  }
  matrices.world_to_camera[15] = 1;
  return matrices;
}

std::vector<ProjectedPoint> project_points(const Scene& scene, const Camera& camera, Size size,
                                           std::span<const Point> points) {
  const Projection view = checked_projection(scene, camera, size);
  constexpr double none = std::numeric_limits<double>::quiet_NaN();
  std::vector<ProjectedPoint> projected;
  projected.reserve(points.size());
  for (const Point& point : points) {
    const dvec3 seen = view.project(to_glm(point));
    projected.push_back(view.orthographic || seen.z > 0
                            ? ProjectedPoint{seen.x - first_pixel, seen.y - first_pixel, seen.z}
                            : ProjectedPoint{none, none, none});
  }
  return projected;
}

}  // namespace rushlight
