#pragma once

#include <filesystem>
#include <optional>

#include "formats/reading/json.hpp"
#include "rushlight/flat/art.hpp"

namespace rushlight::flat {

/// A part of a Tiled file, in the shape that TMX gives it, whether it was XML or JSON. Errors about an attribute start
/// with its name; at() adds the place.
struct Element {
  std::string tag;
  std::string place;  ///< Such as `line 12` or `layers[3]`.
  std::map<std::string, std::string, std::less<>> attributes;
  std::string content;
  std::vector<Element> children;

  /// An empty element if there is none.
  const Element& child(std::string_view name) const;
  explicit operator bool() const { return !tag.empty(); }
  bool has(std::string_view name) const { return attributes.contains(name); }

  std::string text(std::string_view name, std::string_view absent = "") const;
  float number(std::string_view name, float absent = 0) const;
  /// With no value for `absent`, it must be there.
  std::int64_t integer(std::string_view name, std::optional<std::int64_t> absent, std::int64_t low,
                       std::int64_t high) const;
  int count(std::string_view name, std::optional<int> absent, int low = 0, int high = 1 << 30) const {
    return static_cast<int>(integer(name, absent, low, high));
  }
  bool flag(std::string_view name, bool absent) const;
  /// From Tiled's #aarrggbb or #rrggbb.
  std::optional<Rgba> color(std::string_view name) const;

  /// Runs `work`, and puts the place before the message of any Error from it, which becomes a fault of the file.
  template <class Work>
  decltype(auto) at(Work&& work) const {
    try {
      return work();
    } catch (const Error& error) {
      rethrow(error);
    }
  }

 private:
  [[noreturn]] void rethrow(const Error& error) const;
};

bool is_xml(const std::filesystem::path& path, std::span<const std::byte> content);
Element read_xml(std::span<const std::byte> content);
Element to_element(const Json& root);
/// From a list of names, types and values, or from the plain object that classes and old maps have.
Element to_properties(const Json& json);
/// A tileset or a template, in either form. Errors give the path.
Element read_element(const std::filesystem::path& path, std::string_view tag);

}  // namespace rushlight::flat
