// Every setting is declared here, once. The command line, scene files and the reference page all read this table.
#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "core/settings.hpp"
#include "core/spelling.hpp"

namespace rushlight {
namespace {

using Values = SettingValues;

/// The values that a setting takes, and where they go.
struct Type {
  std::string accepts;
  std::function<bool(std::string_view, Values&)> parse;
  bool is_path = false;
};

template <class Number>
bool parse_number(std::string_view text, Number low, Number high, Number& number) {
  const std::optional<Number> typed = typed_number<Number>(text);
  if (typed) number = *typed;
  return typed && number >= low && number <= high;
}

bool parse_color(std::string_view text, float high, Color& color) {
  if (std::ranges::count(text, ',') != 2) return false;
  const std::size_t first = text.find(',');
  const std::size_t second = text.rfind(',');
  return parse_number(text.substr(0, first), 0.0f, high, color.r) &&
         parse_number(text.substr(first + 1, second - first - 1), 0.0f, high, color.g) &&
         parse_number(text.substr(second + 1), 0.0f, high, color.b);
}

Type toggle(bool Values::*field) {
  return {"on or off", [=](std::string_view text, Values& values) {
            values.*field = text == "on" || text == "true" || text == "1";
            return values.*field || text == "off" || text == "false" || text == "0";
          }};
}

template <class Enum>
Type choice(Enum Values::*field, const std::vector<std::string_view>& words) {
  std::string accepts;
  for (const std::string_view& word : words) {
    accepts.append(accepts.empty() ? "" : &word == &words.back() ? " or " : ", ").append(word);
  }
  return {accepts, [=](std::string_view text, Values& values) {
            const auto found = std::ranges::find(words, text);
            if (found != words.end()) values.*field = static_cast<Enum>(found - words.begin());
            return found != words.end();
          }};
}

Type number(float Values::*field, float low, float high) {
  return {fmt::format("a number from {:g} to {:g}", low, high),
          [=](std::string_view text, Values& values) { return parse_number(text, low, high, values.*field); }};
}

Type number_or_auto(std::optional<double> Values::*field, double low, double high) {
  return {fmt::format("auto or a number from {:g} to {:g}", low, high), [=](std::string_view text, Values& values) {
            return text == "auto" || parse_number(text, low, high, (values.*field).emplace());
          }};
}

Type count(int Values::*field, int high) {
  return {fmt::format("a whole number from 0 to {}", high),
          [=](std::string_view text, Values& values) { return parse_number(text, 0, high, values.*field); }};
}

Type reflectance(Color Values::*field) {
  return {"R,G,B from 0 to 1",
          [=](std::string_view text, Values& values) { return parse_color(text, 1, values.*field); }};
}

Type path(std::string Values::*field) {
  const auto parse = [=](std::string_view text, Values& values) {
    values.*field = text == "none" ? "" : text;
    return true;
  };
  return {"none or a file", parse, true};
}

bool parse_device(std::string_view text, Values& values) {
  values.device = text;
  const auto digits = std::ranges::count_if(text, [](unsigned char c) { return std::isxdigit(c) != 0; });
  const bool uuid = digits == 32 && (text.size() == 32 || text.size() == 36 || text.starts_with("GPU-"));
  int index = 0;
  return text == "auto" || text == "gpu" || text == "cpu" || uuid || parse_number(text, 0, 1023, index);
}

bool parse_background(std::string_view text, Values& values) {
  values.background = text == "environment"   ? Background::environment
                      : text == "transparent" ? Background::transparent
                                              : Background::color;
  return values.background != Background::color || parse_color(text, 1e9f, values.background_color);
}

bool parse_background_picture(std::string_view text, Values& values) {
  if (text.size() != 7 || text.front() != '#') return text == "none";
  const std::optional<std::uint32_t> bytes = exact_number<std::uint32_t>(text.substr(1), 16);
  if (!bytes) return false;
  const auto linear = [&](int shift) {
    const double encoded = (*bytes >> shift & 255) / 255.0;
    return static_cast<float>(encoded <= 0.04045 ? encoded / 12.92 : std::pow((encoded + 0.055) / 1.055, 2.4));
  };
  values.background_picture = Color{linear(16), linear(8), linear(0)};
  return true;
}

bool parse_shadow_cache(std::string_view text, Values& values) {
  Values as_toggle;
  const bool known = toggle(&Values::shadows).parse(text, as_toggle);
  values.shadow_cache = !known ? ShadowCaching::lights : as_toggle.shadows ? ShadowCaching::faces : ShadowCaching::off;
  return known || text == "lights";
}

bool parse_exposure(std::string_view text, Values& values) {
  return text == "auto" || parse_number(text, -40.0f, 40.0f, values.exposure_ev100.emplace());
}

bool parse_environment_color(std::string_view text, Values& values) {
  return text == "none" || parse_color(text, 1e9f, values.environment_color.emplace());
}

SettingRow row(const char* key, const Type& type, const char* default_value, const char* help) {
  return {{key, type.accepts, default_value, help}, type.parse, type.is_path};
}

}  // namespace

std::span<const SettingRow> settings_table() {
  static const std::vector<SettingRow> table{
      row("device", {"auto, gpu, cpu, an index or a UUID", parse_device}, "auto",
          "The Vulkan device. auto warns if it has to take a software driver; gpu fails instead."),
      row("rasterizer", choice(&Values::rasterizer, {"auto", "hardware", "compute"}), "auto",
          "What draws triangles in real time. auto picks by device."),
      row("rays", choice(&Values::rays, {"auto", "compute", "hardware"}), "auto",
          "What traces rays on the GPU: compute shaders, or ray queries. auto takes ray queries on a GPU that has "
          "them."),
      row("quality", choice(&Values::quality, {"high", "medium", "low"}), "high",
          "Trades samples and resolution in real-time effects for speed. low is for integrated GPUs."),
      row("resolution.scale", number_or_auto(&Values::resolution_scale, 0.25, 1), "auto",
          "The share of the picture's width and height that is drawn in real time, and then upscaled. auto is 1, or "
          "down to 0.5 in a large picture at quality=low."),
      row("resolution.target_ms", number(&Values::target_ms, 0, 1e6f), "0",
          "The GPU time that a sequence keeps its frames within, by drawing at down to half of resolution.scale. 0 is "
          "no target."),
      row("shadows", toggle(&Values::shadows), "on", "Real-time shadows."),
      row("shadows.method", choice(&Values::shadow_method, {"auto", "maps", "rays"}), "auto",
          "Which lights have shadow maps: those that gain by them, as many as the budget allows, or none. The rest "
          "are shadowed by rays."),
      row("shadows.cache", {"on, off or lights", parse_shadow_cache}, "on",
          "Redraws shadows only where something changed. It never changes the picture. lights redraws all of a light "
          "on any change, for comparison."),
      row("shadows.budget", count(&Values::shadow_budget, 1024), "256",
          "The most lights with shadow maps in a real-time frame, suns aside. The rest are shadowed by rays."),
      row("ao", toggle(&Values::ambient_occlusion), "on",
          "Real-time ambient occlusion, where there is no bounce light."),
      row("reflections", toggle(&Values::reflections), "on", "Real-time reflections of the scene."),
      row("indirect", toggle(&Values::indirect), "on", "All real-time bounce light."),
      row("indirect.bounces", choice(&Values::indirect_bounces, {"many", "1"}), "many",
          "How often real-time bounce light bounces."),
      row("antialiasing", choice(&Values::antialiasing, {"taa", "fxaa", "none"}), "taa", "Real-time anti-aliasing."),
      row("bloom", toggle(&Values::bloom), "on", "A glow round bright light in the picture."),
      row("background", {"environment, transparent or R,G,B", parse_background}, "environment",
          "What shows where there is no surface; R,G,B is in cd/m². It does not change the lighting."),
      row("background.picture", {"none or #rrggbb", parse_background_picture}, "none",
          "An exact sRGB backdrop for the finished picture, in place of background."),
      row("ground", choice(&Values::ground, {"none", "shadow"}), "none",
          "shadow is an invisible floor that shows only the shadows that fall on it."),
      row("ground.height", number_or_auto(&Values::ground_height, -1e9, 1e9), "auto",
          "Where that floor is, in metres along the up axis. auto is the scene's lowest point."),
      row("framing", choice(&Values::framing, {"auto", "on"}), "auto",
          "on ignores the scene's cameras, and frames it. auto does so if it has none, or a margin or an angle is "
          "set."),
      row("framing.margin", number_or_auto(&Values::framing_margin, 0, 0.45), "auto",
          "The share of the picture's width or height that framing leaves free on each side."),
      row("framing.azimuth", number_or_auto(&Values::framing_azimuth, -360, 360), "auto",
          "Degrees by which the framing camera stands to the right of the front."),
      row("framing.elevation", number_or_auto(&Values::framing_elevation, -90, 90), "auto",
          "Degrees by which the framing camera looks down."),
      row("up", choice(&Values::up, {"y", "z"}), "y",
          "The axis that is up for framing, the environment and the ground."),
      row("lights.scale", number(&Values::light_scale, 0, 1e9f), "1", "Multiplies every light."),
      row("emission.scale", number(&Values::emission_scale, 0, 1e9f), "1", "Multiplies every material's emission."),
      row("environment.color", {"none or R,G,B", parse_environment_color}, "none",
          "A uniform sky in cd/m². With a map, it multiplies the map."),
      row("environment.map", path(&Values::environment_map), "none",
          "An equirectangular image of the sky in cd/m², such as an .hdr or .exr."),
      row("environment.rotation", number(&Values::environment_rotation, -360, 360), "0",
          "Degrees by which the map or the studio is turned about the up axis, anticlockwise from above."),
      row("environment.sky", toggle(&Values::environment_sky), "off",
          "A clear sky with day and night, in place of a map. Directional lights are its sun and moon."),
      row("environment.studio", choice(&Values::studio, {"auto", "on", "off"}), "auto",
          "Studio lighting. auto gives it to a scene to which you have added no light, emitter or environment."),
      row("exposure", {"auto or an EV100 from -40 to 40", parse_exposure}, "auto",
          "White is 1.2 times 2 to the EV100, in cd/m²."),
      row("exposure.compensation", number(&Values::exposure_compensation, -40, 40), "0",
          "Stops by which to brighten the picture."),
      row("tonemap", choice(&Values::tonemap, {"neutral", "agx", "aces", "none"}), "neutral",
          "The curve from exposed light to the picture."),
      row("fog.density", number(&Values::fog_density, 0, 1e3f), "0", "Extinction per metre."),
      row("fog.anisotropy", number(&Values::fog_anisotropy, -0.99f, 0.99f), "0", "The fog's Henyey-Greenstein g."),
      row("fog.albedo", reflectance(&Values::fog_albedo), "1,1,1", "The share of extinction that is scattering."),
      row("fog.distance", number(&Values::fog_distance, 1e-3f, 1e6f), "200",
          "Metres from the camera at which fog ends."),
      row("fog.height", number(&Values::fog_height, -1e7f, 1e7f), "0", "The Y up to which fog has its full density."),
      row("fog.falloff", number(&Values::fog_falloff, 0, 1e3f), "0",
          "Above fog.height, density falls by e to this power in each metre. 0 is uniform fog."),
      row("particles.count", count(&Values::particle_count, 1 << 24), "0", "Dust motes round the camera."),
      row("tracer.backend", choice(&Values::tracer_backend, {"auto", "cpu", "vulkan"}), "auto",
          "What the path and Whitted tracers run on. auto takes a real GPU where there is one, and else the CPU. For "
          "materials with shaders it takes any Vulkan device."),
      row("limit.seconds", number(&Values::time_limit, 0, 1e9f), "0",
          "The path tracer stops a picture after this time. 0 is no limit."),
      row("limit.noise", number(&Values::noise_limit, 0, 1), "0",
          "The path tracer stops when the relative noise has fallen to this, such as 0.02. 0 is no limit."),
      row("checkpoint.seconds", number(&Values::checkpoint_seconds, 0.001f, 1e9f), "60",
          "How often the path tracer saves an unfinished picture, to be resumed."),
  };
  return table;
}

}  // namespace rushlight
