// Whether lamps stay behind their walls, however many there are.
#include "demos/chequerboard.hpp"

#include <fmt/core.h>

#include "error/judge.hpp"
#include "optics/color.h"
#include "scene/scene_data.hpp"
#include "view/projection.hpp"

namespace rushlight::bench {
namespace {

using demos::Chequerboard;

/// Reads the pixels that show only one room's floor as far as their neighbours' centres, which no filter of
/// anti-aliasing passes.
class FloorMeter {
 public:
  struct Means {
    double lit = 0, unlit = 0;
  };

  FloorMeter(const Chequerboard& board, const Projection& view) {
    const auto room_at = [&](int x, int y) {
      const Projection::Ray ray = view.ray_through({x + 0.5, y + 0.5});
      return board.floor_reached(ray.origin, ray.direction);
    };
    for (int y = 0; y < view.size.height; ++y) {
      for (int x = 0; x < view.size.width; ++x) {
        const std::optional<ivec2> room = room_at(x - 1, y - 1);
        if (room && room == room_at(x + 1, y - 1) && room == room_at(x - 1, y + 1) && room == room_at(x + 1, y + 1))
          (Chequerboard::is_lit(*room) ? lit_ : unlit_).push_back(y * view.size.width + x);
      }
    }
  }

  bool sees_floors() const { return !lit_.empty() && !unlit_.empty(); }

  Means read(const Frame& frame) const {
    const auto* light = reinterpret_cast<const vec4*>(frame.image("light").values<float>().data());
    const auto mean = [&](const std::vector<int>& pixels) {
      double sum = 0;
      for (const int pixel : pixels) sum += optics::luminance(vec3(light[pixel]));
      return sum / static_cast<double>(pixels.size());
    };
    return {mean(lit_), mean(unlit_)};
  }

 private:
  std::vector<int> lit_, unlit_;
};

/// The camera crosses a quarter of the picture in a second, and turns, until it arrives at `goal`.
void add_drift(Demo& demo, const Camera& goal, double rooms_in_view, double seconds) {
  demo.animate = [=, id = demo.scene.add(goal)](Scene& scene, double now) {
    Camera camera = goal;
    camera.position.x -= (seconds - now) * rooms_in_view * Chequerboard::pitch / 4;
    camera.rotation = Rotation::about({0, 1, 0}, radians(10) * static_cast<float>(seconds - now)) * goal.rotation;
    scene.set(id, camera);
  };
}

Case measure_leaks(const std::string& name, const Chequerboard& board, double rooms_in_view, const Options& options) {
  Demo demo{board.build()};
  const Camera goal = Chequerboard::camera_over(rooms_in_view);
  Playback playback(name, demo, options, frames_per_second);
  playback.shot.camera.reset();
  add_drift(demo, goal, rooms_in_view, playback.last_seconds());
  const Frame last = playback.play(Pace::overlapped, {"light", "depth", "picture"});

  const FloorMeter meter(board, make_projection(SceneData::of(demo.scene), goal, playback.shot.size));
  if (meter.sees_floors()) {
    Shot shot = playback.shot;
    shot.buffers = {"light"};
    Shot traced = shot;
    traced.samples = options.samples.value_or(playback.on_software ? 4 : 32);  // A mean over many pixels needs few.
    traced.bounces = reference_bounces(demo.scene, options);
    const double truth = meter.read(Renderer(RendererKind::path).render_still(demo.scene, traced)).lit;
    const auto add = [&](const std::string& prefix, FloorMeter::Means means) {
      playback.result.figures.push_back({prefix + "leak_percent", 100 * means.unlit / means.lit});
      playback.result.figures.push_back({prefix + "lit_percent", 100 * means.lit / truth});
    };
    add("", meter.read(last));
    shot.view = 1;  // The sequence goes on in its own.
    add("still_", meter.read(playback.renderer.render_still(demo.scene, shot)));
  }
  return finish_case(playback, last, options);
}

}  // namespace

void chequerboard(const Options& options, const Report& report) {
  constexpr double rooms_in_close_view = 6;
  for (const int side : {16, 64, 256}) {
    const Chequerboard board{side};
    for (const auto& [view, rooms] : {std::pair{"whole", 1.0 * side}, std::pair{"close", rooms_in_close_view}}) {
      const std::string name = fmt::format("chequerboard/{}/{}", board.lamps(), view);
      if (options.wants(name)) report(measure_leaks(name, board, rooms, options));
    }
  }
}

}  // namespace rushlight::bench
