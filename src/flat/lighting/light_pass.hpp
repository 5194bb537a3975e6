#pragma once

#include <bit>

#include "flat/lighting/light_list.hpp"
#include "flat/planes.hpp"

namespace rushlight::flat {

/// A band is lit in patches of this many blocks, whose floats stay in the cache while every lamp adds to them.
inline constexpr int patch_blocks = 16;

/// For each row of a band, the pixels from `first` up to `end`.
struct alignas(64) RowSpans {
  std::array<std::int32_t, block_side> first, end;
};

/// A shadow, rasterised over the patch in hand.
struct ShadowSpans {
  RowSpans spans;
  const Shadow* shadow;
  int left, right;  ///< Round all its spans.
};

/// The pixels of a block that take light alike.
struct ReceiverPixels {
  BlockMask pixels;
  const Receiver* receiver;
};

/// A block's art as the lamps read it. It is unpacked when the first one reaches it.
struct BlockSurface {
  BlockValues normal_x, normal_y, normal_z_less_one;
  bool flat;
  std::span<const ReceiverPixels> receivers;
};

/// One thread's memory for lighting.
struct LightScratch {
  std::array<BlockSurface, patch_blocks> surfaces;
  std::array<BlockMask, patch_blocks> dark;    ///< The ground that sees none of the lamp in hand.
  std::array<BlockMask, patch_blocks> dimmed;  ///< What may see only some of it.
  std::vector<ReceiverPixels> receivers;
  std::vector<ShadowSpans> spanned;
  std::vector<const ShadowSpans*> in_strip;
  std::vector<const Shadow*> in_reach;

  void reserve(const LightList& lights) {
    const std::size_t count = std::bit_ceil(lights.most_shadows());
    receivers.reserve(std::size_t{patch_blocks} * block_pixels);  // Surfaces point into it, so it must not move.
    spanned.resize(std::max(spanned.size(), count));
    in_strip.reserve(count);
    in_reach.reserve(count);
  }
};

/// Some blocks in a row, and all that lights them.
struct Patch {
  const ArtPlanes& art;
  std::span<const Receiver> receivers;
  const LightList& lights;
  std::span<const Lamp* const> lamps;  ///< At least those that reach it.
  ivec2 corner;
  std::span<const BlockMask> walls;
  std::span<BlockLight> blocks;  ///< The result.
};

/// Adds up the direct light and the glow of every lamp.
void light_patch(const Patch& patch, LightScratch& scratch);

}  // namespace rushlight::flat
