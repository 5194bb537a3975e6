#include "gpu_scene/assets/tile_packer.hpp"

#include <cmath>

#include "core/random.hpp"
#include "support/errors.hpp"

namespace rushlight::gpu_scene {
namespace {

/// Packs the tiles of an image that repeats, as texture_tiles.h describes them. Returns its bytes, with mips.
std::uint64_t pack(TilePacker& packer, Size size, bool srgb) {
  const TextureRef image{0, static_cast<std::uint32_t>(size.width | size.height << 16)};
  std::uint64_t bytes = 0;
  for (std::uint32_t level = 0; std::max(size.width, size.height) >> level > 0; ++level) {
    bytes += std::uint64_t{4} * std::max(size.width >> level, 1) * std::max(size.height >> level, 1);
    const uvec2 tiles = texture_level_span(image, level) / TEXTURE_TILE_STEP + 1u;
    for (std::uint32_t tile = 0; tile < tiles.x * tiles.y; ++tile)
      packer.allocate(tile_extent(image, level, {tile % tiles.x, tile / tiles.x}), srgb);
  }
  return bytes;
}

TEST(TilePacker, AnyShapeTakesUnderTwiceItsTexelsAndNoPoolPassesABlock) {
  Random random(2);
  // A size of 0 stands for random ones.
  for (const auto& [shape, count] : {std::pair(Size{4096, 4096}, 40),
                                     {{16384, 16384}, 1},
                                     {{4097, 1}, 1000},
                                     {{1, 16384}, 200},
                                     {{32, 32}, 10000},
                                     {{3, 600}, 2000},
                                     {{64, 64}, 4000},
                                     {{0, 0}, 3000}}) {
    TilePacker packer(255, 2048);
    std::uint64_t bytes = 0, pages = 0;
    for (int index = 0; index < count; ++index) {
      const auto side = [&] { return static_cast<int>(std::exp2(random.between(0, 9))); };
      const Size size = shape.width > 0 ? shape : Size{side(), side()};
      bytes += pack(packer, size, shape.width > 0 || index % 2 == 0);
    }
    for (std::uint32_t pool = 0; pool < TEXTURE_POOLS; ++pool) {
      EXPECT_LE(packer.page_count(pool), 255u);
      pages += packer.page_count(pool);
    }
    // Less than the promise by what a growing pool takes to spare, and the table.
    EXPECT_LE(pages * (4 << 20), bytes * 3 / 2 + (12 << 20)) << shape.width << "x" << shape.height;
  }
}

TEST(TilePacker, TilesNeverOverlapAndAllRoomComesBack) {
  Random random(3);
  TilePacker packer(1, 2);
  std::vector<TilePacker::Place> held;
  for (int step = 0; step < 4000; ++step) {
    if (!held.empty() && random.chance(0.3f)) {
      std::swap(held.back(), held[random.below(held.size())]);
      packer.free(held.back());
      held.pop_back();
      continue;
    }
    const uvec2 extent{1 + random.below(64), 1 + random.below(64)};
    const bool srgb = random.chance(0.8f);
    const TilePacker::Place place = packer.allocate(extent, srgb);
    ASSERT_EQ(packer.is_srgb(place.pool), srgb);
    ASSERT_TRUE(place.width >= extent.x && place.height >= extent.y);
    ASSERT_LE(std::max(place.x + place.width, place.y + place.height), 1024);
    ASSERT_TRUE(std::ranges::none_of(held, [&](const TilePacker::Place& other) {
      return other.pool == place.pool && other.page == place.page && other.x < place.x + place.width &&
             place.x < other.x + other.width && other.y < place.y + place.height && place.y < other.y + other.height;
    }));
    held.push_back(place);
  }
  for (const TilePacker::Place& place : held) packer.free(place);
  for (std::uint32_t pool = 0; pool < TEXTURE_POOLS; ++pool) EXPECT_EQ(packer.page_count(pool), 0u);
}

TEST(TilePacker, OneEncodingFillsFivePoolsAndLeavesTheOtherItsOwn) {
  TilePacker packer(2, 3);
  for (int tile = 0; tile < 5 * 3 * 256; ++tile) packer.allocate({64, 64}, true);
  EXPECT_TRUE(fails_with("colour textures are more", [&] { packer.allocate({64, 64}, true); }));
  EXPECT_EQ(packer.allocate({64, 64}, false).pool, 1);
}

}  // namespace
}  // namespace rushlight::gpu_scene
