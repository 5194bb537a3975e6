// What shadows, the whole frame and the flashlight cost.
#include "core/math.hpp"
#include "demos/demos.hpp"
#include "frames.hpp"

namespace rushlight::bench {
namespace {

using Changes = std::vector<std::pair<const char*, const char*>>;

void time_with(const Report& report, const std::string& name, Demo demo, const Changes& changes, const Options& options,
               int frames = 300) {
  for (const auto& [key, value] : changes) demo.scene.settings().set(key, value);
  time_frames(report, name, demo, options, frames);
}

/// The user's model, with a camera that walks on from where it was put and looks about.
Demo walk_through(const Options& options) {
  Demo demo = options.model();
  add_flashlight(demo.scene);
  const Camera start = camera_of(demo.scene, options);
  for (const CameraId own : demo.scene.cameras()) demo.scene.remove(own);
  demo.animate = [start, id = demo.scene.add(start)](Scene& scene, double seconds) {
    const dvec3 ahead = to_matrix(start.rotation) * dvec3(0, 0, -1);
    Camera camera = start;
    camera.position = to_point(to_glm(start.position) + ahead * seconds);
    camera.rotation = Rotation::about({0, 1, 0}, static_cast<float>(0.6 * std::sin(seconds))) * start.rotation;
    scene.set(id, camera);
  };
  return demo;
}

}  // namespace

void shadows(const Options& options, const Report& report) {
  for (const std::string cache : {"on", "lights", "off"}) {
    Demo demo = make_demo("warehouse");
    turn_effects_off(demo.scene.settings());
    time_with(report, "shadows/cache-" + cache, std::move(demo),
              {{"shadows", "on"}, {"antialiasing", "taa"}, {"shadows.cache", cache.c_str()}}, options);
  }
  time_with(report, "shadows/every-effect", make_demo("warehouse"), {}, options);
}

void street(const Options& options, const Report& report) {
  constexpr int frames = 600;
  const auto run = [&](const std::string& name, const Changes& changes) {
    time_with(report, "street/" + name, make_demo("street"), changes, options, frames);
  };
  run("direct", {{"indirect", "off"}});
  run("indirect", {});
  run("indirect-and-fog", {{"fog.density", "0.006"}, {"fog.anisotropy", "0.4"}});
  run("low", {{"quality", "low"}});
}

void city(const Options& options, const Report& report) {
  constexpr int frames = (demos::city_flight_seconds - 1) * frames_per_second;  // The first second warms up.
  for (const auto& [name, indirect] : {std::pair{"city/direct", "off"}, std::pair{"city/indirect", "on"}}) {
    if (options.wants(name)) time_with(report, name, make_demo("city"), {{"indirect", indirect}}, options, frames);
  }
}

void flashlight(const Options& options, const Report& report) {
  Options walking = options;
  walking.camera.reset();
  for (const std::string motes : {"0", "131072", "2097152"}) {
    time_with(report, "flashlight/" + motes, options.model ? walk_through(options) : make_demo("flashlight"),
              {{"particles.count", motes.c_str()}}, walking);
  }
}

}  // namespace rushlight::bench
