#pragma once

// Emscripten's standard library has no std::from_chars for floating point, so every file of its build starts with this.
#include <cerrno>
#include <cmath>
#include <cstdlib>

#include "../core/spelling.hpp"

namespace rushlight {

template <>
inline std::optional<double> exact_number<double>(std::string_view text) {
  // strtod() would also take blanks, a plus sign and hexadecimal.
  if (text.empty() || text[0] == '+' || text.find_first_of(" \t\n\v\f\rxX") != text.npos) return std::nullopt;
  const std::string terminated(text);
  char* end = nullptr;
  errno = 0;
  const double number = std::strtod(terminated.c_str(), &end);
  const bool out_of_range = errno == ERANGE && (number == 0 || std::isinf(number));
  return !out_of_range && end == terminated.c_str() + text.size() ? std::optional(number) : std::nullopt;
}

}  // namespace rushlight
