#include "error/changes.hpp"

#include <algorithm>

#include "core/settings.hpp"
#include "error/measures.hpp"
#include "error/walk.hpp"
#include "scene/scene_data.hpp"
#include "view/projection.hpp"

namespace rushlight::bench {
namespace {

/// What takes longer than this to show has the lag of one frame more.
constexpr int settling_frames = frames_per_second;
/// One cycle of the camera's jitter.
constexpr int flicker_frames = 16;
/// Averaged into a settled picture, to quieten it.
constexpr int settled_frames = 4;
/// A smaller change is lost in the frames' noise, and has no lag.
constexpr double least_change = 0.03;

/// Frames from where the playback stopped.
class FixedView {
 public:
  FixedView(const Scene& scene, Playback& playback, const Image& depth, float exposure)
      : projection(
            make_projection(SceneData::of(scene), camera_of(scene, {.camera = playback.shot.camera}), depth.size())),
        scale(median_depth(depth)),
        scene_(scene),
        playback_(playback),
        meter_(depth, exposure) {}

  void skip() { playback_.renderer.render_frame(scene_, playback_.shot); }

  Blocks next() {
    Shot shot = playback_.shot;
    shot.buffers = {"light"};
    return meter_.read(playback_.renderer.render_frame(scene_, shot).image("light"));
  }

  Blocks settle() {
    for (int frame = 0; frame < settling_frames; ++frame) skip();
    Blocks mean = next();
    for (int count = 2; count <= settled_frames; ++count)
      std::ranges::transform(mean, next(), mean.begin(),
                             [&](double old, double now) { return old + (now - old) / count; });
    return mean;
  }

  const Projection projection;
  const double scale;

 private:
  const Scene& scene_;
  Playback& playback_;
  BlockMeter meter_;
};

/// In the open, and about as bright on what is round it as the picture is.
PointLight test_lamp(const FixedView& view, const Image& depth, float exposure, float light_scale) {
  const Projection::Ray middle = view.projection.ray_through(dvec2(depth.width(), depth.height()) / 2.0);
  const double reach = view.scale / 2, metres = std::min(reach, room_ahead(depth) / 2);
  constexpr double lux_at_white = pi / 2;  // It makes a surface of albedo 0.5 a quarter of white.
  return {.position = to_point(middle.origin + middle.direction * metres),
          .intensity = static_cast<float>(lux_at_white / exposure * reach * reach / light_scale),
          .radius = static_cast<float>(metres / 50)};
}

/// To a change, and to its undoing.
using Responses = std::array<Response, 2>;

/// Puts `first` in the place of `second`, and back; none is darkness. A lamp that is there both times is moved. Frames
/// are read, which is slow, only until `seen_enough(which, response)`.
Responses change_lamp(Scene& scene, FixedView& view, const std::optional<PointLight>& first, const PointLight& second,
                      const std::function<bool(int, const Response&)>& seen_enough) {
  LightId id;
  const auto put = [&](const std::optional<PointLight>& lamp) {
    if (id && lamp) return scene.set(id, *lamp);
    if (id) scene.remove(id);
    id = lamp ? scene.add(*lamp) : LightId{};
  };
  put(first);
  const Blocks with_first = view.settle();
  put(second);
  const Blocks with_second = view.settle();
  Responses responses{Response{with_second, with_first}, Response{with_first, with_second}};
  const auto watch = [&](int which) {
    std::vector<Blocks>& frames = responses[which].frames;
    do frames.push_back(view.next());
    while (frames.size() < settling_frames && !seen_enough(which, responses[which]));
  };
  put(first);
  watch(0);
  for (std::size_t shown = responses[0].frames.size(); shown < settling_frames; ++shown) view.skip();
  put(second);
  watch(1);
  put(std::nullopt);
  return responses;
}

void add_slower_lag(const char* name, const Responses& responses, Case& result) {
  if (responses[0].size() < least_change) return;
  const auto frames = [&](int which) { return responses[which].lag().value_or(settling_frames + 1); };
  result.figures.push_back({name, static_cast<double>(std::max(frames(0), frames(1)))});
}

}  // namespace

void add_flicker(Scene& scene, Playback& playback, const Image& depth, float exposure) {
  FixedView view(scene, playback, depth, exposure);
  const double orbit = view.scale / 100;  // A speck of 1 cm, 4 cm behind the eye, in a room.
  const MeshId mesh = scene.add(Shape(Box{to_vec3(vec3(static_cast<float>(orbit / 4)))}));
  const ObjectId speck = scene.add(Object{.mesh = mesh, .cast_shadows = CastShadows::dynamic_caster});
  std::vector<Blocks> frames;
  for (int frame = 0; frame <= settling_frames + flicker_frames; ++frame) {
    const double angle = 2 * pi * frame / frames_per_second;
    const dvec3 from_eye(orbit * std::cos(angle), orbit * std::sin(angle),
                         std::min(view.projection.near_plane, 0.0) - orbit);
    scene.set_transform(speck, {to_point(view.projection.origin + view.projection.axes * from_eye)});
    if (frame < settling_frames) {
      view.skip();
    } else {
      frames.push_back(view.next());
    }
  }
  scene.remove(speck);
  scene.remove(mesh);
  if (const std::optional<double> change = flicker(frames))
    playback.result.figures.push_back({"flicker_percent", 100 * *change});
}

void add_lag(Scene& scene, Playback& playback, const Image& depth, float exposure) {
  const SettingValues settings = values_of(scene.settings());
  if (settings.light_scale == 0) return;
  FixedView view(scene, playback, depth, exposure);
  const PointLight lamp = test_lamp(view, depth, exposure, settings.light_scale);

  // Without bounce light the sky shines through walls, and would drown the lamp in a room.
  const Settings own = scene.settings();
  scene.settings().set("indirect", "off");
  scene.settings().set("environment.sky", "off");
  scene.settings().set("environment.color", "0,0,0");
  const auto has_finished = [](int, const Response& response) {
    constexpr double finished = 0.995;
    return response.progress(response.frames.back()) >= finished;
  };
  const Responses direct = change_lamp(scene, view, std::nullopt, lamp, has_finished);
  add_slower_lag("direct_lag_frames", direct, playback.result);
  PointLight nearer = lamp;  // The way from the eye to the lamp is known to be clear.
  nearer.position = to_point(glm::mix(view.projection.origin, to_glm(lamp.position), 0.5));
  add_slower_lag("moved_lag_frames", change_lamp(scene, view, nearer, lamp, has_finished), playback.result);
  scene.settings() = own;
  if (!settings.indirect) return;

  const Responses all = change_lamp(scene, view, std::nullopt, lamp, [&](int which, const Response& response) {
    const Response bounce = response.without(direct[which]);
    return response.lag() && (bounce.lag() || bounce.size() < least_change);
  });
  add_slower_lag("bounce_lag_frames", {all[0].without(direct[0]), all[1].without(direct[1])}, playback.result);
  add_slower_lag("lag_frames", all, playback.result);
}

}  // namespace rushlight::bench
