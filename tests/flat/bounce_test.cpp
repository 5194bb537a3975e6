// 2D bounce light, against closed forms and a plain sweep.
#include <cmath>
#include <numeric>

#include "flat/bounce/sweep.hpp"
#include "flat/bounce/upsample.hpp"
#include "rig.hpp"
#include "targets.hpp"

namespace rushlight::flat {
namespace {

TEST(FlatBounce, ReachesRoundACornerButNotThroughAWall) {
  Room room;
  room.scene.set(Look{.ambient = {}, .wall_depth = 1, .bounce = 1});
  const OccluderId wall = room.scene.add(Occluder{box(28, -50, 36, 40)});
  room.scene.add(Light{.position = {16, 36}, .radius = 60, .color = {1, 0, 0}});
  EXPECT_EQ(room.scene.light_at({{44, 34}}).r, 0);
  EXPECT_GT(room.light(44, 34), 0.005f);
  EXPECT_GT(room.light(44, 34), 2 * room.light(44, 8));
  EXPECT_LT(room.light(44, 34, 1), 1e-9f);
  room.scene.set(wall, Occluder{box(28, -50, 36, 150)});
  EXPECT_LT(room.light(44, 34), 1e-4f);
}

TEST(FlatBounce, AGlowingSpriteLightsAllRoundItself) {
  Room room;
  room.scene.set(Look{.ambient = {}, .emission_glow = 1});
  const TileId ember = room.add_tile({paint({8, 8}, white), {}, paint({8, 8}, {0, 255, 0})});
  room.scene.add(Sprite{.tile = ember, .position = {28, 28}});
  const float near = room.light(44, 32, 1);
  EXPECT_GT(near, 1.5f * room.light(58, 32, 1));
  EXPECT_NEAR(room.light(19, 31, 1), near, 0.02f * near);
  EXPECT_NEAR(room.light(32, 44, 1), near, 0.02f * near);
  EXPECT_EQ(room.shown(32, 32).g, 255);
}

TEST(FlatBounce, AnEvenlyLitFloorGainsItsAlbedoTimesItsLight) {
  Room room;
  const TileId orange = room.add_tile({paint({16, 16}, {255, 128, 0})});
  for (int cell = 0; cell < 36; ++cell) room.scene.set_cell(room.floor, cell % 6 - 1, cell / 6 - 1, {orange});
  room.scene.add(Light{.type = LightType::directional, .intensity = 2});
  for (const float distance : {1.0f, 32.0f, 4096.0f}) {
    room.scene.set(Look{.ambient = {}, .bounce = 0.5f, .bounce_distance = distance});
    at_every_target({.size = {45, 37}, .position = {7, -3}}, [&](const View& view) {
      const Image image = room.renderer.image(room.scene, view, "bounce");
      for (int at = 0; at < 45 * 37; ++at) {
        ASSERT_NEAR(value(image, at, 0, 0), 1, 0.002) << distance << " at " << at;
        ASSERT_NEAR(value(image, at, 0, 1), 0.2159, 0.002);
        ASSERT_LT(value(image, at, 0, 2), 1e-9);
      }
    });
  }
}

/// One ray at a time, in doubles, with 8 directions in each eighth of a turn.
std::vector<double> sweep_plainly(const MediumChannel& medium, double fade_cells) {
  const int width = medium.clear.size().x, height = medium.clear.size().y;
  std::vector<double> mean(static_cast<std::size_t>(width) * height);
  for (int ray = 0; ray < 32; ++ray) {
    const double angle = (ray % 16 - 7.5) * pi / 32, lean = std::tan(angle),
                 kept = std::exp(-1 / std::cos(angle) / fade_cells);
    std::vector<double> light(width);
    for (int step = 0; step < height; ++step) {
      const int y = ray < 16 ? step : height - 1 - step;
      for (int x = 0; step == 0 && x < width; ++x) light[x] = medium.clear[y][x] > 0 ? medium.reflected[y][x] : 0;
      const std::vector<double> before = light;
      for (int x = 0; x < width; ++x) {
        const double clear = medium.clear[y][x], reflected = medium.reflected[y][x];
        const double entering =
            std::lerp(before[x], before[std::clamp(x + (lean > 0 ? 1 : -1), 0, width - 1)], std::abs(lean));
        light[x] = (clear > 0 ? clear * std::lerp(reflected, entering, kept) : reflected) + (*medium.emitted)[y][x];
        mean[y * width + x] += (entering + light[x]) / 2 / 64;
      }
    }
  }
  return mean;
}

TEST(FlatBounce, TheSweepMatchesThePlainOne) {
  const ivec2 size(53, 19);
  Random random(5);
  Field clear, reflected, emitted, scratch, result;
  for (Field* field : {&clear, &reflected, &emitted}) field->resize(size);
  for (int at = 0; at < size.x * size.y; ++at) {
    const int x = at % size.x, y = at / size.x;
    clear[y][x] = random.chance(0.97f) ? 1 : random.chance(0.5f) ? 0 : 0.5f;
    reflected[y][x] = random.between(0, 1);
    emitted[y][x] = clear[y][x] < 1 ? random.between(0, 2) : 0;
  }
  const MediumChannel medium{clear, reflected, &emitted};
  const std::vector<double> wanted = sweep_plainly(medium, 12);
  at_every_target({}, [&](const View&) {
    sweep(medium, 12, scratch, result);
    for (int at = 0; at < size.x * size.y; ++at) ASSERT_NEAR(result[at / size.x][at % size.x], wanted[at], 0.001) << at;
  });
}

TEST(FlatBounce, FewerDirectionsShowNoMoreSpokesRoundAnEmber) {
  constexpr int reach = 28, side = 2 * reach + 1;
  constexpr float fade = 8;
  Field clear, reflected, emitted, scratch, result;
  for (Field* field : {&clear, &reflected, &emitted}) field->resize(ivec2(side));
  clear.fill(1);
  clear[reach][reach] = 0;
  emitted[reach][reach] = 1;
  const MediumChannel medium{clear, reflected, &emitted};
  const std::vector<double> plain = sweep_plainly(medium, fade);
  sweep(medium, fade, scratch, result);
  // In the open, light is exp(-r / fade) / r all round. Gives the mean of a ring's, and its deviation from that.
  const auto ring = [&](double radius, auto&& light_at) {
    double count = 0, sum = 0, squares = 0;
    for (int at = 0; at < side * side; ++at) {
      const int x = at % side, y = at / side;
      const double r = std::hypot(x - reach, y - reach),
                   light = (light_at(x, y) + light_at(y, x)) * r * std::exp(r / fade);
      if (std::abs(r - radius) > 2) continue;
      ++count, sum += light, squares += light * light;
    }
    return std::pair(sum / count, std::sqrt(squares * count / (sum * sum) - 1));
  };
  for (const double radius : {5, 10, 15, 20, 25}) {
    const auto [mean, deviation] = ring(radius, [&](int x, int y) { return result[y][x]; });
    const auto [plain_mean, plain_deviation] = ring(radius, [&](int x, int y) { return plain[y * side + x]; });
    EXPECT_NEAR(mean, plain_mean, 0.03 * plain_mean) << radius;
    EXPECT_LT(deviation, plain_deviation) << radius;
  }
}

TEST(FlatBounce, IsBlendedBetweenTheCentresOfItsCells) {
  Field ramp;
  ramp.resize({12, 8});
  for (int row = 0; row < 8; ++row) std::iota(ramp[row], ramp[row] + 12, static_cast<float>(10 * row));
  ramp.extend();
  at_every_target({}, [&](const View&) {
    for (const ivec2 cell : {ivec2(0, 0), ivec2(3, 1), ivec2(8, 4)}) {
      BlockValues sums;
      sums.fill(100);
      add_upsampled(ramp, cell, sums);
      for (int at = 0; at < block_pixels; ++at) {
        const vec2 pixel = vec2(cell * 4 + ivec2(at % block_side, at / block_side)) + 0.5f;
        const vec2 place = glm::clamp(pixel / 4.0f - 0.5f, vec2(0), vec2(11, 7));
        ASSERT_NEAR(sums[at], 100 + place.x + 10 * place.y, 1e-4) << at;
      }
    }
  });
}

}  // namespace
}  // namespace rushlight::flat
