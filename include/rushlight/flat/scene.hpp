#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "rushlight/flat/art.hpp"
#include "rushlight/flat/light.hpp"
#include "rushlight/flat/look.hpp"

namespace rushlight::flat {

/// Who asks how much light reaches a point.
struct Probe {
  Vec2 position;
  Mask mask = every_mask;
  SpriteId ignoring;  ///< Its own shadow does not count.
  double time = 0;    ///< For animations, in seconds.
};

struct SceneData;

/// What the 2D renderer draws. Anything can be added or removed between two frames.
///
/// A call that throws Error leaves the scene as it was. References from get() last until the next edit.
/// Several threads may read or render a scene at once, while none edits it.
class RUSHLIGHT_API Scene {
 public:
  Scene();
  Scene(Scene&&) noexcept;
  Scene& operator=(Scene&&) noexcept;
  ~Scene();

  SheetId add(const Sheet& sheet);
  TileId add(Tile tile);
  LayerId add(Layer layer);
  SpriteId add(const Sprite& sprite);
  LightId add(const Light& light);
  OccluderId add(Occluder occluder);

  const Tile& get(TileId id) const;
  const Layer& get(LayerId id) const;
  const Sprite& get(SpriteId id) const;
  const Light& get(LightId id) const;
  const Occluder& get(OccluderId id) const;

  void set(LayerId id, Layer layer);
  void set(SpriteId id, const Sprite& sprite);
  void set(LightId id, const Light& light);
  void set(OccluderId id, Occluder occluder);

  /// Throws Error while a tile, cell, sprite or animation still uses it.
  void remove(SheetId id);
  void remove(TileId id);
  /// Also removes its cells and sprites.
  void remove(LayerId id);
  void remove(SpriteId id);
  void remove(LightId id);
  void remove(OccluderId id);

  /// Columns and rows may be negative.
  Cell cell(LayerId layer, int column, int row) const;
  void set_cell(LayerId layer, int column, int row, Cell cell);
  /// The cell that holds a point of the world, and the middle of a cell. Both leave parallax out.
  CellIndex cell_at(LayerId layer, Vec2 position) const;
  Vec2 cell_center(LayerId layer, int column, int row) const;

  /// The first layer that was added with this name, which may be written `level/name`. Throws Error if there is none,
  /// or if several levels have one.
  LayerId find_layer(std::string_view name) const;

  std::vector<SheetId> sheets() const;
  std::vector<TileId> tiles() const;
  /// From back to front.
  std::vector<LayerId> layers() const;
  std::vector<SpriteId> sprites() const;
  std::vector<LightId> lights() const;
  std::vector<OccluderId> occluders() const;

  const Look& look() const;
  void set(Look look);

  /// Ambient and direct light on flat ground, on the screen or off it: what a white pixel there would show.
  Color light_at(const Probe& probe) const;

 private:
  friend struct SceneData;
  std::unique_ptr<SceneData> data_;
};

}  // namespace rushlight::flat
