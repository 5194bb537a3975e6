#include "formats/reading/json_text.hpp"

#include <algorithm>
#include <cmath>

#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/writing.hpp"
#include "formats/reading/json.hpp"
#include "formats/reading/text.hpp"

namespace rushlight::json_text {
namespace {

std::string joined(const std::vector<std::string>& items, std::string_view separator) {
  std::string text;
  for (const std::string& item : items) text.append(text.empty() ? "" : separator).append(item);
  return text;
}

}  // namespace

std::string of(std::string_view text) {
  return nlohmann::json(as_utf8(text)).dump();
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

std::string of_bytes(std::string_view text) {
  const auto is_ascii = [](unsigned char letter) { return letter < 0x80; };
  std::string inside;
  for (auto at = text.begin(); at != text.end();) {
    const auto ascii_end = std::find_if_not(at, text.end(), is_ascii);
    const std::string quoted = of(std::string_view(at, ascii_end));
    at = std::find_if(ascii_end, text.end(), is_ascii);
    inside.append(quoted, 1, quoted.size() - 2).append(ascii_end, at);
  }
  return '"' + inside + '"';
}

std::string array_of(const std::vector<std::string>& items) {
  return "[" + joined(items, ", ") + "]";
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

std::string moved_path(const std::string& written, const std::filesystem::path& file,
                       const std::filesystem::path& old_scene_file, const std::filesystem::path& new_scene_file) {
  std::error_code ignored;
  const bool stays = std::filesystem::equivalent(folder_of(old_scene_file), folder_of(new_scene_file), ignored);
  const bool absolute = path_from_utf8(written).is_absolute() && path_from_utf8(written) == file;
  return stays || absolute ? written : path_from(new_scene_file.parent_path(), file);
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
  at_place(to_utf8(path) + ": not saved, since it would not load",
           [&] { JsonDocument(text_bytes(text)).refuse_repeated_keys(); });
  Replacement replacement(path);
  replacement.write(text_bytes(text));
  // What is not plain JSON holds something that someone typed, and that is not written back.
  if (const auto earlier = is_file(path) ? read_file(path) : std::vector<std::byte>();
      !earlier.empty() && !nlohmann::json::accept(as_text(earlier))) {
    const std::filesystem::path old = unused_old_name(path);
    if (std::error_code error; !std::filesystem::copy_file(path, old, error))
      fail(ErrorCode::file, "{}: cannot keep its comments in {}: {}", to_utf8(path), to_utf8(old), error.message());
    warn("the earlier {}, with its comments, is now {}", to_utf8(path), to_utf8(old));
  }
  replacement.commit();
}

}  // namespace rushlight::json_text
