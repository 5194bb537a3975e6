#pragma once

#include <bit>

#include "flat/lighting/light_list.hpp"
#include "flat/planes.hpp"

namespace rushlight::flat {

/// For each row of a band, the pixels from `first` up to `end`, which is not before it.
struct alignas(64) RowSpans {
  std::array<std::int32_t, block_side> first, end;
};

/// A shadow that hides a part of its lamp from some pixels, rasterised over the band in hand.
struct ShadowSpans {
  RowSpans spans;
  const Shadow* shadow;
  int left, right;  ///< Round all its spans.
};

/// The length of a normal, as it is packed.
inline constexpr float normal_unit = 127;

inline float bump_scale(const Lamp& lamp) {
  return lamp.normal_strength * (1 / normal_unit);
}

/// A lamp that reaches the band in hand.
struct BandLamp {
  /// From each row to the lamp, in its radii; the square of that; and that times its bump_scale().
  std::array<float, block_side> rise, rise_squared, bump_rise;
  const Lamp* lamp;
  std::span<const ShadowSpans> shadows;
};

/// A lamp that reaches a block, in a list of them.
struct BlockLamp {
  const BandLamp* lamp;
  int next;  ///< -1 at the end.
};

/// The pixels of a block that take light alike.
struct ReceiverPixels {
  BlockMask pixels;
  const Receiver* receiver;
};

/// One thread's memory for lighting. find_lit_pixels() fills it, and light_block() reads it.
struct LightScratch {
  std::vector<BandLamp> band_lamps;
  std::vector<ShadowSpans> spanned;
  std::vector<int> first_lamps;  ///< For each block, the start of its list.
  std::vector<BlockLamp> block_lamps;
  /// For each of those: the ground that may see it, and in the high half, the part that may see only some of it.
  std::vector<BlockMask> lit;

  /// For each block: what sees none of the lamp in hand, and in the high half, what it dims. Empty between lamps.
  std::vector<BlockMask> shadowed;
  std::vector<const Shadow*> in_reach;
  std::vector<const ShadowSpans*> in_strip;
  std::vector<ReceiverPixels> receivers;

  /// Makes room for any band.
  void reserve(const LightList& lights, int columns) {
    const auto grow = [](auto& items, std::size_t count) {
      items.resize(std::max(items.size(), std::bit_ceil(count + 1)));
    };
    const BandLoad& most = lights.heaviest_band();
    grow(band_lamps, lights.lamps().size());
    grow(spanned, most.shadows);
    grow(first_lamps, columns);
    grow(block_lamps, most.blocks);
    grow(lit, most.blocks);
    grow(shadowed, columns);
    grow(in_reach, lights.most_shadows());
    grow(in_strip, lights.most_shadows());
    receivers.reserve(block_pixels);
  }
};

/// The shadows of a lamp whose bounds reach between two heights. They last until the next call.
inline std::span<const Shadow*> shadows_between(const LightList& lights, const Lamp& lamp, float top, float bottom,
                                                LightScratch& scratch) {
  const Shadow* shadow = lights.shadows(lamp).data();
  const Shadow** end = scratch.in_reach.data();
  for (const Box& bounds : lights.shadow_bounds(lamp)) {
    *end = shadow++;
    end += static_cast<int>(bounds.min.y <= bottom) & static_cast<int>(bounds.max.y >= top);
  }
  return {scratch.in_reach.data(), end};
}

/// A row of blocks, and all that lights them.
struct Band {
  const ArtPlanes& art;
  std::span<const Receiver> receivers;
  bool has_upright;  ///< Whether any receiver may be an upright sprite.
  const LightList& lights;
  int top;
  std::span<const BlockMask> walls;  ///< One for each block.
};

/// Finds which lamps reach each block, and which of its pixels.
void find_lit_pixels(const Band& band, LightScratch& scratch);

/// Adds up the direct light and the glow of those lamps.
void light_block(const Band& band, int column, LightScratch& scratch, BlockLight& light);

}  // namespace rushlight::flat
