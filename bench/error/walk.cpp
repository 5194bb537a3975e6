#include "error/walk.hpp"

#include <algorithm>

#include "frames.hpp"
#include "scene/scene_data.hpp"
#include "view/projection.hpp"

namespace rushlight::bench {
namespace {

/// In each second. That is a walking pace in a room, and suits a scene of any scale.
constexpr double median_depths_walked = 0.25;
constexpr double radians_turned = radians(20);
/// Of the way to the nearest wall.
constexpr double share_of_room_walked = 0.8;

/// The same view, from a camera with no parent.
Camera in_the_world(const Scene& scene, Camera camera) {
  if (!camera.parent) return camera;
  const Affine parent = to_affine(scene.world_matrix(camera.parent));
  const dmat3 axes = parent.linear * to_matrix(camera.rotation);
  camera.position = to_point(parent * to_glm(camera.position));
  camera.rotation = to_rotation(axes_facing(-axes[2], axes[1]));
  camera.parent = {};
  return camera;
}

/// From the end of the walk to its start. It comes from behind if there is room, and else from where there is most.
dvec3 find_way(const Scene& scene, const Camera& goal, const Projection& view, double seconds) {
  Renderer renderer(RendererKind::whitted);
  const auto depth_from = [&](const Camera& camera, Size size) {
    return renderer.render_still(scene, {.size = size, .camera = camera, .buffers = {"depth"}}).image("depth");
  };
  constexpr int probe_side = 48;
  const double scale = median_depth(depth_from(goal, divide_up(view.size, divide_up(view.size.height, probe_side))));
  const double wanted = scale * median_depths_walked * seconds;
  // Level, unless the camera looks straight up or down.
  const dmat3 axes = axes_facing(view.axes[2], {0, 1, 0});
  const dvec3 right = axes[0], back = glm::cross(right, dvec3(0, 1, 0));
  dvec3 way(0);
  for (const dvec3 direction : {back, right, -right, -back}) {
    const Camera probe = Camera::looking_at(to_point(view.origin), to_point(view.origin + direction * scale),
                                            Perspective{radians(60), static_cast<float>(scale / 1000)});
    const double length =
        std::min(wanted, share_of_room_walked * room_ahead(depth_from(probe, {probe_side, probe_side})));
    if (length > glm::length(way)) way = direction * length;
    if (length == wanted) break;
  }
  return way;
}

}  // namespace

double median_depth(const Image& depth) {
  std::vector<float> depths;
  std::ranges::copy_if(depth.values<float>(), std::back_inserter(depths), [](float metres) { return metres > 0; });
  if (depths.empty()) return 1;
  const auto middle = depths.begin() + std::ssize(depths) / 2;
  std::ranges::nth_element(depths, middle);
  return *middle;
}

double room_ahead(const Image& depth) {
  double least = std::numeric_limits<double>::infinity();
  for (int y = depth.height() / 3; y < depth.height() - depth.height() / 3; ++y) {
    for (int x = depth.width() / 3; x < depth.width() - depth.width() / 3; ++x) {
      const double metres = depth.values<float>()[y * depth.width() + x];
      if (metres > 0) least = std::min(least, metres);
    }
  }
  return least;
}

bool camera_moves(Demo& demo) {
  if (demo.scene.cameras().empty()) return false;
  const auto view_at = [&](double seconds) {
    go_to(demo, seconds);
    return make_projection(SceneData::of(demo.scene), camera_of(demo.scene, {}), {1, 1});
  };
  const Projection later = view_at(1.0 / frames_per_second);
  return view_at(0) != later;
}

void add_walk(Demo& demo, const Camera& goal, Size size, double seconds) {
  Scene& scene = demo.scene;
  const Camera end = in_the_world(scene, goal);
  const Projection view = make_projection(SceneData::of(scene), end, size);
  const dvec3 way = find_way(scene, end, view, seconds), eye = view.origin;
  // A demo may go on setting its own camera, so the walk takes that one over.
  const CameraId id = scene.cameras().empty() ? scene.add(end) : scene.cameras().front();
  demo.animate = [=, own = std::move(demo.animate)](Scene& moving, double now) {
    if (own) own(moving, now);
    Camera camera = end;
    if (now != seconds) {
      const Rotation turn = Rotation::about({0, 1, 0}, static_cast<float>(radians_turned * (seconds - now)));
      // About the eye, which a host's matrices may put far from the camera's position.
      camera.position = to_point(eye + way * (1 - now / seconds) + to_matrix(turn) * (to_glm(end.position) - eye));
      camera.rotation = turn * end.rotation;
    }
    moving.set(id, camera);
  };
}

}  // namespace rushlight::bench
