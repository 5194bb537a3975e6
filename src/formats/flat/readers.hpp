#pragma once

#include <set>

#include "flat/geometry.hpp"
#include "formats/flat/omissions.hpp"
#include "formats/flat/sheets.hpp"
#include "formats/reading/json.hpp"
#include "formats/reading/references.hpp"
#include "rushlight/flat/level.hpp"

namespace rushlight::flat {

/// A scene file may name the demo as its map.
inline constexpr std::string_view dungeon_name = "demo:dungeon";

/// What a scene file says about its map, over what the map says itself.
struct MapChoices {
  std::map<std::string, Properties, std::less<>> layers;  ///< By the layer's name, or `level/name`.
  Properties tilesets;
  std::string level;  ///< One level, or one world, of an LDtk project.
  /// Whether a level keeps its place in the world. If nothing says, it goes to the origin, with a warning.
  std::optional<bool> level_in_place;

  Properties for_layer(std::string_view name) const {
    const auto found = layers.find(name);
    return found == layers.end() ? Properties{} : found->second;
  }
};

/// A level that is being read.
struct Draft {
  Level level;
  std::set<std::string, std::less<>> layer_names;  ///< With those of groups.
  bool has_ambient = false;
  Sheets sheets;
  Omissions omissions;
  std::size_t property_bytes = 0;

  /// Groups, templates and tiles hand their properties and shapes on, so a small file could fill any memory with
  /// copies. Throws Error once there are too many.
  void count(const Properties& properties, std::size_t more_bytes = 0);
  /// Takes those of the level's properties that are named after settings.
  void apply_properties();
  /// Makes the view show a whole box.
  void frame(const Box& box);
};

/// Or else a map. It must be one that loads.
bool is_scene_file(const std::filesystem::path& path, std::span<const std::byte> content);

/// As load_level(), for a file that is already in memory.
Level read_level(const std::filesystem::path& path, std::span<const std::byte> content, const LoadOptions& options,
                 std::string_view level);

/// A Tiled map or an LDtk project.
Draft read_map(const std::filesystem::path& path, const References& references, const MapChoices& choices);

// Errors from these lack the file's name.
struct Element;
Draft read_tiled(const Element& map, const References& references, const MapChoices& choices);
Draft read_ldtk(const Json& project, const References& references, const MapChoices& choices);
std::vector<LevelInfo> list_ldtk_levels(const Json& project);
Draft read_scene_file(const JsonDocument& document, const References& references);

}  // namespace rushlight::flat
