#pragma once

#include <optional>
#include <string_view>

#include "core/spelling.hpp"
#include "rushlight/flat/art.hpp"

// Colours and numbers as people and editors write them.
namespace rushlight::flat {

/// The parts that are not blank, trimmed.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);

/// Spaces round it are allowed.
std::optional<double> parse_number(std::string_view text);
/// `#rrggbb` or `#rrggbbaa`. The # may be left out.
std::optional<Rgba> parse_hex(std::string_view text);
/// Linear light, from `R,G,B`, from one number for all three, or from `#rrggbb` in sRGB.
std::optional<Color> parse_color(std::string_view text);

Color to_linear(Rgba color);
Rgba to_srgb(Color color);

}  // namespace rushlight::flat
