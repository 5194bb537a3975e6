#pragma once

#include <optional>

#include "formats/flat/tiling.hpp"
#include "formats/reading/references.hpp"
#include "rushlight/flat/level.hpp"

namespace rushlight::flat {

/// The images of a level. Each is read once, however many tilesets, layers and sprites show it. All are
/// measured before any is unpacked, so that a level past the limit is refused before it takes the memory.
class Sheets {
 public:
  /// By file, and by how it is treated.
  using Known = std::map<std::pair<std::filesystem::path, std::string>, Tile>;

  /// Returns a tile of the whole sheet, which is not yet in the scene. `properties` may name its maps and say how they
  /// are drawn.
  Tile add(Scene& scene, std::string_view name, const References& references, const Properties& properties);
  struct Attempt {
    Tile whole;
    std::optional<Error> failure;
  };
  /// As add(), for a map's image, which may be missing or damaged, like its normal and emission maps. A name that is
  /// out of reach is still an error. Texels of the colour `key` are clear.
  Attempt try_add(Scene& scene, std::string_view name, const References& references, const Properties& properties,
                  std::optional<Rgba> key = {});
  /// A tile of a new sheet, made from one that add() gave.
  TileId add_tiled(Scene& scene, SheetId source, const Tiling& tiling);
  /// The scene cannot be drawn before this.
  void unpack(Scene& scene) const;

 private:
  struct Source {
    std::filesystem::path path;
    Size size;
    References references;
    Properties marks;
    std::optional<Rgba> key;
    bool needed = true;
  };

  Tile add(Scene& scene, Source source);
  SheetId reserve(Scene& scene, Size size);

  std::map<std::uint32_t, Source> sources_;  ///< By the sheet's index.
  Known known_;
  std::map<std::filesystem::path, Error> unreadable_;
  std::map<std::pair<std::uint32_t, Tiling>, TileId> tiled_;  ///< By the source's index.
  std::int64_t pixels_ = 0;
};

/// Adds a tile of one colour, of the size of its area.
TileId add_plain_tile(Scene& scene, Rgba color, Tile tile);

}  // namespace rushlight::flat
