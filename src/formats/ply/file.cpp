#include "formats/ply/file.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <map>

#include "core/error.hpp"
#include "core/spelling.hpp"
#include "formats/reading/text.hpp"
#include "formats/words.hpp"

namespace rushlight::ply {
namespace {

Type type_named(std::string_view word) {
  using enum Type::Kind;
  static const std::map<std::string, Type> types{{"char", {signed_integer, 1}},
                                                 {"int8", {signed_integer, 1}},
                                                 {"uchar", {unsigned_integer, 1}},
                                                 {"uint8", {unsigned_integer, 1}},
                                                 {"short", {signed_integer, 2}},
                                                 {"int16", {signed_integer, 2}},
                                                 {"ushort", {unsigned_integer, 2}},
                                                 {"uint16", {unsigned_integer, 2}},
                                                 {"int", {signed_integer, 4}},
                                                 {"int32", {signed_integer, 4}},
                                                 {"uint", {unsigned_integer, 4}},
                                                 {"uint32", {unsigned_integer, 4}},
                                                 {"int64", {signed_integer, 8}},
                                                 {"uint64", {unsigned_integer, 8}},
                                                 {"float", {real, 4}},
                                                 {"float32", {real, 4}},
                                                 {"double", {real, 8}},
                                                 {"float64", {real, 8}}};
  const auto found = types.find(lower_case(word));
  if (found == types.end()) fail(ErrorCode::format, "\"{:.60}\" is no type of PLY's", as_utf8(word));
  return found->second;
}

bool is_count(double value) {
  return value >= 0 && value <= 1e15 && value == std::floor(value);
}

}  // namespace

File::File(std::string_view content) : unread_(without_blanks_around(content).data(), content.data() + content.size()) {
  // Binary data may start with a line feed, which is then no part of the header's last line.
  lone_carriage_returns_ = unread_.size() > 4 && unread_[3] == '\r' && !is_blank(unread_[4]);
  line_ = std::count(content.data(), unread_.data(), '\n');
  if (lower_case(without_blanks_around(take_line())) != "ply") {
    fail(ErrorCode::format, "the file is not PLY: its first line must be \"ply\"");
  }
  while (true) {
    if (unread_.empty()) fail(ErrorCode::format, "the file is cut off, or not PLY: it has no end_header");
    std::string_view rest = take_line();
    const std::string keyword = lower_case(take_word(rest));
    if (keyword == "end_header") break;
    at_place(fmt::format("line {}", line_), [&] { read_declaration(keyword, rest); });
  }
  if (!format_) fail(ErrorCode::format, "the header has no format");
  check_counts();
}

std::string_view File::take_line() {
  const std::string_view line = unread_.substr(0, unread_.find(lone_carriage_returns_ ? '\r' : '\n'));
  unread_.remove_prefix(std::min(line.size() + 1, unread_.size()));
  ++line_;
  return line;
}

// Any other line is taken for a comment: old Blender wrote one without the keyword.
void File::read_declaration(const std::string& keyword, std::string_view rest) {
  const std::string word = lower_case(take_word(rest));
  if (keyword == "format") {
    constexpr std::array names{"ascii", "binary_little_endian", "binary_big_endian"};
    const auto found = std::ranges::find(names, word);
    if (found == names.end()) fail(ErrorCode::format, "\"{:.60}\" is no format of PLY's", as_utf8(word));
    format_ = static_cast<Format>(found - names.begin());
  } else if (keyword == "comment" && word == "texturefile") {
    textures_.push_back(as_utf8(without_quotes(without_blanks_around(rest))));
  } else if (keyword == "element") {
    const double count = number_in(take_word(rest)).value_or(-1);
    if (!is_count(count)) fail(ErrorCode::format, "the element {:.60} has no count", as_utf8(word));
    elements_.push_back({as_utf8(word), static_cast<std::size_t>(count)});
  } else if (keyword == "property") {
    if (elements_.empty()) fail(ErrorCode::format, "a property must follow an element");
    Property& property = elements_.back().properties.emplace_back();
    if (word == "list") property.count_type = type_named(take_word(rest));
    property.type = type_named(word == "list" ? take_word(rest) : word);
    property.name = as_utf8(lower_case(take_word(rest)));
  }
}

void File::check_counts() const {
  double values = 0;
  for (const Element& element : elements_) {
    values += static_cast<double>(element.count) * static_cast<double>(element.properties.size());
  }
  if (values > static_cast<double>(unread_.size())) {
    fail(ErrorCode::format, "the file is cut off: {} bytes cannot hold what its header counts", unread_.size());
  }
}

double File::take_value(Type type) {
  if (format_ == Format::ascii) {
    const std::string_view word = take_word(unread_words_);
    if (const std::optional<double> number = number_in(word)) return *number;
    if (word.empty()) {
      fail(ErrorCode::format, "{}", unread_.empty() ? "the file is cut off" : "has fewer values than are declared");
    }
    // As Microsoft's printf writes them: 1.#INF and -1.#IND.
    if (word.find(".#") != std::string_view::npos) return std::numeric_limits<double>::quiet_NaN();
    fail(ErrorCode::format, "\"{:.60}\" is not a number", as_utf8(word));
  }
  if (unread_.size() < type.size) fail(ErrorCode::format, "the file is cut off");
  std::uint64_t bits = 0;
  for (std::size_t at = 0; at < type.size; ++at) {
    bits = bits << 8 | static_cast<unsigned char>(unread_[format_ == Format::big_endian ? at : type.size - 1 - at]);
  }
  unread_.remove_prefix(type.size);
  if (type.kind == Type::unsigned_integer) return static_cast<double>(bits);
  if (const std::size_t spare = 64 - 8 * type.size; type.kind == Type::signed_integer) {
    return static_cast<double>(static_cast<std::int64_t>(bits << spare) >> spare);
  }
  return type.size == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits)) : std::bit_cast<double>(bits);
}

void File::read_row(const Element& element, Row& row) {
  if (format_ == Format::ascii) {
    for (unread_words_ = {}; unread_words_.empty() && !unread_.empty();) {
      unread_words_ = without_blanks_around(take_line());
    }
  }
  for (std::size_t index = 0; index < row.size(); ++index) {
    const Property& property = element.properties[index];
    const double count = property.count_type ? take_value(*property.count_type) : 1;
    if (!is_count(count)) fail(ErrorCode::format, "the list {:.60} cannot have {} values", property.name, count);
    row[index].clear();
    for (auto left = static_cast<std::size_t>(count); left > 0; --left) row[index].push_back(take_value(property.type));
  }
  long_rows_ |= !unread_words_.empty() && !without_blanks_around(unread_words_).starts_with('#');
}

void File::read_rows(const Element& element, const std::function<void(const Row&)>& take) {
  Row row(element.properties.size());
  std::size_t index = 0;
  try {
    for (; index < element.count && !row.empty(); ++index) {
      read_row(element, row);
      take(row);
    }
  } catch (const Error& error) {
    const std::string line = format_ == Format::ascii ? fmt::format("line {}: ", line_) : "";
    fail(error.code(), "{}{:.60} {}: {}", line, element.name, index, error.what());
  }
}

bool File::has_undeclared_values() const {
  return long_rows_ || (format_ == Format::ascii && !without_blanks_around(unread_).empty());
}

}  // namespace rushlight::ply
