// A camera for a scene that has none.
#include "core/checks.hpp"
#include "rushlight/renderer.hpp"
#include "scene/scene_data.hpp"

namespace rushlight {
namespace {

constexpr double margin = 1.08;

// A flat thing is seen square on; anything else from the front, a little to the right and above.
dvec3 direction_to_eye(dvec3 half_size) {
  constexpr double flat = 0.12;
  if (half_size.z <= flat * std::min(half_size.x, half_size.y)) return {0, 0, 1};
  if (half_size.y <= flat * std::min(half_size.x, half_size.z)) return glm::normalize(dvec3(0.2, 1.2, 1));
  if (half_size.x <= flat * std::min(half_size.y, half_size.z)) return {1, 0, 0};
  return glm::normalize(dvec3(0.42, 0.36, 1));
}

}  // namespace

Camera framing_camera(const Scene& scene, Size size, float vertical_fov) {
  check_between("fov", vertical_fov, 1e-6, radians(179));
  for (const int side : {size.width, size.height}) check_above_zero("size", side);
  const SceneData& data = SceneData::of(scene);
  const Aabb all = data.bounds();
  const double radius = all.empty() ? 0 : glm::length(all.half_size());
  if (radius == 0) return {.position = {0, 0, 3}, .lens = Perspective{vertical_fov}};

  // Back off until every corner of every object's own box is in view.
  const dmat3 axes = axes_facing(-direction_to_eye(all.half_size()), {0, 1, 0});
  const dvec2 slope = dvec2(static_cast<double>(size.width) / size.height, 1) * (std::tan(vertical_fov / 2) / margin);
  dvec2 high(-std::numeric_limits<double>::infinity());
  dvec2 low = -high;
  data.objects.for_each([&](ObjectId, const ObjectRecord& record) {
    if (!record.is_drawn()) return;
    const Aabb& box = data.local_bounds(record);
    for (int corner = 0; corner < 8 && !box.empty(); ++corner) {
      const dvec3 local = glm::mix(box.min, box.max, dvec3(corner & 1, corner >> 1 & 1, corner >> 2));
      const dvec3 point = (record.world * local - all.center()) * axes;
      high = glm::max(high, dvec2(point) + slope * point.z);
      low = glm::min(low, dvec2(point) - slope * point.z);
    }
  });
  const dvec2 distance = (high - low) / (2.0 * slope);
  const dvec3 eye((high + low) / 2.0, std::max(distance.x, distance.y) + radius / 50);
  return {.position = to_point(all.center() + axes * eye),
          .rotation = to_rotation(axes),
          .lens = Perspective{vertical_fov, static_cast<float>(radius / 100)}};
}

}  // namespace rushlight
