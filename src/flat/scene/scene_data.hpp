#pragma once

#include <functional>
#include <memory>
#include <mutex>

#include "core/slots.hpp"
#include "flat/scene/cell_grid.hpp"
#include "flat/scene/texels.hpp"
#include "rushlight/flat/scene.hpp"

namespace rushlight::flat {

struct SheetRecord {
  std::unique_ptr<Texels> texels;  ///< Tiles point at it.
  float bevel = 0;                 ///< Above 0 if each tile makes its own normals.
  std::size_t users = 0;
};

struct TileRecord {
  Tile tile;
  const Texels* texels = nullptr;
  /// Differs for each tile of each scene, so that a renderer can tell whether it has drawn this art before.
  std::uint32_t identity = 0;
  std::vector<Segment> shape_sides;
  bool shape_is_whole = false;  ///< Its only shape is its whole rectangle.
  bool opaque = false;
  int clear_rows = 0;  ///< Above its art.
  Box extent;          ///< Round its texels, shapes and animation.
  double animation_seconds = 0;
  std::size_t users = 0;

  vec2 size() const { return {tile.area.width, tile.area.height}; }
  /// Traced when first needed: few tiles cast from their alpha.
  const std::vector<Segment>& alpha_outline() const;

  struct Traced {
    std::once_flag once;
    std::vector<Segment> sides;
  };
  std::unique_ptr<Traced> traced = std::make_unique<Traced>();
};

struct LayerRecord {
  Layer layer;
  std::uint64_t sequence = 0;
  CellGrid cells;
  float overhang = 0;       ///< No tile that was ever set reaches further out of its cell.
  bool has_shapes = false;  ///< Whether a tile with collision shapes was ever set.
  float scale = 1;          ///< Of its cells, about the origin of their grid.

  /// Never `automatic`.
  Casts cells_cast() const {
    const Casts casts = layer.casts == Casts::automatic ? (layer.visible ? Casts::shapes : Casts::none) : layer.casts;
    return casts == Casts::shapes && !has_shapes ? Casts::none : casts;
  }
};

struct SpriteRecord {
  Sprite sprite;
  std::uint64_t sequence = 0;
};

struct OccluderRecord {
  Occluder occluder;
  std::vector<Segment> sides;
  Box extent;
};

/// A scene as the renderer reads it.
struct SceneData {
  static const SceneData& of(const Scene& scene) { return *scene.data_; }

  /// For readers, which learn the size of every image before they unpack any. Tiles can be cut from a reserved sheet
  /// at once, but the scene cannot be drawn until fill_sheets() has asked `art_of` for each sheet that is reserved.
  /// The tiles of one for which it gives no image are not drawn.
  static SheetId reserve_sheet(Scene& scene, Size size);
  static void fill_sheets(Scene& scene, const std::function<Sheet(SheetId)>& art_of);
  /// For LDtk, which draws a layer's cells smaller the further away it is.
  static void scale_layer(Scene& scene, LayerId layer, float scale);

  Slots<SheetId, SheetRecord> sheets{"sheet"};
  Slots<TileId, TileRecord> tiles{"tile"};
  Slots<LayerId, LayerRecord> layers{"layer"};
  Slots<SpriteId, SpriteRecord> sprites{"sprite"};
  Slots<LightId, Light> lights{"light"};
  Slots<OccluderId, OccluderRecord> occluders{"occluder"};
  Look look;
  Layer front_layer;  ///< Holds the sprites that name none.
  std::uint64_t next_sequence = 0;
  std::uint32_t texels_identity = 0;  ///< Changes when texels that may already be on the screen do.

  const Layer& layer_of(const Sprite& sprite) const {
    return sprite.layer ? layers.at(sprite.layer.index)->layer : front_layer;
  }

  /// The step of a tile's animation at a time, or else the tile itself.
  const TileRecord& shown(const TileRecord& tile, double seconds) const;
};

}  // namespace rushlight::flat
