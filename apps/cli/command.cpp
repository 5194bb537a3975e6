#include "command.hpp"

#include "core/error.hpp"
#include "core/spelling.hpp"

namespace rushlight::cli {
namespace {

template <class Number>
Number parse(std::string_view text, Number low, Number high, std::string_view noun) {
  if (const auto number = typed_number<Number>(text); number && *number >= low && *number <= high) return *number;
  const bool decimal_comma = std::is_floating_point_v<Number> && text.find(',') != std::string_view::npos;
  fail(ErrorCode::invalid_argument, "must be {} from {:.10g} to {:.10g}, got \"{}\"{}", noun, static_cast<double>(low),
       static_cast<double>(high), text, decimal_comma ? " (write decimals with a point)" : "");
}

}  // namespace

double parse_number(std::string_view text, double low, double high) {
  return parse(text, low, high, "a number");
}

std::int64_t parse_integer(std::string_view text, std::int64_t low, std::int64_t high) {
  return parse(text, low, high, "a whole number");
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators, std::size_t count,
                                    std::string_view form) {
  std::vector<std::string_view> parts;
  for (std::size_t start = 0; start <= text.size(); start += parts.back().size() + 1) {
    parts.push_back(text.substr(start, text.find_first_of(separators, start) - start));
  }
  if (parts.size() != count) fail(ErrorCode::invalid_argument, "must be {}, got \"{}\"", form, text);
  return parts;
}

Take take_flag(bool& flag) {
  return [&](const std::string&) { flag = true; };
}

Take take_text(std::string& text) {
  return [&](const std::string& given) { text = given; };
}

Take take_texts(std::vector<std::string>& texts) {
  return [&](const std::string& given) { texts.push_back(given); };
}

Take take_number(std::optional<double>& number, double low, double high) {
  return [&number, low, high](const std::string& given) { number = parse_number(given, low, high); };
}

Take take_count(std::optional<int>& count, int low, int high) {
  return [&count, low, high](const std::string& given) { count = static_cast<int>(parse_integer(given, low, high)); };
}

}  // namespace rushlight::cli
