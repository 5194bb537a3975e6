// Picks the reader for a 2D file.
#include "core/files.hpp"
#include "formats/flat/marks.hpp"
#include "formats/flat/readers.hpp"
#include "formats/flat/tiled_element.hpp"

namespace rushlight::flat {
namespace {

enum class Kind { none, tiled, ldtk, scene_file };

Kind kind_of(const Json& root) {
  if (!root.is_object()) return Kind::none;
  if (root["rushlight"])
    return root["kind"].is_string() && root["kind"].string() == "2d" ? Kind::scene_file : Kind::none;
  if (root["jsonVersion"] && root["defs"]) return Kind::ldtk;
  return root["tilewidth"] ? Kind::tiled : Kind::none;
}

Draft read_any(const std::filesystem::path& path, std::span<const std::byte> content, const References& outer,
               const MapChoices& choices, bool maps_only) {
  const References references = outer.from(path);
  return at_place(to_utf8(path), [&] {
    check_has_content(content);
    if (is_xml(path, content)) return read_tiled(read_xml(content), references, choices);
    const JsonDocument document(content);
    const Kind kind = kind_of(document.root());
    if (kind == Kind::tiled) return read_tiled(to_element(document.root()), references, choices);
    if (kind == Kind::ldtk) return read_ldtk(document.root(), references, choices);
    if (extension_of(path) == ".ldtkl") fail(ErrorCode::format, "is one level of an LDtk project; give the .ldtk file");
    if (maps_only) fail(ErrorCode::format, "is not a Tiled map or an LDtk project");
    if (kind == Kind::scene_file && !choices.level.empty())
      fail(ErrorCode::format, R"(is a scene file, which picks its own "level"; give the .ldtk file to choose one)");
    if (kind == Kind::scene_file) return read_scene_file(document, references);
    fail(ErrorCode::format, R"(is not a Tiled map, an LDtk project or a scene file with "rushlight": 1, "kind": "2d")");
  });
}

}  // namespace

void Draft::apply_properties() {
  const PropertyReader marks(level.properties);
  Look look = level.scene.look();
  for (const SettingInfo& setting : list_settings()) {
    if (!marks.find(setting.key)) continue;
    try {
      apply_setting(look, setting.key, marks.text(setting.key));
      has_ambient |= setting.key == "ambient";
    } catch (const Error& error) {
      // The game may have a use of its own for that name.
      warn("a property of the map is not taken as a setting: {}", error.what());
    }
  }
  level.scene.set(std::move(look));
}

void Draft::count(const Properties& properties, std::size_t more_bytes) {
  constexpr std::size_t max_mebibytes = 256, entry_bytes = 128;
  property_bytes += more_bytes;
  for (const auto& [name, value] : properties) {
    const std::string* text = std::get_if<std::string>(&value);
    property_bytes += entry_bytes + name.size() + (text ? text->size() : 0);
  }
  if (property_bytes > max_mebibytes << 20)
    fail(ErrorCode::limit, "the properties and shapes of its layers and objects take more than {} MiB", max_mebibytes);
}

void Draft::frame(const Box& box) {
  level.view.parallax = false;
  if (box.empty()) return;
  const vec2 corner = glm::floor(box.min), size = glm::ceil(box.max) - corner;
  level.view.position = {corner.x, corner.y};
  level.view.size = {std::max(floor_to_int(size.x), 1), std::max(floor_to_int(size.y), 1)};
}

Draft read_map(const std::filesystem::path& path, const References& references, const MapChoices& choices) {
  return read_any(path, read_file(path), references, choices, /*maps_only=*/true);
}

bool is_scene_file(const std::filesystem::path& path, std::span<const std::byte> content) {
  return !is_xml(path, content) && kind_of(JsonDocument(content).root()) == Kind::scene_file;
}

bool is_level(const std::filesystem::path& path) {
  const std::string extension = extension_of(path);
  for (const char* own : {".tmx", ".tmj", ".tsx", ".tsj", ".ldtk", ".ldtkl"}) {
    if (extension == own) return true;
  }
  if (is_model_name(path)) return false;
  try {
    const std::vector<std::byte> content = read_file(path);
    if (extension == ".xml") return read_xml(content).tag == "map";
    return kind_of(JsonDocument(content).root()) != Kind::none;
  } catch (const Error&) {
    return false;  // Whichever reader is tried will say what is wrong.
  }
}

Level read_level(const std::filesystem::path& path, std::span<const std::byte> content, const LoadOptions& options,
                 std::string_view level) {
  const References references(path, options);
  Draft draft =
      read_any(path, content, references, {.level = std::string(level), .level_in_place = true}, /*maps_only=*/false);
  Scene& scene = draft.level.scene;
  at_place(to_utf8(path), [&] { draft.sheets.unpack(scene); });
  if (!draft.has_ambient) {
    // The lights that count are those that are left, not any that a scene file took out.
    Look look = scene.look();
    look.ambient = Ambient::until_lit();
    scene.set(std::move(look));
  }
  for (const auto& [file, spelling] : references.named_files()) draft.level.files.push_back(file);
  return std::move(draft.level);
}

Level load_level(const std::filesystem::path& path, const LoadOptions& options) {
  return load_level(path, options, {});
}

Level load_level(const std::filesystem::path& path, const LoadOptions& options, std::string_view level) {
  return read_level(path, read_file(path), options, level);
}

std::vector<LevelInfo> list_levels(const std::filesystem::path& path) {
  const std::vector<std::byte> content = read_file(path);
  return at_place(to_utf8(path), [&]() -> std::vector<LevelInfo> {
    check_has_content(content);
    if (is_xml(path, content)) return {};
    const JsonDocument document(content);
    if (kind_of(document.root()) != Kind::ldtk) return {};
    return list_ldtk_levels(document.root());
  });
}

}  // namespace rushlight::flat
