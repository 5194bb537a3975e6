// How far real time is from the path tracer, with every effect on, and with each turned off in turn.
#include <fmt/core.h>

#include "benchmarks.hpp"
#include "image/flip.hpp"
#include "rushlight/renderer.hpp"
#include "view/develop.hpp"

namespace rushlight::bench {
namespace {

constexpr int reference_samples = 256;

Case measure_error(const std::string& name, Demo demo, const Options& options) {
  Scene& scene = demo.scene;
  scene.settings().set("particles.count", "0");  // The path tracer has no dust.
  if (options.apply_settings) options.apply_settings(scene.settings());
  const Shot shot{.size = options.size.value_or(Size{640, 360}),
                  .camera = options.camera,
                  .buffers = {"light"},
                  .samples = options.frames.value_or(reference_samples)};
  const Image truth = Renderer(RendererKind::path).render_still(scene, shot).image("light");
  const SettingValues values = values_of(scene.settings());
  const auto finish = [&, exposure = meter(truth)](const Image& light, const std::string& label) {
    Image picture = develop(light, exposure, values);
    if (!options.pictures.empty()) write_image(options.pictures / fmt::format("error-{}-{}.png", name, label), picture);
    return picture;
  };
  const Image reference = finish(truth, "path");

  Case result{.name = "error/" + name};
  Renderer renderer;
  const Settings all_on = scene.settings();
  for (const std::string_view effect : {"", "shadows", "ao", "reflections", "indirect", "antialiasing"}) {
    scene.settings() = all_on;
    if (!effect.empty()) scene.settings().set(effect, effect == "antialiasing" ? "none" : "off");
    // Bounce light does most of the work of ambient occlusion, so that is judged without it.
    if (effect == "ao") scene.settings().set("indirect", "off");
    const std::string label =
        effect.empty() ? "flip" : fmt::format("flip_without_{}{}", effect, effect == "ao" ? "_or_indirect" : "");
    const Frame frame = renderer.render_still(scene, shot);
    result.device = frame.stats().device;
    result.figures.push_back({label, compare_images(reference, finish(frame.image("light"), label)).flip});
  }
  return result;
}

}  // namespace

void error(const Options& options, const Report& report) {
  if (options.model) return report(measure_error("model", options.model(), options));
  for (const DemoInfo& demo : list_demos()) report(measure_error(demo.name, make_demo(demo.name), options));
}

}  // namespace rushlight::bench
