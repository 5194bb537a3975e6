#pragma once

#include <span>
#include <vector>

#include "flat/scene/placement.hpp"

namespace rushlight::flat {

/// The frame is drawn in bands of this many rows, and lit in square blocks of this side.
inline constexpr int block_side = 16;

/// A class of pixels that take light alike: the ground of some mask, or one upright sprite.
struct Receiver {
  Mask mask = every_mask;
  std::uint32_t owner = 0;  ///< An upright sprite's slot + 1.
  vec2 foot{0};
  float foot_half_width = 0;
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
  void add_sprite(const SceneData& scene, SpriteId id, const SpriteRecord& record);
  bool add(const TileRecord& shown, const Placement& placement, Draw draw, Order order);
  std::uint16_t ground_receiver(Mask mask);
  void sort_into_bands();

  Viewport viewport_;
  std::vector<Draw> draws_;
  std::vector<Order> orders_;
  std::vector<std::uint32_t> binned_, band_starts_;
  std::vector<Receiver> receivers_;
  std::vector<std::uint16_t> grounds_;
  float tallest_ = 0;
  bool has_unlit_ = false, has_emission_ = false;
};

}  // namespace rushlight::flat
