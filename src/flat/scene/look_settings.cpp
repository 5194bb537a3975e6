// Every 2D setting is declared here, once. Its range is checked where a Look from the API is.
#include <algorithm>
#include <cmath>
#include <functional>

#include "core/error.hpp"
#include "core/spelling.hpp"
#include "flat/scene/text_values.hpp"
#include "flat/scene/validation.hpp"

namespace rushlight::flat {
namespace {

/// The way from text to a field of Look, and back.
struct Accessor {
  std::function<bool(std::string_view text, Look& look)> parse;  ///< False if it does not take the text.
  std::function<std::string(const Look& look)> print;
};

struct Row {
  SettingInfo info;
  Accessor field;
};

template <class Number>
Accessor number(Number Look::*field) {
  const auto parse = [=](std::string_view text, Look& look) {
    const std::optional<double> value = parse_number(text);
    if (!value || std::abs(*value) > 1e9 || (std::is_integral_v<Number> && *value != std::floor(*value))) return false;
    look.*field = static_cast<Number>(*value);
    return true;
  };
  return {parse, [=](const Look& look) { return fmt::format("{}", look.*field); }};
}

template <class Enum>
Accessor choice(Enum Look::*field, const std::vector<std::string_view>& words) {
  const auto parse = [=](std::string_view text, Look& look) {
    const auto found = std::ranges::find(words, text);
    look.*field = static_cast<Enum>(found - words.begin());
    return found != words.end();
  };
  return {parse, [=](const Look& look) { return std::string(words[static_cast<int>(look.*field)]); }};
}

Accessor on_or_off(bool Look::*field) {
  const auto parse = [=](std::string_view text, Look& look) {
    look.*field = text == "on" || text == "true" || text == "1";
    return look.*field || text == "off" || text == "false" || text == "0";
  };
  return {parse, [=](const Look& look) { return std::string(look.*field ? "on" : "off"); }};
}

std::string to_hex(Rgba color) {
  return fmt::format("#{:02x}{:02x}{:02x}{:02x}", color.r, color.g, color.b, color.a).substr(0, color.a == 255 ? 7 : 9);
}

std::string print_ambient(const Look& look) {
  if (look.ambient == Ambient::until_lit()) return "auto";
  const auto [r, g, b] = static_cast<const Color&>(look.ambient);
  return r == g && g == b ? fmt::format("{}", r) : fmt::format("{},{},{}", r, g, b);
}

std::string print_background(const Look& look) {
  return look.background.a == 0 ? "transparent" : to_hex(look.background);
}

std::string print_palette(const Look& look) {
  std::string text;
  for (const Rgba color : look.palette) text += (text.empty() ? "" : ",") + to_hex(color);
  return text.empty() ? "none" : text;
}

bool parse_ambient(std::string_view text, Look& look) {
  const std::optional<Color> color = parse_color(text);
  look.ambient = color ? Ambient(*color) : Ambient::until_lit();
  return color || text == "auto";
}

bool parse_background(std::string_view text, Look& look) {
  std::optional<Rgba> color = text == "transparent" ? Rgba{0, 0, 0, 0} : parse_hex(text);
  if (const std::optional<Color> linear = parse_color(text); linear && !color) color = to_srgb(*linear);
  look.background = color.value_or(Rgba{});
  return color.has_value();
}

bool parse_palette(std::string_view text, Look& look) {
  look.palette.clear();
  if (text == "none") return true;
  for (const std::string_view part : split(text, ", \n")) {
    const std::optional<Rgba> color = parse_hex(part);
    if (!color) return false;
    look.palette.push_back(*color);
  }
  return !look.palette.empty();
}

const std::vector<Row>& table() {
  static const std::vector<Row> rows{
      {{"ambient", "auto, R,G,B, one number or #rrggbb", "auto",
        "Light on all lit art; auto is 1 until there is a light, then 0."},
       {parse_ambient, print_ambient}},
      {{"background", "transparent, R,G,B or #rrggbb", "transparent", "Behind everything, and unlit."},
       {parse_background, print_background}},
      {{"shadows", "on or off", "on", "Whether lights cast shadows."}, on_or_off(&Look::shadows)},
      {{"walls.depth", "pixels, from 0", "8", "How far light reaches into an occluder."}, number(&Look::wall_depth)},
      {{"lights.scale", "a number from 0 to 1e6", "1", "Multiplies every light."}, number(&Look::light_scale)},
      {{"emission.scale", "a number from 0 to 1e6", "1", "Multiplies all emission."}, number(&Look::emission_scale)},
      {{"emission.glow", "a number from 0 to 1000", "0", "How much emission lights its surroundings."},
       number(&Look::emission_glow)},
      {{"bounce", "a number from 0 to 100", "0", "How much lit art lights its surroundings; 1 follows its albedo."},
       number(&Look::bounce)},
      {{"bounce.distance", "pixels, from 1 to 4096", "32", "Light from art fades by a factor of e over this."},
       number(&Look::bounce_distance)},
      {{"exposure.compensation", "stops, from -20 to 20", "0", "Brightens lit art."}, number(&Look::exposure)},
      {{"tonemap", "none, neutral, agx or aces", "none", "The tone curve of lit art."},
       choice(&Look::tonemap, {"neutral", "agx", "aces", "none"})},
      {{"bands", "a whole number from 0 to 256", "0", "Steps of light between dark and 1; 0 is smooth."},
       number(&Look::bands)},
      {{"dither", "none, ordered or blue_noise", "none", "Between bands, and between the palette's colours."},
       choice(&Look::dither, {"none", "ordered", "blue_noise"})},
      {{"palette", "none, or up to 256 of #rrggbb with commas", "none", "The colours that the picture keeps to."},
       {parse_palette, print_palette}},
      {{"upscale", "a whole number from 1 to 64", "1", "Output pixels along one pixel of art."},
       number(&Look::upscale)},
      {{"scanlines", "a number from 0 to 1", "0", "Darkens the last output row of each row of art."},
       number(&Look::scanlines)},
      {{"smooth_scroll", "on or off", "off", "With upscale, the view moves by pixels of the output."},
       on_or_off(&Look::smooth_scroll)},
  };
  return rows;
}

const Row& find_row(std::string_view key) {
  std::vector<std::string_view> keys;
  for (const Row& row : table()) {
    if (row.info.key == key) return row;
    keys.emplace_back(row.info.key);
  }
  fail(ErrorCode::invalid_argument, "unknown 2D setting \"{}\"; {}", key, suggest(key, keys));
}

bool is_valid(const Look& look) {
  try {
    validate(look);
  } catch (const Error&) {
    return false;
  }
  return true;
}

}  // namespace

std::span<const SettingInfo> list_settings() {
  static const std::vector<SettingInfo> list = [] {
    std::vector<SettingInfo> infos;
    for (const Row& row : table()) infos.push_back(row.info);
    return infos;
  }();
  return list;
}

std::string setting_of(const Look& look, std::string_view key) {
  validate(look);
  return find_row(key).field.print(look);
}

void apply_setting(Look& look, std::string_view key, std::string_view value) {
  validate(look);
  const auto& [info, field] = find_row(key);
  Look changed = look;
  if (!field.parse(trimmed(value), changed) || !is_valid(changed))
    fail(ErrorCode::invalid_argument, "{}: must be {}, got \"{:.80}\"", key, info.accepts, value);
  look = std::move(changed);
}

}  // namespace rushlight::flat
