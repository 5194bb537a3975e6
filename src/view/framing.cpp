// A camera for a scene that has none.
#include "view/framing.hpp"

#include <algorithm>

#include "core/checks.hpp"
#include "view/upright.hpp"

namespace rushlight {
namespace {

constexpr double usual_room = 1.08;  ///< The picture's size over the scene's in it.
constexpr dvec3 usual_direction(0.42, 0.36, 1);
/// An object that is smaller than this share of the largest has been scaled out of sight.
constexpr double vanishing_share = 1e-5;

using Moments = std::function<void(const std::function<void(const SceneData&)>&)>;

// A flat thing is seen square on; anything else from the front, a little to the right and above.
dvec3 direction_to_eye(dvec3 half_size) {
  constexpr double flat = 0.12;
  if (half_size.z <= flat * std::min(half_size.x, half_size.y)) return {0, 0, 1};
  if (half_size.y <= flat * std::min(half_size.x, half_size.z)) return glm::normalize(dvec3(0.2, 1.2, 1));
  if (half_size.x <= flat * std::min(half_size.y, half_size.z)) return {1, 0, 0};
  return glm::normalize(usual_direction);
}

/// Whether next to none of the scene would show from a direction, since its faces look the other way.
bool turns_its_back(const SceneData& scene, dvec3 to_eye) {
  constexpr std::size_t most_triangles = 256;  // Of each object.
  constexpr double least_share = 0.05;
  double shown = 0, all = 0;
  scene.objects.for_each([&](ObjectId, const ObjectRecord& record) {
    if (!record.is_drawn()) return;
    const Mesh& mesh = scene.meshes[record.object.mesh].mesh;
    const dmat3& linear = record.mesh_to_world().linear;
    const bool shows_backs = record.pose || scene.material_or_default(record.object.material).double_sided;
    const std::size_t stride = mesh.indices.size() / 3 / most_triangles + 1;
    for (std::size_t first = 0; first < mesh.indices.size(); first += 3 * stride) {
      const auto corner = [&](int index) {
        return linear * dvec3(to_glm(mesh.positions[mesh.indices[first + index]]));
      };
      const double area =
          glm::dot(glm::cross(corner(1) - corner(0), corner(2) - corner(0)), to_eye) * static_cast<double>(stride);
      all += std::abs(area);
      if (shows_backs || (area > 0) != (glm::determinant(linear) < 0)) shown += std::abs(area);
    }
  });
  return shown < least_share * all;
}

double least_size_in(const SceneData& scene) {
  double largest = 0;
  scene.objects.for_each([&](ObjectId, const ObjectRecord& record) {
    const Aabb box = record.is_drawn() ? record.mesh_to_world() * scene.local_bounds(record) : Aabb{};
    if (!box.empty()) largest = std::max(largest, 2 * glm::length(box.half_size()));
  });
  return vanishing_share * largest;
}

Outline outline_of(const Moments& moments, std::vector<dvec3> directions) {
  Outline outline(std::move(directions));
  moments([&](const SceneData& scene) { outline.add(scene, least_size_in(scene)); });
  return outline;
}

dvec2 slopes_of(Size size, float vertical_fov) {
  return dvec2(static_cast<double>(size.width) / size.height, 1) * double{std::tan(vertical_fov / 2)};
}

/// The normals of the sides of a view with these slopes, and of narrower ones.
std::vector<dvec3> side_normals(const dmat3& axes, dvec2 slopes, std::initializer_list<double> shares) {
  std::vector<dvec3> normals;
  for (const int axis : {0, 1}) {
    for (const double side : {-1, 1}) {
      for (const double share : shares) normals.push_back(axes[axis] * side + axes[2] * (slopes[axis] * share));
    }
  }
  return normals;
}

/// Where the two sides of a view meet if both touch the points: along an axis of the picture, and towards the eye.
dvec2 apex_of(std::span<const dvec3> points, int axis, double slope) {
  double high = -std::numeric_limits<double>::infinity(), low = -high;
  for (const dvec3 point : points) {
    high = std::max(high, point[axis] + slope * point.z);
    low = std::min(low, point[axis] - slope * point.z);
  }
  return {(high + low) / 2, (high - low) / (2 * slope)};
}

/// The camera's right, up and back. Angles that are given hold whatever the scene's shape.
dmat3 axes_of_view(const SceneData& scene, const Aabb& all, const FramingOptions& options) {
  const dmat3& upright = options.upright;
  if (!options.azimuth && !options.elevation) {
    const dvec3 usual = upright * direction_to_eye(glm::abs(all.half_size() * upright));
    return axes_facing(turns_its_back(scene, usual) ? usual : -usual, upright[1]);
  }
  const double azimuth = options.azimuth.value_or(std::atan2(usual_direction.x, usual_direction.z));
  const double elevation = options.elevation.value_or(std::asin(glm::normalize(usual_direction).y));
  const dvec3 right(std::cos(azimuth), 0, -std::sin(azimuth));
  const dvec3 back(std::sin(azimuth) * std::cos(elevation), std::sin(elevation),
                   std::cos(azimuth) * std::cos(elevation));
  return upright * dmat3(right, glm::cross(back, right), back);
}

Camera frame(const SceneData& scene, const Moments& moments, const FramingOptions& options, Size size,
             float vertical_fov) {
  check_between("fov", vertical_fov, 1e-6, radians(179));
  for (const int side : {size.width, size.height}) check_above_zero("size", side);
  const Aabb all = outline_of(moments, axis_directions()).bounds();
  const double radius = all.empty() ? 0 : glm::length(all.half_size());
  if (radius == 0) return {.position = {0, 0, 3}, .lens = Perspective{vertical_fov}};

  const dmat3 axes = axes_of_view(scene, all, options);
  const dvec2 slopes = slopes_of(size, vertical_fov) / (options.margin ? 1 / (1 - 2 * *options.margin) : usual_room);
  std::vector<dvec3> directions = side_normals(axes, slopes, {1, 0.7, 0.45, 0.25, 0.1});
  directions.push_back(axes[2]);
  const Outline outline = outline_of(moments, directions);
  std::vector<dvec3> points;
  for (const dvec3 point : outline.points()) points.push_back((point - all.center()) * axes);

  // It backs off until all is in view. Along the axis that then has room to spare, a narrower view finds the middle.
  const double fitting = std::max(apex_of(points, 0, slopes.x).y, apex_of(points, 1, slopes.y).y);
  const double clearance = radius / 50;  // Twice the near plane's distance.
  dvec3 eye(0, 0, std::max(fitting + (options.margin ? 0 : clearance), points.back().z + clearance));
  for (const int axis : {0, 1}) {
    double narrow = 0, wide = slopes[axis];
    for (int step = 0; step < 40; ++step)
      (apex_of(points, axis, (narrow + wide) / 2).y > eye.z ? narrow : wide) = (narrow + wide) / 2;
    eye[axis] = apex_of(points, axis, wide).x;
  }
  return {.position = to_point(all.center() + axes * eye),
          .rotation = to_rotation(axes),
          .lens = Perspective{vertical_fov, static_cast<float>(radius / 100)}};
}

Moments whole_clips(const SceneData& scene) {
  return [&](const auto& visit) { for_each_moment(scene, visit); };
}

bool frames_whole_clips(const Scene& scene, const Camera& camera, Size size) {
  if (!is_animated(SceneData::of(scene))) return true;
  const dmat3 axes = to_affine(Transform{.rotation = camera.rotation}).linear;
  const std::vector<dvec3> sides =
      side_normals(axes, slopes_of(size, std::get<Perspective>(camera.lens).vertical_fov), {1});
  const Outline outline = outline_of(whole_clips(SceneData::of(scene)), sides);
  for (std::size_t side = 0; side < outline.points().size(); ++side) {
    if (glm::dot(outline.points()[side] - to_glm(camera.position), sides[side]) > 0) return false;
  }
  return true;
}

}  // namespace

FramingOptions::FramingOptions(const Scene& scene) {
  const SettingValues settings = values_of(scene.settings());
  margin = settings.framing_margin;
  if (settings.framing_azimuth) azimuth = glm::radians(*settings.framing_azimuth);
  if (settings.framing_elevation) elevation = glm::radians(*settings.framing_elevation);
  upright = upright_axes(SceneData::of(scene), settings);
}

bool ignores_cameras(const SettingValues& settings) {
  return settings.framing == Framing::on || settings.framing_margin || settings.framing_azimuth ||
         settings.framing_elevation;
}

Outline framed_outline(const SceneData& scene, std::vector<dvec3> directions) {
  return outline_of([&](const auto& visit) { visit(scene); }, std::move(directions));
}

Camera framing_camera(const Scene& scene, Size size, float vertical_fov) {
  const SceneData& data = SceneData::of(scene);
  return frame(
      data, [&](const auto& visit) { visit(data); }, FramingOptions(scene), size, vertical_fov);
}

Camera framing_camera_for_clips(const Scene& scene, Size size, float vertical_fov) {
  return frame(SceneData::of(scene), whole_clips(SceneData::of(scene)), FramingOptions(scene), size, vertical_fov);
}

const Camera& AutomaticCamera::for_still(const Scene& scene, Size size) {
  const SceneData& data = SceneData::of(scene);
  const FramingOptions options(scene);
  const bool same = scene_ == data.lineage && size_ == size && options_ == options && !holds_clips_ &&
                    !data.objects.changed_since(objects_) && !data.meshes.changed_since(meshes_) &&
                    !data.materials.changed_since(materials_);
  if (same) return camera_;
  *this = {};
  camera_ = framing_camera(scene, size);
  scene_ = data.lineage;
  size_ = size;
  options_ = options;
  std::tie(objects_, meshes_, materials_) = std::tuple(data.objects.now(), data.meshes.now(), data.materials.now());
  return camera_;
}

const Camera& AutomaticCamera::for_sequence(const Scene& scene, Size size) {
  if (scene_ != SceneData::of(scene).lineage || options_ != FramingOptions(scene)) for_still(scene, size);
  if (!std::exchange(holds_clips_, true) && !frames_whole_clips(scene, camera_, size))
    camera_ = framing_camera_for_clips(scene, size);
  return camera_;
}

}  // namespace rushlight
