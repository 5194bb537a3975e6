#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "rushlight/flat/renderer.hpp"
#include "rushlight/load.hpp"

namespace rushlight::flat {

/// An object of a Tiled map, or an entity of an LDtk project.
struct MapObject {
  std::string id;  ///< The editor's own.
  std::string name;
  std::string type;  ///< Its class in Tiled; its entity's name in LDtk.
  LayerId layer;
  Vec2 position;  ///< In the world, where the editor shows it. A sprite or a light put here lies on it.
  Vec2 size;
  float rotation = 0;
  Outline outline;  ///< In the world. A point has none.
  Properties properties;

  // What was made of it, if anything.
  SpriteId sprite;
  LightId light;
  OccluderId occluder;
};

/// A map's tiles by their numbers in the editor. From LDtk, only those that its levels use.
struct Tileset {
  std::string name;
  std::map<int, TileId> tiles;
};

/// A level of an LDtk project.
struct LevelInfo {
  std::string name;
  std::string id;     ///< The editor's own.
  std::string world;  ///< Empty unless the project names its worlds.
  Vec2 position;      ///< Of its top left corner.
  Size size;
  int depth = 0;  ///< A greater one lies over a lesser.
};

/// A 2D scene with all that its file says about it.
struct Level {
  Scene scene;
  View view;  ///< The file's own, or else the whole map.
  std::vector<MapObject> objects;
  std::vector<Tileset> tilesets;
  Properties properties;
  std::vector<std::filesystem::path> files;  ///< Its own, and all that it names, to watch for changes.
  /// Puts the scene as it is at a time in seconds. Empty if only its tiles' animations move.
  std::function<void(Scene& scene, double seconds)> animate;
  std::vector<LevelInfo> levels;  ///< Those of an LDtk project that are in the scene.
};

/// Whether the file is one for load_level(), by its extension and, for JSON, by what it says it is.
RUSHLIGHT_API bool is_level(const std::filesystem::path& path);

/// Reads a Tiled map (.tmx, .tmj, .json), an LDtk project (.ldtk) or a 2D scene file.
RUSHLIGHT_API Level load_level(const std::filesystem::path& path, const LoadOptions& options = {});
/// Reads one level or world of an LDtk project, by name or id; with an empty name, as above. A level keeps its place in
/// the world, and the view starts on it.
RUSHLIGHT_API Level load_level(const std::filesystem::path& path, const LoadOptions& options, std::string_view level);

/// The levels of every world of an LDtk project. It reads no other file. Other maps and scene files have none.
RUSHLIGHT_API std::vector<LevelInfo> list_levels(const std::filesystem::path& path);

/// Writes a 2D scene file that is `source` with the lights and settings of `scene`, which was loaded from it. A map is
/// referred to, and a scene file is copied. The file appears whole or not at all, and one with comments is kept as
/// NAME.json.old.
RUSHLIGHT_API void save_lighting(const Scene& scene, const std::filesystem::path& source,
                                 const std::filesystem::path& path);
/// The same, for a scene that load_level() read with this `level`.
RUSHLIGHT_API void save_lighting(const Scene& scene, const std::filesystem::path& source,
                                 const std::filesystem::path& path, std::string_view level);

/// Reads an image, with `name_n` or `name_normal` and `name_emission` if they lie beside it.
RUSHLIGHT_API Sheet load_sheet(const std::filesystem::path& path);

/// The demo `dungeon`: torches, a lantern and creatures, in procedural pixel art.
RUSHLIGHT_API Level make_dungeon();

}  // namespace rushlight::flat
