#include "formats/words.hpp"

#include <algorithm>
#include <charconv>

namespace rushlight {

std::string_view without_blanks_around(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

std::string_view without_quotes(std::string_view text) {
  const bool quoted = text.size() > 2 && text.front() == '"' && text.find('"', 1) == text.size() - 1;
  return quoted ? text.substr(1, text.size() - 2) : text;
}

std::string_view take_word(std::string_view& text) {
  const auto first = std::ranges::find_if_not(text, is_blank), end = std::ranges::find_if(first, text.end(), is_blank);
  text = {end, text.end()};
  return {first, end};
}

std::optional<double> number_in(std::string_view word) {
  if (word.starts_with('+')) word.remove_prefix(1);
  double number = 0;
  const auto [stop, error] = std::from_chars(word.data(), word.data() + word.size(), number);
  if (error != std::errc()) return std::nullopt;
  if (stop == word.data() + word.size()) return number;
  if (*stop != ',' || word.find('.') != std::string_view::npos) return std::nullopt;
  std::string with_point(word);
  with_point[stop - word.data()] = '.';
  return number_in(with_point);
}

}  // namespace rushlight
