// Composing art, the post effects, and what a renderer keeps between frames.
#include <atomic>
#include <cmath>
#include <cstdlib>
#include <set>

#include "rig.hpp"
#include "support/errors.hpp"

namespace {
std::atomic<long> allocations = 0;
}

// AddressSanitizer has its own.
#ifndef __SANITIZE_ADDRESS__
void* operator new(std::size_t size) {
  ++allocations;
  return std::malloc(size + 1);
}
void* operator new(std::size_t size, std::align_val_t alignment) {
  ++allocations;
  const auto step = static_cast<std::size_t>(alignment);
#ifdef _WIN32
  return _aligned_malloc(size + 1, step);
#else
  return std::aligned_alloc(step, (size / step + 1) * step);
#endif
}
#endif

namespace rushlight::flat {
namespace {

constexpr Rgba red{255, 0, 0}, blue{0, 0, 255};

struct BrightRoom : Room {
  BrightRoom() { scene.set(Look{}); }
};

TEST(FlatArt, UnlitArtComesOutExactlyAsDrawn) {
  BrightRoom room;
  const Image art = paint({64, 64}, [](int x, int y) {
    const auto level = static_cast<std::uint8_t>(y * 64 + x);
    return Rgba{level, static_cast<std::uint8_t>(~level), 7};
  });
  room.scene.add(Sprite{room.add_tile({art})});
  EXPECT_EQ(largest_difference(room.image("picture"), art), 0);
}

TEST(FlatArt, LayersBlendInSrgbAndAnUnlitOneStaysBright) {
  BrightRoom room;
  const LayerId layer = room.scene.add(Layer{.tint = {255, 255, 255, 128}});
  room.scene.set_cell(layer, 0, 0, {room.add_tile({paint({16, 16}, red)})});
  EXPECT_EQ(room.shown(3, 3), (Rgba{255, 127, 127}));
  room.scene.set(Look{.ambient = {}});
  room.scene.set(layer, Layer{.lit = false});
  EXPECT_EQ(room.shown(3, 3), red);
  EXPECT_EQ(room.shown(20, 3), Rgba{});
}

TEST(FlatArt, SpritesSortByYWithTiles) {
  BrightRoom room;
  const LayerId layer = room.scene.add(Layer{.draw_order = DrawOrder::by_y});
  room.scene.set_cell(layer, 1, 1, {room.add_tile({paint({16, 16}, red)})});
  Sprite walker{room.add_tile({paint({16, 16}, blue)}), layer, {24, 30}, {8, 16}};
  const SpriteId id = room.scene.add(walker);
  EXPECT_EQ(room.shown(24, 24), red);
  walker.position.y = 34;
  room.scene.set(id, walker);
  EXPECT_EQ(room.shown(24, 24), blue);
}

TEST(FlatArt, NormalsFollowTheirFormatAndTurnWithASprite) {
  const auto lean = [](Rgba texel, NormalFormat format, float degrees) {
    Room room;
    const TileId tile = room.add_tile({paint({8, 8}, white), paint({8, 8}, texel), {}, format});
    room.scene.add(Sprite{.tile = tile, .position = {20, 20}, .pivot = {4, 4}, .rotation = radians(degrees)});
    const Image normals = room.image("normal");
    return std::pair(std::lround(10 * value(normals, 20, 20, 0)), std::lround(10 * value(normals, 20, 20, 1)));
  };
  constexpr Rgba right{204, 128, 230}, up{128, 204, 230};
  EXPECT_EQ(lean(right, {}, 0), std::pair(6l, 0l));
  EXPECT_EQ(lean(right, {.red_left = true}, 0), std::pair(-6l, 0l));
  EXPECT_EQ(lean(up, {}, 0), std::pair(0l, 6l));
  EXPECT_EQ(lean(up, {.green_down = true}, 0), std::pair(0l, -6l));
  EXPECT_EQ(lean(right, {}, 90), std::pair(0l, -6l));
  EXPECT_EQ(lean(right, {}, 30), std::pair(5l, -3l));
  EXPECT_EQ(lean(Rgba{}, {}, 0), std::pair(0l, 0l));
}

TEST(FlatArt, ABevelLeansOutwards) {
  Room room;
  const Image square = paint({20, 20}, [](int x, int y) { return std::min(x, y) < 2 ? Rgba{0, 0, 0, 0} : white; });
  room.scene.add(Sprite{room.add_tile({.color = square, .bevel = 3})});
  const Image normals = room.image("normal");
  EXPECT_LT(value(normals, 2, 10, 0), -0.2f);
  EXPECT_GT(value(normals, 10, 2, 1), 0.2f);
  EXPECT_NEAR(value(normals, 10, 10, 2), 1, 0.01f);
}

TEST(FlatArt, AnimationAndParallaxFollowTheView) {
  BrightRoom room;
  const TileId first = room.add_tile({paint({16, 16}, red)}), second = room.add_tile({paint({16, 16}, blue)});
  Tile blinking = room.scene.get(first);
  blinking.animation = {{first, 0.5f}, {second, 0.25f}};
  room.scene.set_cell(room.scene.add(Layer{.parallax = {0, 0}}), -2, -2, {room.scene.add(blinking)});
  const auto at = [&](Vec2 position, double time) {
    room.view.position = position;
    room.view.time = time;
    return room.shown(5, 5);
  };
  EXPECT_EQ(at({0, 0}, 0.4), red);
  EXPECT_EQ(at({500, -90}, 0.6), blue);
  EXPECT_EQ(at({0, 0}, 0.8), red);
}

TEST(FlatArt, AGamesOwnBuffersAreLitAsTheScenesArtWouldBe) {
  Random random(1);
  Room room;
  const Sheet sheet{noise({64, 64}, random), bumps({64, 64}, random)};
  room.scene.add(Occluder{box(30, 20, 36, 30)});
  room.scene.add(Light{.position = {10, 20}, .height = 9});
  Image lit({64, 64}, 4, PixelType::uint8);
  const Pixels target{lit.bytes().data(), lit.size()};
  room.renderer.relight(room.scene, room.view, {}, target);
  EXPECT_EQ(largest_difference(lit, room.image("picture")), 0) << "a light map is what a white floor shows";
  const Surfaces own{{sheet.color.bytes().data(), lit.size()}, {sheet.normal.bytes().data(), lit.size()}};
  room.renderer.relight(room.scene, room.view, own, target);
  room.scene.add(Sprite{room.add_tile(sheet)});
  EXPECT_EQ(largest_difference(lit, room.image("picture")), 0);
}

TEST(FlatOutput, KeepsToTheCallersStrideAndByteOrder) {
  BrightRoom room;
  room.scene.add(Sprite{room.add_tile({paint({1, 1}, red)})});
  room.scene.set(Look{.upscale = 2, .scanlines = 1});
  room.view.size = {2, 1};
  Image buffer = paint({5, 2}, {9, 9, 9, 9});
  room.renderer.render(room.scene, room.view, {buffer.bytes().data(), {4, 2}, 20, /*bgra=*/true});
  EXPECT_EQ(pixel(buffer, 1, 0), blue);
  EXPECT_EQ(pixel(buffer, 2, 0), white);
  EXPECT_EQ(pixel(buffer, 4, 0), (Rgba{9, 9, 9, 9}));
  EXPECT_EQ(pixel(buffer, 2, 1), Rgba{});
  EXPECT_TRUE(fails_with("must be 4x2", [&] { room.renderer.render(room.scene, room.view, {&buffer, {2, 1}}); }));
}

TEST(FlatOutput, BandsDitherAndPaletteLeaveFewColours) {
  Room room;
  room.scene.add(Light{.position = {32, 32}, .radius = 40});
  const auto levels = [&](const Look& look, double& mean) {
    room.scene.set(look);
    const Image picture = room.image("picture");
    std::set<int> found;
    mean = 0;
    for (int at = 0; at < 64 * 64; ++at) mean += *found.insert(pixel(picture, at, 0).r).first / 4096.0;
    return found.size();
  };
  double smooth = 0, mean = 0;
  EXPECT_GT(levels({.ambient = {}}, smooth), 100u);
  for (const Dither dither : {Dither::none, Dither::ordered, Dither::blue_noise}) {
    EXPECT_EQ(levels({.ambient = {}, .bands = 4, .dither = dither}, mean), 5u);
    EXPECT_NEAR(mean, smooth, 4);
  }
  EXPECT_EQ(levels({.ambient = {}, .dither = Dither::ordered, .palette = {{}, {128, 128, 128}, white}}, mean), 3u);
  EXPECT_NEAR(mean, smooth, 8);
}

TEST(FlatRenderer, AFrameDoesNotDependOnEarlierOnes) {
  Level dungeon = make_dungeon();
  Renderer kept;
  for (int frame = 0; frame < 6; ++frame) {
    dungeon.view.time = frame * 0.3;
    dungeon.view.position.x += frame == 4 ? 5.0f : 0.0f;
    dungeon.animate(dungeon.scene, dungeon.view.time);
    if (frame == 2) dungeon.scene.set_cell(dungeon.scene.layers().front(), 9, 9, {});
    const Image picture = kept.image(dungeon.scene, dungeon.view);
    EXPECT_EQ(largest_difference(picture, Renderer().image(dungeon.scene, dungeon.view)), 0) << frame;
  }
  kept.image(dungeon.scene, dungeon.view);
  EXPECT_EQ(kept.stats().rows_composed, 0);
}

#ifndef __SANITIZE_ADDRESS__
TEST(FlatRenderer, ASteadyFrameAllocatesNothing) {
  Level dungeon = make_dungeon();
  Renderer renderer;
  Image picture = renderer.image(dungeon.scene, dungeon.view);
  long in_frames = 0;
  for (int frame = 0; frame < 24; ++frame) {
    dungeon.animate(dungeon.scene, dungeon.view.time = frame % 12 * 0.5);
    const long before = allocations;
    renderer.render(dungeon.scene, dungeon.view, {picture.bytes().data(), picture.size()});
    if (frame >= 13) in_frames += allocations - before;
  }
  EXPECT_GT(allocations, 0);
  EXPECT_EQ(in_frames, 0);
}
#endif

}  // namespace
}  // namespace rushlight::flat
