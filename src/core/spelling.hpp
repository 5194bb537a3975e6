#pragma once

#include <charconv>
#include <optional>
#include <span>
#include <string>
#include <string_view>

// Words and numbers as people type them.
namespace rushlight {

std::string_view trimmed(std::string_view text);
/// Of ASCII letters only, in any locale.
std::string lower_case(std::string_view text);

/// None unless the whole text is one number. An integer may be given a base.
template <class Number>
std::optional<Number> exact_number(std::string_view text, auto... base) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, base...);
  return error == std::errc{} && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

/// The same, with any plus sign before it and blanks round it. It may be NaN or infinite.
template <class Number>
std::optional<Number> typed_number(std::string_view text) {
  text = trimmed(text);
  while (text.starts_with(' ') || text.starts_with('+')) text.remove_prefix(1);
  return exact_number<Number>(text);
}

/// The end of a message about an unknown name: `did you mean "range"?` if a known one is near, or else the list.
std::string suggest(std::string_view unknown, std::span<const std::string_view> known);

}  // namespace rushlight
