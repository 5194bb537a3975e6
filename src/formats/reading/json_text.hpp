#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "rushlight/math.hpp"

// Writing JSON that people will read and edit.
namespace rushlight::json_text {

// Text that is not UTF-8 is turned into it. Each number has as few digits as give it back.
std::string of(std::string_view text);
std::string of(bool flag);
std::string of(float number);
std::string of(double number);
std::string of(std::uint32_t number);
std::string of(int number);
std::string of(Vec2 vector);
std::string of(Vec3 vector);
std::string of(Vec4 vector);
std::string of(Point point);
std::string of(Color color);
std::string of(Size size);
std::string of(Rotation rotation);
inline std::string of(const char* text) {
  return of(std::string_view(text));
}
std::string of_degrees(float angle);
/// For a name that must come back exactly: bytes beyond ASCII stay as they are, UTF-8 or not.
std::string of_bytes(std::string_view text);

/// Items that are JSON already, on one line.
std::string array_of(const std::vector<std::string>& items);

template <class Value>
std::string list_of(const Value& values) {
  std::string text;
  for (const auto& value : values) text += (text.empty() ? "" : ", ") + of(value);
  return "[" + text + "]";
}

/// Items that are JSON already, a line each, as a member of the outermost object.
std::string lines_of(const std::vector<std::string>& items, char open = '[');

/// A file's name as one in `folder` would give it.
std::string path_from(const std::filesystem::path& folder, const std::filesystem::path& file);
/// How a new scene file names a file that an old one named. What was written stays, unless it would lead elsewhere.
std::string moved_path(const std::string& written, const std::filesystem::path& file,
                       const std::filesystem::path& old_scene_file, const std::filesystem::path& new_scene_file);

/// Throws Error unless the name ends in .json, so that no model or map is written over.
void check_scene_file_name(const std::filesystem::path& path);

/// An object, in the order in which its members are put.
class Members {
 public:
  void put_json(std::string_view key, const std::string& json) { items.push_back(of(key) + ": " + json); }
  void put(std::string_view key, const auto& value) { put_json(key, of(value)); }
  /// Unless it is what a reader would assume.
  template <class Value>
  void put(std::string_view key, const Value& value, const std::type_identity_t<Value>& usual) {
    if (value != usual) put(key, value);
  }

  std::string on_one_line() const;
  /// As the outermost object of a file, which appears whole or not at all. An earlier one with comments is kept.
  void write(const std::filesystem::path& path) const;

  std::vector<std::string> items;
};

}  // namespace rushlight::json_text
