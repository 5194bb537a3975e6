#include "core/spelling.hpp"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include <fmt/core.h>

namespace rushlight {
namespace {

// Levenshtein's distance, in which swapping two neighbours is one edit too. It is blind to letter case.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  const auto same = [](unsigned char one, unsigned char other) { return std::tolower(one) == std::tolower(other); };
  std::vector<std::size_t> row(b.size() + 1), last = row, before_last = row;
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    before_last.swap(last);
    last.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({last[j] + 1, row[j - 1] + 1, last[j - 1] + (same(a[i - 1], b[j - 1]) ? 0 : 1)});
      if (i > 1 && j > 1 && same(a[i - 1], b[j - 2]) && same(a[i - 2], b[j - 1]))
        row[j] = std::min(row[j], before_last[j - 2] + 1);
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
