#include "flat/scene/text_values.hpp"

#include <algorithm>
#include <cmath>

#include "flat/scene/texels.hpp"
#include "optics/color.h"

namespace rushlight::flat {

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> parts;
  for (std::size_t start = 0, end = 0; start <= text.size(); start = end + 1) {
    end = std::min(text.find_first_of(separators, start), text.size());
    if (const std::string_view part = trimmed(text.substr(start, end - start)); !part.empty()) parts.push_back(part);
  }
  return parts;
}

std::optional<double> parse_number(std::string_view text) {
  const std::optional<double> number = typed_number<double>(text);
  return number && std::isfinite(*number) ? number : std::nullopt;
}

std::optional<Rgba> parse_hex(std::string_view text) {
  text = trimmed(text);
  if (text.starts_with('#')) text.remove_prefix(1);
  const auto digits = exact_number<std::uint32_t>(text, 16);
  if (!digits || (text.size() != 6 && text.size() != 8)) return std::nullopt;
  const std::uint32_t bits = text.size() == 6 ? *digits << 8 | 255 : *digits;
  const auto byte = [&](int index) { return static_cast<std::uint8_t>(channel(bits, index)); };
  return Rgba{byte(3), byte(2), byte(1), byte(0)};
}

std::optional<Color> parse_color(std::string_view text) {
  if (trimmed(text).starts_with('#')) {
    const std::optional<Rgba> hex = parse_hex(text);
    return hex ? std::optional(to_linear(*hex)) : std::nullopt;
  }
  std::vector<float> values;
  for (const std::string_view part : split(text, ",")) {
    const std::optional<double> number = parse_number(part);
    if (!number) return std::nullopt;
    values.push_back(static_cast<float>(*number));
  }
  if (values.size() == 1) return Color{values[0], values[0], values[0]};
  return values.size() == 3 ? std::optional(Color{values[0], values[1], values[2]}) : std::nullopt;
}

Color to_linear(Rgba color) {
  const std::array<float, 256>& linear = linear_of_bytes();
  return {linear[color.r], linear[color.g], linear[color.b]};
}

Rgba to_srgb(Color color) {
  const auto byte = [](float linear) {
    return static_cast<std::uint8_t>(std::lround(255 * optics::linear_to_srgb(std::clamp(linear, 0.0f, 1.0f))));
  };
  return {byte(color.r), byte(color.g), byte(color.b)};
}

}  // namespace rushlight::flat
