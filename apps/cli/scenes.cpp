#include "scenes.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/spelling.hpp"
#include "view/framing.hpp"

namespace rushlight::cli {
namespace {

Point world_position(const Scene& scene, const Camera& camera) {
  if (!camera.parent) return camera.position;
  const Matrix m = scene.world_matrix(camera.parent);
  const auto row = [&, p = camera.position](int i) { return m[i] * p.x + m[4 + i] * p.y + m[8 + i] * p.z + m[12 + i]; };
  return {row(0), row(1), row(2)};
}

Point middle_of(const Scene& scene) {
  const auto [low, high] = scene.bounds().value_or(Bounds{});
  return {(low.x + high.x) / 2, (low.y + high.y) / 2, (low.z + high.z) / 2};
}

}  // namespace

Demo open_scene(const std::string& name, const LoadOptions& options) {
  constexpr std::string_view demo = "demo:";
  if (name.starts_with(demo)) return make_demo(name.substr(demo.size()));
  return {load_scene(path_from_utf8(name), options)};
}

void go_to(Demo& demo, double seconds) {
  demo.scene.set_time(seconds);
  if (demo.animate) demo.animate(demo.scene, seconds);
}

void apply_settings(const std::vector<std::string>& assignments, Settings& settings) {
  for (const std::string_view assignment : assignments) {
    const std::size_t equals = assignment.find('=');
    if (equals == std::string_view::npos) {
      fail(ErrorCode::invalid_argument, "--set: must be KEY=VALUE, got \"{}\"", assignment);
    }
    at_place("--set", [&] { settings.set(assignment.substr(0, equals), assignment.substr(equals + 1)); });
  }
}

void choose_animation(Scene& scene, const std::string& name) {
  std::set<std::string> known{"all", "none"};
  bool found = known.contains(name);
  for (const ObjectId copy : scene.copies()) {
    const std::vector<ClipInfo> clips = scene.clips(scene.model_of(copy));
    const bool named = std::ranges::count(clips, name, &ClipInfo::name) > 0;
    // The scene file may have said how the copy plays: its start, its speed, and whether it loops.
    const Playback manner = scene.playing(copy).empty() ? Playback{} : scene.playing(copy).front();
    std::vector<Playback> chosen;
    for (std::size_t index = 0; index < clips.size(); ++index) {
      known.insert(clips[index].name);
      if (named ? name != clips[index].name : name != "all" && name != std::to_string(index)) continue;
      chosen.push_back({clips[index].name, manner.time, manner.speed, 1, manner.loop});
    }
    found = found || !chosen.empty();
    if (!chosen.empty() || name == "none") scene.play(copy, chosen);
  }
  if (found) return;
  const std::vector<std::string_view> names(known.begin(), known.end());
  fail(ErrorCode::invalid_argument, "--animation: the scene has no animation \"{}\"; {}", name, suggest(name, names));
}

std::optional<Camera> find_camera(const Scene& scene, const std::string& name) {
  const std::vector<CameraId> ids = scene.cameras();
  if (name.empty())
    return ids.empty() || ignores_cameras(values_of(scene.settings())) ? std::nullopt
                                                                       : std::optional(scene.get(ids.front()));
  std::vector<std::string> known;
  std::optional<Camera> by_index;
  for (const CameraId id : ids) {
    const Camera& camera = scene.get(id);
    if (camera.name == name || (camera.parent && scene.get(camera.parent).name == name)) return camera;
    const std::string index = std::to_string(known.size());
    if (index == name) by_index = camera;
    known.push_back(camera.name.empty() ? index : camera.name);
  }
  if (by_index) return by_index;
  const std::vector<std::string_view> names(known.begin(), known.end());
  fail(ErrorCode::invalid_argument, "--camera: \"{}\" is not among the scene's {} cameras; {}", name, ids.size(),
       suggest(name, names));
}

Camera choose_camera(const Scene& scene, const CameraChoice& choice, Size size) {
  const std::optional<Camera> own = find_camera(scene, choice.camera);
  const float fov = radians(static_cast<float>(choice.fov_degrees.value_or(framed_fov_degrees)));
  const auto frame = choice.for_sequence ? framing_camera_for_clips : framing_camera;
  Camera camera = own ? *own : choice.eye ? Camera{} : frame(scene, size, fov);
  if (std::holds_alternative<HostMatrices>(camera.lens) && !choice.eye) {
    fail(ErrorCode::invalid_argument, "the scene's camera is given as matrices; to change it, give --eye too");
  }

  if (choice.eye || choice.target) {
    const Point eye = choice.eye ? *choice.eye : world_position(scene, camera);
    const Point target = choice.target ? *choice.target : middle_of(scene);
    if (eye == target) fail(ErrorCode::invalid_argument, "--target: must not be where the eye is");
    if (choice.eye && (!own || std::holds_alternative<HostMatrices>(camera.lens))) {
      // A model that is millimetres wide would lie inside the usual near plane.
      constexpr double near_planes_to_target = 100;
      const double distance = std::hypot(target.x - eye.x, target.y - eye.y, target.z - eye.z);
      camera.lens = Perspective{
          .near_plane = std::min(Perspective{}.near_plane, static_cast<float>(distance / near_planes_to_target))};
    }
    camera.position = eye;
    camera.rotation = Camera::looking_at(eye, target, {}, to_vec3(FramingOptions(scene).upright[1])).rotation;
    camera.parent = {};
  }
  if (choice.fov_degrees) {
    if (!std::holds_alternative<Perspective>(camera.lens)) camera.lens = Perspective{};
    std::get<Perspective>(camera.lens).vertical_fov = fov;
  }
  return camera;
}

}  // namespace rushlight::cli
