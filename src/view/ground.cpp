#include "view/ground.hpp"

#include <algorithm>

#include "view/framing.hpp"
#include "view/upright.hpp"

namespace rushlight {
namespace {

/// Both ways square to each side of the view, as they would be with no distortion.
std::vector<dvec3> across_sides(Projection view) {
  view.distortion = {};
  const dvec2 far(view.size.width, view.size.height);
  const std::array<dvec2, 4> corners{dvec2(0), {far.x, 0}, far, {0, far.y}};
  std::vector<dvec3> normals;
  for (std::size_t side = 0; side < corners.size(); ++side) {
    const Projection::Ray one = view.ray_through(corners[side]), next = view.ray_through(corners[(side + 1) % 4]);
    const dvec3 along = (next.origin - one.origin) + (next.direction - one.direction);
    normals.push_back(glm::normalize(glm::cross(one.direction, along)));
    normals.push_back(-normals.back());
  }
  return normals;
}

bool is_in_picture(const Projection& view, dvec3 point) {
  // A wide lens has the floor all round it, so its shadows run to the edges.
  if (optics::is_wide(view.distortion)) return false;
  const dvec3 seen = view.project(point);
  return (view.orthographic || seen.z > 0) && seen.x > -1 && seen.y > -1 && seen.x < view.size.width + 1 &&
         seen.y < view.size.height + 1;
}

}  // namespace

std::optional<Ground> GroundPlacer::place(const SceneData& scene, const SettingValues& settings,
                                          const Projection& projection, const Environment& environment, bool still,
                                          std::shared_ptr<const SkyOnFloor>& sky) {
  if (still || settings.ground == GroundKind::none) footing_.reset();
  if (settings.ground == GroundKind::none) return std::nullopt;
  const dvec3 up = upright_axes(scene, settings)[1];
  if (!footing_ || footing_->up != up) {
    std::vector<dvec3> directions = across_sides(projection);
    directions.push_back(-up);
    const Outline outline = framed_outline(scene, directions);
    if (outline.points().empty()) return std::nullopt;
    footing_ = {up, glm::dot(outline.points().back(), up),
                std::ranges::all_of(outline.points(), [&](dvec3 point) { return is_in_picture(projection, point); })};
  }
  const Aabb box = scene.bounds();
  const double radius = box.empty() ? 0 : glm::length(box.half_size());
  if (radius == 0) return std::nullopt;
  // Its rays start clear of the faces that lie on it.
  constexpr double clearance = 2e-4;
  const double height = settings.ground_height.value_or(footing_->height) - clearance * radius;
  if (!sky || !sky->is_for(environment, up)) sky = std::make_shared<SkyOnFloor>(environment, up);
  return Ground{.up = up,
                .middle = box.center() + up * (height - glm::dot(box.center(), up)),
                .half_size = box.half_size() * (1.0 - up),
                .rise = std::max(glm::dot(box.max, up) - height, 0.0),
                .is_all_shown = footing_->is_all_shown,
                .sky = sky};
}

std::optional<double> lowest_in_clips(const SceneData& scene, const SettingValues& settings) {
  const dvec3 up = upright_axes(scene, settings)[1];
  std::optional<double> lowest;
  for_each_moment(scene, [&](const SceneData& posed) {
    const Outline outline = framed_outline(posed, {-up});
    for (const dvec3 point : outline.points()) lowest = std::min(lowest.value_or(INFINITY), glm::dot(point, up));
  });
  return lowest;
}

}  // namespace rushlight
