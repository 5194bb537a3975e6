#include "formats/json_text.hpp"

#include <cmath>

#include "core/error.hpp"
#include "core/files.hpp"

namespace rushlight::json_text {
namespace {

std::string joined(const std::vector<std::string>& items, std::string_view separator) {
  std::string text;
  for (const std::string& item : items) text.append(text.empty() ? "" : separator).append(item);
  return text;
}

}  // namespace

std::string of(std::string_view text) {
  std::string json = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') json += '\\';
    json += letter >= 0 && letter < ' ' ? fmt::format("\\u{:04x}", int{letter}) : std::string(1, letter);
  }
  return json + '"';
}

std::string of(bool flag) {
  return flag ? "true" : "false";
}

std::string of(float number) {
  return fmt::format("{}", number);
}

std::string of(double number) {
  return fmt::format("{}", number);
}

std::string of(std::uint32_t number) {
  return std::to_string(number);
}

std::string of(int number) {
  return std::to_string(number);
}

std::string of(Vec2 vector) {
  return list_of(std::array{vector.x, vector.y});
}

std::string of(Vec3 vector) {
  return list_of(std::array{vector.x, vector.y, vector.z});
}

std::string of(Vec4 vector) {
  return list_of(std::array{vector.x, vector.y, vector.z, vector.w});
}

std::string of(Point point) {
  return list_of(std::array{point.x, point.y, point.z});
}

std::string of(Color color) {
  return of(Vec3{color.r, color.g, color.b});
}

std::string of(Size size) {
  return list_of(std::array{size.width, size.height});
}

std::string of(Rotation rotation) {
  return of(Vec4{rotation.x, rotation.y, rotation.z, rotation.w});
}

std::string of_degrees(float angle) {
  const double degrees = angle / double{radians(1)};
  const std::string round = fmt::format("{:.6g}", degrees);
  return radians(static_cast<float>(std::round(degrees * 100) / 100)) == angle ? round
                                                                               : of(static_cast<float>(degrees));
}

std::string lines_of(const std::vector<std::string>& items, char open) {
  return fmt::format("{}{}{}{}", open, items.empty() ? "" : "\n    ", joined(items, ",\n    "),
                     open == '[' ? ']' : '}');
}

std::string path_from(const std::filesystem::path& folder, const std::filesystem::path& file) {
  std::error_code error;
  const std::filesystem::path whole = std::filesystem::absolute(file, error);
  // Only folders are followed through links, so that a file keeps the name that it was given.
  const std::filesystem::path way =
      std::filesystem::proximate(whole.parent_path(), std::filesystem::absolute(folder / ".", error), error);
  const std::u8string name = (error ? whole : way / whole.filename()).lexically_normal().generic_u8string();
  return {name.begin(), name.end()};
}

void check_scene_file_name(const std::filesystem::path& path) {
  if (extension_of(path) != ".json")
    fail(ErrorCode::invalid_argument, "{}: a scene file's name must end in .json", to_utf8(path));
}

std::string Members::on_one_line() const {
  return "{" + joined(items, ", ") + "}";
}

void Members::write(const std::filesystem::path& path) const {
  const std::string text = "{ " + joined(items, ",\n  ") + " }\n";
  write_file(path, std::as_bytes(std::span(text)));
}

}  // namespace rushlight::json_text
