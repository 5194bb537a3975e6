#include "formats/flat/tiled_element.hpp"

#include <algorithm>
#include <cmath>

#include <pugixml.hpp>

#include "core/files.hpp"
#include "flat/scene/text_values.hpp"

namespace rushlight::flat {
namespace {

/// Finds the lines of places in a text, which must be asked for in order.
class LineCounter {
 public:
  explicit LineCounter(std::string_view text) : text_(text) {}

  std::string place_of(std::ptrdiff_t offset) {
    const std::size_t end = std::clamp(static_cast<std::size_t>(offset), counted_, text_.size());
    line_ += std::ranges::count(text_.substr(counted_, end - counted_), '\n');
    counted_ = end;
    return fmt::format("line {}", line_);
  }

 private:
  std::string_view text_;
  std::size_t counted_ = 0;
  std::ptrdiff_t line_ = 1;
};

Element from_xml(const pugi::xml_node& node, LineCounter& lines, std::size_t depth) {
  Element element{node.name(), lines.place_of(node.offset_debug())};
  if (depth > JsonDocument::max_depth) {
    fail(ErrorCode::limit, "{}: is nested more than {} deep", element.place, JsonDocument::max_depth);
  }
  for (const pugi::xml_attribute& attribute : node.attributes())
    element.attributes[attribute.name()] = attribute.value();
  for (const pugi::xml_node& child : node.children()) {
    if (child.type() != pugi::node_element) {
      element.content += child.value();
    } else if ((element.tag == "data" || element.tag == "chunk") && std::string_view(child.name()) == "tile") {
      // An element for each cell, as the oldest maps have it, is read as CSV.
      element.content.append(child.attribute("gid").as_string("0")).push_back(',');
    } else {
      element.children.push_back(from_xml(child, lines, depth + 1));
    }
  }
  return element;
}

}  // namespace

const Element& Element::child(std::string_view name) const {
  static const Element none;
  const auto found = std::ranges::find(children, name, &Element::tag);
  return found == children.end() ? none : *found;
}

std::string Element::text(std::string_view name, std::string_view absent) const {
  const auto found = attributes.find(name);
  return found == attributes.end() ? std::string(absent) : found->second;
}

float Element::number(std::string_view name, float absent) const {
  if (!has(name)) return absent;
  const std::optional<double> value = parse_number(text(name));
  if (!value || std::abs(*value) > max_coordinate) {
    fail(ErrorCode::format, "{}: must be a number from -{:.0f} to {:.0f}, got \"{:.60}\"", name, max_coordinate,
         max_coordinate, text(name));
  }
  return static_cast<float>(*value);
}

std::int64_t Element::integer(std::string_view name, std::optional<std::int64_t> absent, std::int64_t low,
                              std::int64_t high) const {
  if (!has(name) && absent) return *absent;
  if (!has(name)) fail(ErrorCode::format, "{}: is missing", name);
  const double value = parse_number(text(name)).value_or(0.5);
  if (value != std::floor(value) || value < static_cast<double>(low) || value > static_cast<double>(high)) {
    fail(ErrorCode::format, "{}: must be a whole number from {} to {}, got \"{:.60}\"", name, low, high, text(name));
  }
  return static_cast<std::int64_t>(value);
}

bool Element::flag(std::string_view name, bool absent) const {
  const std::string word = text(name, absent ? "1" : "0");
  if (word == "1" || word == "true") return true;
  if (word == "0" || word == "false") return false;
  fail(ErrorCode::format, "{}: must be 0 or 1, got \"{:.60}\"", name, word);
}

std::optional<Rgba> Element::color(std::string_view name) const {
  const std::string digits = text(name);
  if (digits.empty()) return std::nullopt;
  const std::optional<Rgba> value = parse_hex(digits);
  if (!value) fail(ErrorCode::format, "{}: must be #rrggbb or #aarrggbb, got \"{:.60}\"", name, digits);
  return trimmed(digits).size() < 8 ? *value : Rgba{value->g, value->b, value->a, value->r};
}

void Element::rethrow(const Error& error) const {
  const ErrorCode code = error.code() == ErrorCode::invalid_argument ? ErrorCode::format : error.code();
  const std::string name = has("name") ? fmt::format(" \"{:.60}\"", text("name")) : "";
  fail(code, "{}{}{}{}: {}", place, place.empty() ? "" : ", ", tag, name, error.what());
}

bool is_xml(const std::filesystem::path& path, std::span<const std::byte> content) {
  const std::string extension = extension_of(path);
  return extension == ".tmx" || extension == ".tsx" || extension == ".tx" || trimmed(as_text(content)).starts_with('<');
}

Element read_xml(std::span<const std::byte> content) {
  pugi::xml_document document;
  LineCounter lines(as_text(content));
  const pugi::xml_parse_result result = document.load_buffer(content.data(), content.size());
  if (!result) fail(ErrorCode::format, "{}: is not valid XML: {}", lines.place_of(result.offset), result.description());
  return from_xml(document.document_element(), lines, 0);
}

Element read_element(const std::filesystem::path& path, std::string_view tag) {
  const std::vector<std::byte> content = read_file(path);
  return at_place(to_utf8(path), [&] {
    check_has_content(content);
    Element element = is_xml(path, content) ? read_xml(content) : to_element(JsonDocument(content).root());
    if (element.tag != tag) fail(ErrorCode::format, "must be a Tiled {}, but is a {:.60}", tag, element.tag);
    return element;
  });
}

}  // namespace rushlight::flat
