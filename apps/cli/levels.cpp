#include "levels.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/files.hpp"
#include "destination.hpp"
#include "formats/reading/json_text.hpp"
#include "image/codecs.hpp"
#include "outputs.hpp"
#include "progress.hpp"
#include "rushlight/flat.hpp"

namespace rushlight::cli {
namespace {

constexpr std::string_view dungeon = "demo:dungeon";

flat::Level open_level(const std::string& name, const LoadOptions& options) {
  return name == dungeon ? flat::make_dungeon() : flat::load_level(path_from_utf8(name), options);
}

void apply_2d_settings(const std::vector<std::string>& assignments, flat::Scene& scene) {
  flat::Look look = scene.look();
  for (const std::string& assignment : assignments) {
    const std::size_t equals = assignment.find('=');
    if (equals == std::string::npos)
      fail(ErrorCode::invalid_argument, "--set: must be KEY=VALUE, got \"{}\"", assignment);
    const std::string key = assignment.substr(0, equals);
    const auto has_key = [&](std::span<const SettingInfo> list) {
      return std::ranges::count(list, key, &SettingInfo::key) > 0;
    };
    if (has_key(list_settings()) && !has_key(flat::list_settings())) {
      warn("--set {} does nothing in a 2D scene", key);
    } else {
      at_place("--set", [&] { flat::apply_setting(look, key, assignment.substr(equals + 1)); });
    }
  }
  scene.set(std::move(look));
}

flat::View choose_view(flat::View view, const RenderOptions& options) {
  const auto corner_for = [&](double x, double y) {
    return Vec2{static_cast<float>(x - view.size.width / 2.0), static_cast<float>(y - view.size.height / 2.0)};
  };
  const Size own = view.size;
  view.size = options.size.value_or(own);
  if (options.scene == dungeon)
    view.position = corner_for(view.position.x + own.width / 2.0, view.position.y + own.height / 2.0);
  const std::optional<Point> middle = options.view.target ? options.view.target : options.view.eye;
  if (middle) view.position = corner_for(middle->x, middle->y);
  view.parallax |= options.size || middle;
  view.threads = options.threads.value_or(0);
  return view;
}

}  // namespace

bool names_level(const std::string& name) {
  return name == dungeon || (!name.starts_with("demo:") && flat::is_level(path_from_utf8(name)));
}

void render_level(const RenderOptions& options) {
  RenderOptions in_2d = options;
  in_2d.settings.clear();
  check_options(in_2d);
  if (!options.variant.empty()) warn("--variant does nothing in a 2D scene");
  if (options.samples || options.bounces || options.denoise || options.view.fov_degrees || options.turntable ||
      !options.camera_path.empty() || !options.view.camera.empty() || !options.animation.empty() || options.shutter ||
      options.renderer != RendererKind::realtime) {
    warn(
        "--renderer, --spp, --bounces, --denoise, --animation and the options for 3D cameras do nothing in a 2D scene");
  }

  flat::Level level = open_level(options.scene, options.loading);
  apply_2d_settings(options.settings, level.scene);
  in_2d.renderer = RendererKind::realtime;
  check_outputs(in_2d, level.files);
  // A frame is as quick to draw as to check, so --resume skips none, and only a video's need be known again.
  std::function<std::string()> job;
  if (options.is_video()) job = [] { return "2d"; };
  Destination destination(in_2d, job);
  flat::View view = choose_view(level.view, options);
  flat::Renderer renderer;
  std::vector<FrameStats> stats;
  Progress progress("Rendering");
  const auto [first, last] = options.frame_range();
  for (int number = first; number <= last; ++number) {
    view.time = options.time_of(number);
    if (level.animate) level.animate(level.scene, view.time);
    for (const Output& output : options.outputs()) {
      const Image image = output.holds_values() ? renderer.image(level.scene, view, output.shown)
                                                : renderer.picture(level.scene, view, output.shown);
      destination.put(number, output, encode_image(options.output_of(number, output), image));
    }
    stats.push_back({.device = "CPU", .cpu_ms = renderer.stats().frame_ms});
    progress.show((number - first + 1.0) / (last - first + 1.0));
  }
  destination.finish();
  if (!options.stats.empty()) write_text(options.stats, stats_json(stats, /*realtime=*/false));
}

void print_level(const std::string& name, const LoadOptions& options) {
  const flat::Level level = open_level(name, options);
  const flat::Scene& scene = level.scene;
  const auto [width, height] = level.view.size;
  fmt::print("view        {}x{} from {:.7g},{:.7g}\n", width, height, level.view.position.x, level.view.position.y);
  if (!level.levels.empty()) fmt::print("levels      {}\n", level.levels.size());
  for (const flat::LevelInfo& info : level.levels) {
    fmt::print("  {}, {}x{} from {:.7g},{:.7g}\n", json_text::of(info.name), info.size.width, info.size.height,
               info.position.x, info.position.y);
  }
  fmt::print("layers      {}\n", scene.layers().size());
  std::vector<std::string> listed;
  for (const flat::LayerId id : scene.layers()) {
    const flat::Layer& layer = scene.get(id);
    // The levels of an LDtk project repeat its layers.
    const std::string line =
        json_text::of(layer.name) + (layer.visible ? "" : ", hidden") + (layer.lit ? "" : ", unlit");
    if (std::ranges::count(listed, line) == 0) fmt::print("  {}\n", listed.emplace_back(line));
  }
  fmt::print("tiles       {}, from {} images\n", scene.tiles().size(), scene.sheets().size());
  fmt::print("sprites     {}\n", scene.sprites().size());
  fmt::print("objects     {}\n", level.objects.size());
  fmt::print("lights      {}\n", scene.lights().size());
  fmt::print("occluders   {}\n", scene.occluders().size());
}

void print_2d_offers() {
  fmt::print("  {:24}{}\n", dungeon, "2D: torches, a lantern and creatures, in procedural pixel art.");
  fmt::print("\nSettings of 2D scenes, for --set\n");
  for (const auto& [key, accepts, default_value, help] : flat::list_settings()) {
    fmt::print("  {:24}{}\n  {:24}{}; {} by default\n", key, help, "", accepts, default_value);
  }
  fmt::print("\nBuffers of 2D scenes, for --show\n");
  for (const auto& [buffer, help] : flat::list_buffers()) fmt::print("  {:24}{}\n", buffer, help);
}

}  // namespace rushlight::cli
