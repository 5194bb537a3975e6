// Lights that lie inside occluders.
#include <gtest/gtest.h>

#include "rig.hpp"

namespace rushlight::flat {
namespace {

constexpr float endless = 1e5f;  // As a radius, it leaves no falloff within a room.

/// A wall across the room from y = 16 to 32, in each of the ways that maps build one.
enum class Masonry { cells, polygon, blocks, tile_shapes, long_sprite, sprites };

void build_wall(Room& room, Masonry masonry) {
  if (masonry == Masonry::polygon) room.scene.add(Occluder{box(-200, 16, 264, 32)});
  if (masonry == Masonry::long_sprite) {
    room.scene.add(Sprite{.tile = room.tile, .position = {-200, 16}, .scale = {29, 1}, .casts = Casts::box});
  }
  const LayerId layer = room.scene.add(Layer{.casts = masonry == Masonry::cells ? Casts::box : Casts::shapes});
  const TileId halves = room.scene.add(Tile{.area = {0, 0, 16, 16}, .shapes = {box(0, 0, 16, 13), box(0, 13, 16, 16)}});
  for (int column = -12; column < 16; ++column) {
    if (masonry == Masonry::blocks)
      room.scene.add(Occluder{box(0, 16, 16, 32), {16.0f * static_cast<float>(column), 0}});
    if (masonry == Masonry::sprites)
      room.scene.add(Sprite{.tile = halves, .position = {16.0f * static_cast<float>(column), 16}});
    if (masonry == Masonry::cells || masonry == Masonry::tile_shapes) room.scene.set_cell(layer, column, 1, {halves});
  }
}

/// Every pixel of these rows.
testing::AssertionResult rows_have(const Image& image, int first, int end, float light) {
  for (int at = first * 64; at < end * 64; ++at) {
    if (std::abs(value(image, at, 0) - light) > 1e-4f) {
      return testing::AssertionFailure() << value(image, at, 0) << " at " << at % 64 << "," << at / 64;
    }
  }
  return testing::AssertionSuccess();
}

TEST(FlatWallLight, LightsOnlyTheSideThatItIsOn) {
  for (const Masonry masonry : {Masonry::cells, Masonry::polygon, Masonry::blocks, Masonry::tile_shapes,
                                Masonry::long_sprite, Masonry::sprites}) {
    Room room;
    build_wall(room, masonry);
    const LightId id = room.scene.add(Light{});
    // Among them, lights on the wall's face, on a joint between blocks, and in the middle, where the lower side wins.
    for (const Vec2 position : {Vec2{25, 30}, {32, 30}, {33, 29}, {25, 32}, {24, 24}, {25, 18}, {32, 16}}) {
      for (const float softness : {0.0f, 6.0f}) {
        SCOPED_TRACE(testing::Message() << static_cast<int>(masonry) << ": " << position.x << "," << position.y << ", "
                                        << softness);
        room.scene.set(id, Light{.position = position, .radius = endless, .softness = softness});
        const Image image = room.image();
        const float below = position.y >= 24 ? 1 : 0;
        EXPECT_TRUE(rows_have(image, 0, 16, 1 - below));
        EXPECT_TRUE(rows_have(image, 38, 64, below));
        EXPECT_NEAR(room.scene.light_at({{40, 50}}).r, below, 1e-4);
        EXPECT_NEAR(room.scene.light_at({{40, -500}}).r, 1 - below, 1e-4);
      }
    }
  }
}

TEST(FlatWallLight, KeepsItsFalloffAndItsSoftShadowsAndLightsTheFace) {
  Room room;
  build_wall(room, Masonry::cells);
  room.scene.add(Light{.position = {10.5f, 29.5f}, .radius = 60, .softness = 2});
  room.scene.add(Occluder{box(10.5f, 40, 30, 41)});
  EXPECT_NEAR(room.light(10, 59), 0.5625 / 2, 1e-4);
  EXPECT_GT(room.light(13, 31), 0.5f);
  EXPECT_EQ(room.light(13, 18), 0);
}

TEST(FlatWallLight, InACornerOrBesideACrackFindsTheRoom) {
  Room room;
  room.scene.add(Occluder{box(-200, 16, 15.8f, 32)});
  room.scene.add(Occluder{box(16, 16, 264, 32)});
  const LightId id = room.scene.add(Light{.position = {17, 28}, .radius = endless});
  EXPECT_TRUE(rows_have(room.image(), 32, 64, 1));

  room.scene.add(Occluder{box(0, 0, 24, 264)});
  room.scene.set(id, Light{.position = {22, 30}, .radius = endless});
  EXPECT_NEAR(room.light(26, 60), 1, 1e-4);
  EXPECT_NEAR(room.light(60, 34), 1, 1e-4);
  EXPECT_EQ(room.light(40, 8), 0);
}

TEST(FlatWallLight, AWallThatDoesNotStopItDoesNotMoveIt) {
  const Blocking other_mask{.mask = 2}, low{.height = 1}, glass{.transmission = {0.5f, 0.5f, 0.5f}};
  for (const Blocking& blocking : {other_mask, low, glass}) {
    Room room;
    room.scene.add(Occluder{box(-200, 16, 264, 32), {}, blocking});
    room.scene.add(Light{.position = {25, 30}, .radius = endless, .height = 20, .mask = 1});
    EXPECT_TRUE(rows_have(room.image(), 0, 12, 1));
  }
}

TEST(FlatWallLight, InsideItsOwnSpriteOrASmallOccluderShinesAllRound) {
  for (int kind = 0; kind < 4; ++kind) {
    Room room;
    // A wall nearby changes nothing, even where a sprite hangs on it.
    room.scene.add(Occluder{box(-200, -200, 264, -4)});
    if (kind == 0) room.scene.add(Occluder{box(20, 20, 44, 28)});
    if (kind == 1) room.scene.add(Occluder{box(8, 0, 56, 60)});
    if (kind == 2) room.scene.set_cell(room.scene.add(Layer{.casts = Casts::box}), 1, 1, {room.tile});
    if (kind == 3)
      room.scene.add(Sprite{.tile = room.tile, .position = {20, -30}, .scale = {1, 5}, .casts = Casts::alpha});
    room.scene.add(Light{.position = {22, 24}, .radius = endless});
    EXPECT_TRUE(rows_have(room.image(), 0, 64, 1)) << kind;
  }
}

TEST(FlatWallLight, BesideANicheLightsOnlyTheNiche) {
  Room room;
  const LayerId rock = room.scene.add(Layer{.casts = Casts::box});
  for (int cell = 0; cell < 40 * 40; ++cell) room.scene.set_cell(rock, cell % 40 - 20, cell / 40 - 20, {room.tile});
  room.scene.set_cell(rock, 1, 1, {});
  room.scene.set_cell(rock, 3, 1, {});
  room.scene.add(Light{.position = {34, 24}, .radius = endless});
  EXPECT_NEAR(room.light(20, 20), 1, 1e-4);
  EXPECT_EQ(room.light(52, 20), 0);
}

}  // namespace
}  // namespace rushlight::flat
