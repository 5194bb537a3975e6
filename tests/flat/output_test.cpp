// What reaches the caller's pixels: scrolled views and light maps.
#include <cmath>

#include "rig.hpp"
#include "support/errors.hpp"
#include "targets.hpp"

namespace rushlight::flat {
namespace {

/// Noise under a light, with a shadow.
struct NoisyRoom : Room {
  NoisyRoom() {
    Random random(2);
    const TileId art = add_tile({noise({64, 64}, random), bumps({64, 64}, random)});
    scene.add(Sprite{.tile = art, .position = {-20, -20}});
    scene.add(Occluder{box(10, 10, 14, 15)});
    scene.add(Light{.position = {2, 5}, .radius = 60, .height = 9});
  }
};

TEST(FlatOutput, AViewIsAPartOfALargerOneInEitherByteOrder) {
  NoisyRoom room;
  const Image whole = Renderer().picture(room.scene, {.size = {96, 96}, .position = {-32, -32}});
  constexpr Size size{37, 35};
  constexpr int guard = 0xab, stride = 4 * size.width + 8;
  for (int step = 0; step < 20; ++step) {
    const int left = step - 21, top = step / 3 * 5 - 25, offset = step % 3;
    const bool bgra = step % 2 == 1;
    std::vector<std::uint8_t> bytes(std::size_t{stride} * (size.height + 2), guard), wanted = bytes;
    room.renderer.render(room.scene, {size, {static_cast<float>(left), static_cast<float>(top)}},
                         {&bytes[stride + offset], size, stride, bgra});
    for (int at = 0; at < size.width * size.height; ++at) {
      const int x = at % size.width, y = at / size.width;
      Rgba color = pixel(whole, 32 + left + x, 32 + top + y);
      if (bgra) std::swap(color.r, color.b);
      std::memcpy(&wanted[(y + 1) * stride + offset + 4 * x], &color, sizeof color);
    }
    ASSERT_EQ(bytes, wanted) << step;
  }
}

TEST(FlatOutput, SmoothScrollingMovesByPixelsOfTheOutput) {
  NoisyRoom room;
  Look look{.ambient = {}, .bands = 6, .dither = Dither::ordered, .upscale = 4, .scanlines = 0.5f};
  room.scene.set(look);
  const Image whole = room.renderer.picture(room.scene, {.size = {32, 32}, .position = {-4, -4}});
  const auto part_from = [&](int left, int top) {
    return paint({80, 68}, [&](int x, int y) { return pixel(whole, 16 + left + x, 16 + top + y); });
  };
  const auto shown_from = [&](float left, float top) {
    return room.renderer.picture(room.scene, {{20, 17}, {left / 4, top / 4}});
  };
  EXPECT_EQ(largest_difference(shown_from(1, 3), part_from(0, 4)), 0) << "it is off by default";
  look.smooth_scroll = true;
  room.scene.set(look);
  for (int left = -6; left <= 6; ++left) {
    const int top = 5 - left;
    EXPECT_EQ(largest_difference(shown_from(static_cast<float>(left) + 0.3f, static_cast<float>(top) - 0.3f),
                                 part_from(left, top)),
              0)
        << left;
  }
}

TEST(FlatOutput, TheLightMapKeepsTheColourOfABrightLight) {
  Room room;
  room.scene.set(Look{.ambient = {0.25f, 0, 0}, .exposure = 1, .upscale = 3});
  room.scene.add(
      Light{.position = {0.5f, 0.5f}, .radius = 50, .color = {1, 0.5f, 0.25f}, .intensity = 8, .glow = 0.5f});
  constexpr Size size{21, 19};
  constexpr int stride = 4 * size.width + 3;
  at_every_target({size, {-5, -3}}, [&](const View& view) {
    std::vector<float> map(std::size_t{stride} * (size.height + 1), -1);
    room.renderer.light_map(room.scene, view, {map.data(), size, stride * sizeof(float)});
    for (int at = 0; at < std::ssize(map); ++at) {
      const int x = at % stride / 4, y = at / stride, c = at % stride % 4;
      const double light = 8 * 1.5 * std::pow(1 - ((x - 5) * (x - 5) + (y - 3) * (y - 3)) / 2500.0, 2);
      const double wanted[] = {2 * (light + 0.25), light, light / 2, 1};
      ASSERT_NEAR(map[at], x < size.width && y < size.height ? wanted[c] : -1, 1e-4) << x << "," << y;
    }
  });
  float value[4];
  EXPECT_TRUE(fails_with("must be 64x64", [&] { room.renderer.light_map(room.scene, room.view, {value, {1, 1}}); }));
  EXPECT_TRUE(fails_with("at least 16 bytes", [&] {
    room.renderer.light_map(room.scene, {{1, 1}}, {value, {1, 1}, 4});
  }));
}

TEST(FlatOutput, BelowOneTheLightMapIsThatOfRelight) {
  NoisyRoom room;
  room.scene.set(Look{.ambient = {0.02f, 0.03f, 0.04f}, .light_scale = 0.3f, .bounce = 1});
  Random random(9);
  const View view{{40, 30}, {-7, -9}};
  const Image normals = bumps(view.size, random);
  const ConstPixels normal{normals.bytes().data(), view.size};
  Image bytes(view.size, 4, PixelType::uint8), floats(view.size, 4, PixelType::float32);
  room.renderer.relight(room.scene, view, {.normal = normal}, {bytes.bytes().data(), view.size});
  room.renderer.light_map(room.scene, view, {floats.values<float>().data(), view.size}, normal);
  for (int at = 0; at < 40 * 30; ++at)
    ASSERT_NEAR(pixel(bytes, at, 0).g, 269.025 * std::pow(value(floats, at, 0, 1), 1 / 2.4) - 14.025, 0.8) << at;
}

}  // namespace
}  // namespace rushlight::flat
