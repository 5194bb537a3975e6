#include "core/spelling.hpp"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include <fmt/core.h>

namespace rushlight {
namespace {

// Levenshtein's distance, blind to letter case.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const unsigned char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const bool same = std::tolower(letter) == std::tolower(static_cast<unsigned char>(b[j - 1]));
      diagonal = std::exchange(row[j], std::min({row[j] + 1, row[j - 1] + 1, diagonal + (same ? 0 : 1)}));
    }
  }
  return row.back();
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view spaces = " \t\r\n";
  const std::size_t first = text.find_first_not_of(spaces);
  return first == std::string_view::npos ? "" : text.substr(first, text.find_last_not_of(spaces) - first + 1);
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return lower;
}

std::string suggest(std::string_view unknown, std::span<const std::string_view> known) {
  if (known.empty()) return "there are none";
  constexpr std::size_t most_compared = 64;  // No name is longer, and a hostile file's key may be vast.
  unknown = unknown.substr(0, most_compared);
  const auto distance = [&](std::string_view name) { return edit_distance(unknown, name); };
  const std::string_view nearest = *std::ranges::min_element(known, {}, distance);
  if (distance(nearest) <= std::max<std::size_t>(2, nearest.size() / 2)) {
    return fmt::format("did you mean \"{}\"?", nearest);
  }
  constexpr std::size_t most_listed = 40;
  std::string list;
  for (const std::string_view name : known.first(std::min(known.size(), most_listed))) {
    list.append(list.empty() ? "" : ", ").append(name);
  }
  return "the choices are " + list + (known.size() > most_listed ? " and more" : "");
}

}  // namespace rushlight
