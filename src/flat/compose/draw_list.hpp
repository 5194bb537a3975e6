#pragma once

#include <span>
#include <vector>

#include "flat/scene/cell_shape.hpp"

namespace rushlight::flat {

/// The frame is drawn in bands of this many rows, and lit in square blocks of this side.
inline constexpr int block_side = 16;

/// Where a tile that stands on its cell meets the ground in front: some of the draw list's sides.
struct Base {
  const std::vector<Segment>* all = nullptr;
  std::size_t first = 0, count = 0;
  Box box;

  std::span<const Segment> sides() const { return std::span(*all).subspan(first, count); }
};

/// A class of pixels that take light alike: the ground of some mask, one upright sprite, or one standing tile.
struct Receiver {
  Mask mask = every_mask;
  std::uint32_t owner = 0;  ///< An upright sprite's slot + 1. A standing tile has one that no sprite has.
  vec2 foot{0};
  float foot_half_width = 0;
  Base base;

  /// Round the points whose shadows it takes.
  Box reach() const {
    return base.count > 0 ? base.box : Box{foot - vec2(foot_half_width, 0), foot + vec2(foot_half_width, 0)};
  }
};

/// One tile, placed in the view.
struct Draw {
  const Texels* texels = nullptr;
  std::uint32_t identity = 0;
  Rect area;
  Placement placement;
  Rect pixels;             ///< What it may cover, within the view.
  std::uint32_t tint = 0;  ///< Premultiplied.
  std::uint16_t receiver = 0;
  bool lit = true;
  bool opaque = false;

  bool operator==(const Draw&) const = default;
};

/// What is visible, from back to front, and sorted into bands.
class DrawList {
 public:
  void build(const SceneData& scene, const Viewport& viewport);
  /// No art, and one receiver that every light reaches.
  void clear(const Viewport& viewport);

  std::span<const std::uint32_t> in_band(int band) const {
    return std::span(binned_).subspan(band_starts_[band], band_starts_[band + 1] - band_starts_[band]);
  }
  const Draw& operator[](std::uint32_t index) const { return draws_[index]; }
  bool same_band(const DrawList& other, int band) const;

  std::span<const Receiver> receivers() const { return receivers_; }
  /// No pixel of an upright sprite is further from where it takes its shadows.
  float tallest() const { return tallest_; }
  bool has_unlit() const { return has_unlit_; }
  bool has_emission() const { return has_emission_; }

 private:
  struct Order {
    int layer_order;
    std::uint64_t layer_sequence;
    int order;
    float y;
    std::uint64_t sequence;
    std::uint32_t draw;

    auto operator<=>(const Order&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm
  };

  void add_cells(const SceneData& scene, const LayerRecord& layer);
  void stand_on_base(const CellShapes& shapes, PackedCell cell, ivec2 at, Mask mask);
  void add_sprite(const SceneData& scene, SpriteId id, const SpriteRecord& record);
  bool add(const TileRecord& shown, const Placement& placement, Draw draw, Order order);
  std::uint16_t ground_receiver(Mask mask);
  void sort_into_bands();

  Viewport viewport_;
  std::vector<Draw> draws_;
  std::vector<Order> orders_;
  std::vector<std::uint32_t> binned_, band_starts_;
  std::vector<Receiver> receivers_;
  std::vector<Segment> bases_;
  std::vector<std::uint16_t> grounds_;
  float tallest_ = 0;
  bool has_unlit_ = false, has_emission_ = false;
};

}  // namespace rushlight::flat
