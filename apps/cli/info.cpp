// rushlight info: what the program offers, or what a scene holds.
#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "command.hpp"
#include "levels.hpp"
#include "rushlight/renderer.hpp"
#include "scenes.hpp"

namespace rushlight::cli {
namespace {

/// A name from a file, with nothing in it that a terminal would obey.
std::string printable(std::string name) {
  std::ranges::replace_if(
      name, [](unsigned char letter) { return letter < ' ' || letter == 127; }, '?');
  return name;
}

void print_devices() {
  fmt::print("Devices\n");
  const std::vector<DeviceInfo> devices = list_devices();
  if (devices.empty()) fmt::print("  none: there is no Vulkan driver, but the ray tracers and 2D work without one\n");
  for (std::size_t index = 0; index < devices.size(); ++index) {
    const DeviceInfo& device = devices[index];
    fmt::print("  {}  {}  {}{}{}\n", index, device.name, device.uuid, device.software ? "  (software)" : "",
               device.missing.empty() ? "" : "  unusable: it lacks " + device.missing);
  }
}

void print_buffers() {
  fmt::print("\nBuffers, for --show\n");
  const std::vector<BufferInfo> traced = list_buffers(RendererKind::path);
  const std::vector<BufferInfo> realtime = list_buffers(RendererKind::realtime);
  for (const BufferInfo& buffer : traced) {
    const bool shared = std::ranges::count(realtime, buffer.name, &BufferInfo::name) > 0;
    fmt::print("  {:24}{}{}\n", buffer.name, buffer.help, shared ? "" : " (ray tracers only)");
  }
  for (const BufferInfo& buffer : realtime) {
    if (std::ranges::count(traced, buffer.name, &BufferInfo::name) > 0) continue;
    fmt::print("  {:24}{} (real time only)\n", buffer.name, buffer.help);
  }
}

void print_program() {
  print_devices();
  fmt::print("\nSettings, for --set\n");
  for (const SettingInfo& setting : list_settings()) {
    fmt::print("  {:24}{}\n  {:24}{}; {} by default\n", setting.key, setting.help, "", setting.accepts,
               setting.default_value);
  }
  print_buffers();
  fmt::print("\nDemos\n");
  for (const DemoInfo& demo : list_demos()) fmt::print("  {:24}{}\n", "demo:" + demo.name, demo.help);
  print_2d_offers();
}

void print_settings_page() {
  fmt::print(
      "# Settings\n\n"
      "Give a setting with `--set KEY=VALUE`, under `\"settings\"` in a [scene file](scene-files.md), or with\n"
      "`scene.settings().set(key, value)`. The command line overrides the file. `rushlight info --settings` prints "
      "this page.\n\n"
      "| Key | Takes | Default | Meaning |\n|---|---|---|---|\n");
  for (const SettingInfo& setting : list_settings()) {
    fmt::print("| `{}` | {} | `{}` | {} |\n", setting.key, setting.accepts, setting.default_value, setting.help);
  }
}

void print_geometry(const Scene& scene) {
  std::size_t drawn = 0, triangles = 0, texture_bytes = 0;
  for (const ObjectId id : scene.objects()) {
    const MeshId mesh = scene.get(id).mesh;
    drawn += mesh ? 1 : 0;
    triangles += mesh ? scene.get(mesh).indices.size() / 3 : 0;
  }
  for (const TextureId id : scene.textures()) texture_bytes += scene.get(id).image.bytes().size();
  fmt::print("triangles   {}\n", triangles);
  fmt::print("objects     {}, of which {} have a mesh\n", scene.objects().size(), drawn);
  fmt::print("meshes      {}\n", scene.meshes().size());
  fmt::print("materials   {}\n", scene.materials().size());
  fmt::print("textures    {}, {:.1f} MiB\n", scene.textures().size(), static_cast<double>(texture_bytes) / (1 << 20));
  if (const std::optional<Bounds> bounds = scene.bounds()) {
    const auto [low, high] = *bounds;
    fmt::print("bounds      {:.7g},{:.7g},{:.7g} to {:.7g},{:.7g},{:.7g}\n", low.x, low.y, low.z, high.x, high.y,
               high.z);
  }
}

void print_scene(const Scene& scene) {
  print_geometry(scene);
  constexpr std::array light_kinds{"point", "spot", "directional", "sphere", "rectangle"};
  std::map<std::size_t, int> lights;
  for (const LightId id : scene.lights()) ++lights[scene.get(id).index()];
  fmt::print("lights      {}\n", scene.lights().size());
  for (const auto& [kind, count] : lights) fmt::print("  {} {}\n", count, light_kinds[kind]);

  constexpr std::array lens_kinds{"perspective", "orthographic", "calibrated", "matrices", "equirectangular"};
  fmt::print("cameras     {}\n", scene.cameras().size());
  for (int index = 0; const CameraId id : scene.cameras()) {
    fmt::print("  {} {} {}\n", index++, lens_kinds[scene.get(id).lens.index()], printable(scene.get(id).name));
  }

  std::vector<ClipInfo> clips;
  for (const ModelId model : scene.models()) std::ranges::copy(scene.clips(model), std::back_inserter(clips));
  fmt::print("animations  {}\n", clips.size());
  for (const ClipInfo& clip : clips) fmt::print("  {}, {:.4g} s\n", printable(clip.name), clip.duration);

  std::vector<std::string> variants;
  for (const ModelId model : scene.models()) std::ranges::copy(scene.variants(model), std::back_inserter(variants));
  fmt::print("variants    {}\n", variants.size());
  for (const std::string& variant : variants) fmt::print("  {}\n", printable(variant));

  for (const SettingInfo& setting : list_settings()) {
    const std::string& value = scene.settings().get(setting.key);
    if (value != setting.default_value) fmt::print("setting     {}={}\n", setting.key, printable(value));
  }
}

struct InfoOptions {
  std::string scene;
  LoadOptions loading;
  bool settings_page = false;
};

void info(const InfoOptions& options) {
  if (options.settings_page) return print_settings_page();
  if (options.scene.empty()) return print_program();
  if (names_level(options.scene)) return print_level(options.scene, options.loading);
  print_scene(open_scene(options.scene, options.loading).scene);
}

}  // namespace

Command info_command() {
  const auto options = std::make_shared<InfoOptions>();
  std::vector<Argument> arguments{
      {"scene", "SCENE", "A model, a scene file, a 2D map, or demo:NAME", take_text(options->scene)},
      {"--settings", "", "Prints the settings as a Markdown page", take_flag(options->settings_page)}};
  add_loading_arguments(arguments, options->loading);
  return {"info", "Lists devices, settings, buffers and demos, or what a scene holds", arguments,
          [options] { info(*options); }};
}

}  // namespace rushlight::cli
