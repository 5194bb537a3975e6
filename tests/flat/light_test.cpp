// 2D lights and shadows, against closed forms and the plain version.
#include <cmath>
#include <set>

#include "core/math.hpp"
#include "plain.hpp"
#include "rig.hpp"
#include "support/errors.hpp"
#include "targets.hpp"

namespace rushlight::flat {
namespace {

constexpr float far_radius = 1e5f;  // It leaves no falloff within a room.

/// The same seeded scene for the renderer and for the plain version. It is wider than a batch of blocks, and not whole
/// blocks.
struct RandomScene {
  RandomScene(int seed, bool soft) : random(seed) {
    const TileId tile = scene.add(Tile{scene.add(Sheet{noise({16, 16}, random), bumps({16, 16}, random)})});
    const LayerId floor = scene.add(Layer{});
    for (int cell = 0; cell < 20 * 4; ++cell) scene.set_cell(floor, cell % 20 - 1, cell / 20 - 1, {tile});
    world.wall_depth = random.between(2, 12);
    scene.set(Look{.ambient = {}, .wall_depth = static_cast<float>(world.wall_depth)});
    add_solid_cells(tile);
    for (int count = 0; count < 6; ++count) add_polygon(soft);
    for (int count = 0; count < (soft ? 4 : 12); ++count) add_light(soft);
  }

  void add_solid_cells(TileId tile) {
    const LayerId layer = scene.add(Layer{.cell_size = {8, 8}, .visible = false, .casts = Casts::box});
    std::set<std::pair<int, int>> solid;
    while (solid.size() < 18) solid.emplace(random.below(36), random.below(6));
    plain::Obstacle& walls = world.obstacles.emplace_back();
    for (const auto& [column, row] : solid) {
      scene.set_cell(layer, column, row, {tile});
      const float x = 8.0f * static_cast<float>(column), y = 8.0f * static_cast<float>(row);
      if (!solid.contains({column, row - 1})) walls.sides.push_back({{{x, y}, {x + 8, y}}});
      if (!solid.contains({column + 1, row})) walls.sides.push_back({{{x + 8, y}, {x + 8, y + 8}}});
      if (!solid.contains({column, row + 1})) walls.sides.push_back({{{x + 8, y + 8}, {x, y + 8}}});
      if (!solid.contains({column - 1, row})) walls.sides.push_back({{{x, y + 8}, {x, y}}});
    }
  }

  void add_polygon(bool soft) {
    const Vec2 middle{random.between(0, 280), random.between(0, 40)};
    Occluder occluder;
    std::vector<Vec2>& points = occluder.outline.points;
    for (int corner = 0; corner < 6; ++corner) {
      const float angle = static_cast<float>(corner) + random.between(0, 0.8f), reach = random.between(2, 10);
      points.push_back({middle.x + reach * std::cos(angle), middle.y + reach * std::sin(angle)});
    }
    if (!soft && random.chance(0.3f)) occluder.blocking.transmission = {0.9f, 0.5f, 0.1f};
    if (!soft && random.chance(0.3f)) occluder.blocking.height = random.between(1, 10);
    if (random.chance(0.2f)) occluder.blocking.mask = 2;
    plain::Obstacle& obstacle = world.obstacles.emplace_back(plain::Obstacle{{}, occluder.blocking});
    for (int corner = 0; corner < 6; ++corner) obstacle.sides.push_back({points[corner], points[(corner + 1) % 6]});
    if (random.chance(0.5f)) std::ranges::reverse(points);
    scene.add(occluder);
  }

  void add_light(bool soft) {
    const auto sometimes = [&](float most) { return random.chance(0.5f) ? random.between(0, most) : 0; };
    Light light{.type = random.chance(0.12f) ? LightType::directional : static_cast<LightType>(random.below(2)),
                .position = {random.between(-30, 310), random.between(-20, 60)},
                .radius = random.between(15, 90),
                .color = {random.between(0, 1), random.between(0, 1), random.between(0, 1)},
                .radial_falloff = sometimes(4),
                .height = sometimes(30),
                .normal_strength = random.between(0, 1.5f),
                .angle = random.between(-7, 7),
                .spread = random.between(0.2f, 6),
                .cone_softness = sometimes(1),
                .softness = soft ? random.between(1, 5) : 0,
                .glow = sometimes(0.3f),
                .cast_shadows = random.chance(0.9f),
                .mask = 1 + random.below(3)};
    // A soft source shrinks beside a wall, which the plain version leaves out.
    if (soft) light.position.y = random.chance(0.5f) ? -18 : 58;
    // So is where a light inside a wall shines from.
    while (plain::in_wall(world, light.position.x, light.position.y)) light.position.x += 1;
    scene.add(world.lights.emplace_back(light));
  }

  Random random;
  Scene scene;
  plain::World world;
  View view{.size = {275, 37}, .position = {-3, 2}};
};

void expect_plain_light(int seed, bool soft) {
  SCOPED_TRACE(testing::Message() << "seed " << seed);
  const RandomScene random(seed, soft);
  const Image normals = Renderer().image(random.scene, random.view, "normal");
  const int width = normals.width(), count = width * normals.height();
  const auto expected = [&](int at, double right, double down) {
    const int x = at % width, y = at / width;
    return plain::light_at(random.world, x - 2.5 + right, y + 2.5 + down,
                           {value(normals, x, y, 0), -value(normals, x, y, 1), value(normals, x, y, 2)});
  };
  std::vector<std::pair<int, plain::Triple>> wanted;
  for (int at = 0; at < count; at += soft ? 3 : 1) {
    const int x = at % width, y = at / width;
    if (!soft || !plain::in_wall(random.world, x - 2.5, y + 2.5)) wanted.emplace_back(at, expected(at, 0, 0));
  }
  at_every_target(random.view, [&](const View& view) {
    const Image image = Renderer().image(random.scene, view, "lightmap");
    const float* found = image.values<float>().data();
    for (const auto& entry : wanted) {
      const int at = entry.first;
      const auto matches = [&](const plain::Triple& light) {
        for (int c = 0; c < 3; ++c) {
          if (!(std::abs(found[at * 4 + c] - light[c]) < (soft ? 0.02 : 0.002))) return false;
        }
        return true;
      };
      // A centre that lies on a shadow's edge may fall on either side.
      constexpr double slip = 0.002;
      if (matches(entry.second) || matches(expected(at, slip, slip)) || matches(expected(at, -slip, -slip)) ||
          matches(expected(at, slip, -slip)) || matches(expected(at, -slip, slip))) {
        continue;
      }
      FAIL() << "at " << at % width << "," << at / width << ": " << found[at * 4] << " for " << entry.second[0];
    }
  });
}

TEST(FlatFastPath, MatchesThePlainVersion) {
  for (int seed = 0; seed < 16; ++seed) expect_plain_light(seed, /*soft=*/false);
}

TEST(FlatFastPath, MatchesThePlainVersionWithSoftShadows) {
  for (int seed = 100; seed < 108; ++seed) expect_plain_light(seed, /*soft=*/true);
}

TEST(FlatFastPath, ThePictureIsTheLinearLightInSrgb) {
  RandomScene random(7, false);
  random.view = {.size = {200, 37}};
  for (const float bounce : {0.0f, 1.0f}) {
    random.scene.set(Look{.ambient = {0.05f, 0.02f, 0.1f}, .bounce = bounce});
    const auto buffer = [&](const char* name) { return Renderer().image(random.scene, random.view, name); };
    const Image albedo = buffer("albedo"), light = buffer("lightmap"), glow = buffer("glow");
    const Image wanted = paint(albedo.size(), [&](int x, int y) {
      const auto byte = [&](int c) {
        const double linear = std::min(value(albedo, x, y, c) * value(light, x, y, c) + value(glow, x, y, c), 1.0f);
        return static_cast<std::uint8_t>(
            std::lround(255 * (linear <= 0.0031308 ? 12.92 * linear : 1.055 * std::pow(linear, 1 / 2.4) - 0.055)));
      };
      return Rgba{byte(0), byte(1), byte(2)};
    });
    Image on_one_thread;
    at_every_target(random.view, [&](const View& view) {
      const Image picture = Renderer().image(random.scene, view);
      if (view.threads == 1) on_one_thread = picture;
      EXPECT_LE(largest_difference(picture, wanted), 1);
      EXPECT_EQ(largest_difference(picture, on_one_thread), 0);
    });
  }
}

TEST(FlatLight, FallsOffAsDocumented) {
  Room room;
  room.scene.add(Light{.position = {0.5f, 0.5f}, .radius = 50, .intensity = 2, .radial_falloff = 3});
  EXPECT_NEAR(room.light(15, 20), 2 * 0.5625 / 2.5, 1e-5);
  EXPECT_EQ(room.light(40, 31), 0);
}

TEST(FlatLight, CoincidentLightsAddUp) {
  Room room;
  room.scene.add(Occluder{box(30, 20, 36, 30)});
  const Light light{.position = {12, 25}, .radius = 60, .intensity = 0.01f, .softness = 2};
  room.scene.add(light);
  const Image one = room.image();
  for (int count = 1; count < 300; ++count) room.scene.add(light);
  const Image many = room.image();
  ASSERT_GT(value(one, 20, 20), 0);
  for (int at = 0; at < 64 * 64; ++at) ASSERT_NEAR(value(many, at, 0), 300 * value(one, at, 0), 1e-3) << at;
}

TEST(FlatLight, AConeIsAsWideAsItSays) {
  for (const float degrees : {10.0f, 90.0f, 180.0f, 270.0f, 360.0f}) {
    Room room;
    room.view.size = {200, 200};
    room.scene.add(Light{LightType::cone, {100, 100}, 100, {1, 1, 1}, 1, 0, 0, 1, 1, radians(degrees)});
    const Image image = room.image();
    const auto lit = std::ranges::count_if(image.values<float>(), [](float part) { return part > 0; }) - 200 * 200;
    EXPECT_NEAR(static_cast<float>(lit) / 3 / (pi * 100 * 100) * 360, degrees, 0.5);
  }
}

TEST(FlatLight, ATileShadesAlikeInAllEightFlips) {
  Random random(3);
  const Sheet sheet{noise({16, 16}, random), bumps({16, 16}, random)};
  Image unflipped;
  for (int flips = 0; flips < 8; ++flips) {
    const Flip flip{(flips & 1) != 0, (flips & 2) != 0, (flips & 4) != 0};
    const auto moved = [&](Vec2 at) {
      if (flip.diagonal) std::swap(at.x, at.y);
      return Vec2{flip.horizontal ? 16 - at.x : at.x, flip.vertical ? 16 - at.y : at.y};
    };
    Room room;
    room.view.size = {16, 16};
    room.scene.set_cell(room.floor, 0, 0, {room.add_tile(sheet), flip});
    room.scene.add(Light{.position = moved({-3, 5}), .radius = 60, .height = 6});
    const Image picture = room.image("picture");
    if (flips == 0) unflipped = picture;
    const Image turned_back = paint({16, 16}, [&](int x, int y) {
      const Vec2 at = moved({static_cast<float>(x) + 0.5f, static_cast<float>(y) + 0.5f});
      return pixel(picture, static_cast<int>(at.x), static_cast<int>(at.y));
    });
    EXPECT_LE(largest_difference(turned_back, unflipped), 1) << flips;
  }
}

TEST(FlatShadow, NothingLeaksBetweenSolidTiles) {
  // A straight wall, and a stair of tiles that touch only at their corners; as cells and as separate occluders.
  for (int kind = 0; kind < 4; ++kind) {
    const bool stair = kind % 2 == 1;
    Room room;
    const LayerId walls = room.scene.add(Layer{.cell_size = {8, 8}, .visible = false, .casts = Casts::box});
    for (int row = -20; row < 28; ++row) {
      const int column = stair ? row : 4;
      const Vec2 corner{8.0f * static_cast<float>(column), 8.0f * static_cast<float>(row)};
      kind < 2 ? room.scene.set_cell(walls, column, row, {room.tile})
               : void(room.scene.add(Occluder{box(0, 0, 8, 8), corner}));
    }
    // Among them, lights whose rays run exactly through the joints.
    for (const Vec2 position : {Vec2{8, 40}, {7.5f, 40.5f}, {20.5f, 43.5f}, {3.3f, 51.7f}, {32, 48}}) {
      for (const float softness : {0.0f, 5.0f}) room.scene.add(Light{.position = position, .softness = softness});
    }
    const Image image = room.image();
    EXPECT_GT(value(image, 4, 60), 1);
    for (int y = 0; y < 64; ++y) {
      for (int x = stair ? y / 8 * 8 + 8 : 40; x < 64; ++x)
        ASSERT_LT(value(image, x, y), 1e-4) << kind << ": " << x << "," << y;
    }
  }
}

TEST(FlatShadow, APenumbraIsContinuousAsACornerPasses45Degrees) {
  Room room;
  room.scene.add(Occluder{box(28, 28, 36, 36)});
  const LightId id = room.scene.add(Light{});
  Image last;
  // It also passes 90°, where a side turns away from the light.
  for (float degrees = 35; degrees < 105; degrees += 0.25f) {
    const Vec2 position{32 + 25 * std::cos(radians(degrees)), 32 + 25 * std::sin(radians(degrees))};
    room.scene.set(id, Light{.position = position, .radius = far_radius, .softness = 5});
    const Image image = room.image();
    for (int at = 0; degrees > 35 && at < 64 * 28; ++at)
      ASSERT_NEAR(value(image, at, 0), value(last, at, 0), 0.03) << degrees << "° at " << at;
    last = image;
  }
}

/// The share of a glowing ball that a point sees past some boxes, by rays to points all through it.
double share_of_ball_in_sight(const Light& light, Vec2 from, const std::vector<std::array<float, 4>>& boxes) {
  constexpr int count = 610;  // A Fibonacci spiral over the ball's shadow on the plane.
  double seen = 0, whole = 0;
  for (int index = 0; index < count; ++index) {
    const double area = (index + 0.5) / count, angle = index * 2.399963, thickness = std::sqrt(1 - area);
    const double x = light.position.x + light.softness * std::sqrt(area) * std::cos(angle) - from.x;
    const double y = light.position.y + light.softness * std::sqrt(area) * std::sin(angle) - from.y;
    bool hidden = false;
    for (const auto& [left, top, right, bottom] : boxes) {
      const double a = (left - from.x) / x, b = (right - from.x) / x, c = (top - from.y) / y, d = (bottom - from.y) / y;
      hidden |= std::max({std::min(a, b), std::min(c, d), 0.0}) < std::min({std::max(a, b), std::max(c, d), 1.0});
    }
    whole += thickness;
    seen += hidden ? 0 : thickness;
  }
  return seen / whole;
}

TEST(FlatShadow, OverlappingPenumbraeAreThoseOfAnAreaLight) {
  const Light light{.position = {-30, 32}, .radius = far_radius, .softness = 8};
  const std::vector<std::array<float, 4>> scenes[] = {
      // Walls that each hide the same half of the light.
      {{-5, 32, -3, 90}, {8, 32, 10, 90}, {20, 32, 22, 90}},
      // Posts before and beside each other, and a wall from the other side.
      {{-8, 30, -6, 32}, {2, 30.5f, 4, 33}, {10, 35, 12, 37}, {16, 27, 17, 28.5f}, {20, 34, 22, 35}, {24, 39, 26, 90}}};
  for (const auto& boxes : scenes) {
    Room room;
    room.scene.add(light);
    for (const auto& [left, top, right, bottom] : boxes) room.scene.add(Occluder{box(left, top, right, bottom)});
    std::vector<std::pair<ivec2, double>> wanted;
    for (const int x : {30, 45, 63}) {
      for (int y = 0; y < 64; ++y) {
        wanted.emplace_back(
            ivec2(x, y),
            share_of_ball_in_sight(light, {static_cast<float>(x) + 0.5f, static_cast<float>(y) + 0.5f}, boxes));
      }
    }
    at_every_target(room.view, [&](const View& view) {
      const Image image = room.renderer.image(room.scene, view, "lightmap");
      for (const auto& [at, share] : wanted) ASSERT_NEAR(value(image, at.x, at.y), share, 0.02) << at.x << "," << at.y;
    });
  }
}

TEST(FlatShadow, AFineGratingPassesItsOpenShare) {
  Room room;
  room.scene.add(Light{.position = {-200, 32}, .radius = far_radius, .softness = 60});
  for (int bar = -40; bar < 72; ++bar) {
    const float y = 2.0f * static_cast<float>(bar);
    room.scene.add(Occluder{{{{-80, y}, {-80, y + 0.5f}}, false}});
  }
  EXPECT_NEAR(room.light(40, 32), 0.75, 0.005);
}

TEST(FlatShadow, AHiddenLayerCastsOnlyIfMarked) {
  Room room;
  const TileId solid = room.scene.add(Tile{.area = {0, 0, 16, 16}, .shapes = {box(0, 0, 16, 16)}});
  const LayerId walls = room.scene.add(Layer{});
  room.scene.set_cell(walls, 1, 1, {solid});
  room.scene.add(Light{.position = {4, 24}, .radius = far_radius});
  EXPECT_EQ(room.light(50, 24), 0);
  room.scene.set(walls, Layer{.visible = false});
  EXPECT_NEAR(room.light(50, 24), 1, 1e-4);
  room.scene.set(walls, Layer{.visible = false, .casts = Casts::shapes});
  EXPECT_EQ(room.light(50, 24), 0);
}

TEST(FlatShadow, ALightInsideAnOccluderShinesOut) {
  Room room;
  room.scene.add(Occluder{box(10, 10, 20, 20)});
  room.scene.add(Occluder{box(30, 10, 34, 20)});
  room.scene.add(Light{.position = {15.5f, 15.5f}, .radius = far_radius, .softness = 20});
  EXPECT_NEAR(room.light(15, 15), 1, 1e-4);
  EXPECT_NEAR(room.light(15, 50), 1, 1e-4);
  EXPECT_NEAR(room.light(40, 15), 0, 1e-4);
}

TEST(FlatShadow, LightsAndOccludersOffTheScreenCount) {
  Room room;
  room.scene.add(Occluder{box(-60, 0, -50, 20)});
  room.scene.add(Light{.position = {-99.5f, 20.5f}, .radius = 200});
  EXPECT_EQ(room.light(0, 10), 0);
  EXPECT_NEAR(room.light(0, 20), 0.5625, 1e-5);
  EXPECT_NEAR(room.scene.light_at({{-99.5f, 120.5f}}).r, 0.5625, 1e-5);
  EXPECT_EQ(room.scene.light_at({{-40, 10}}).r, 0);
}

TEST(FlatShadow, ASpriteCastsFromItsAlphaAndAnUprightOneNeverOnItself) {
  Room room;
  const TileId fence = room.add_tile({paint({4, 20}, [](int, int y) {
    return y >= 8 && y < 12 ? Rgba{0, 0, 0, 0} : white;
  })});
  const SpriteId id = room.scene.add(Sprite{.tile = fence, .position = {20, 22}, .casts = Casts::alpha});
  room.scene.add(Light{.position = {2, 32}, .radius = far_radius});
  EXPECT_NEAR(room.light(40, 32), 1, 1e-4);
  EXPECT_EQ(room.light(40, 20), 0);

  room.scene.set(id, {.tile = fence, .position = {22, 32}, .pivot = {2, 20}, .upright = true, .footprint = {4, 4}});
  EXPECT_EQ(room.light(40, 32), 0);
  EXPECT_NEAR(room.light(23, 31), 1, 1e-4);
  room.scene.add(Occluder{box(10, 29, 11, 35)});
  EXPECT_EQ(room.light(22, 13), 0) << "its head is in the shadow that falls on its foot";
  EXPECT_NEAR(room.light(26, 13), 1, 1e-4);
}

TEST(FlatLight, AFlameWaversSmoothlyAboutItsBrightness) {
  Room room;
  const Light flame{.position = {8.5f, 8.5f}, .radius = 20, .flicker = 0.4f, .flicker_speed = 5};
  Light other = flame;
  other.position.x += 48;
  room.scene.add(flame);
  room.scene.add(other);
  constexpr int count = 2000;
  double mean = 0, variance = 0, covariance = 0;
  for (int step = 0; step < count; ++step) {
    const double time = step * 0.31 - 100;
    const auto swing = [&](const Light& light, double at) {
      return room.scene.light_at({.position = light.position, .time = at}).r - 1;
    };
    const double here = swing(flame, time);
    ASSERT_LE(std::abs(here), 0.4);
    ASSERT_NEAR(swing(flame, time + 0.001), here, 0.01);
    mean += here / count;
    variance += here * here / count;
    covariance += here * swing(other, time) / count;
  }
  EXPECT_NEAR(mean, 0, 0.02);
  EXPECT_GT(std::sqrt(variance), 0.1);
  EXPECT_LT(std::abs(covariance), 0.2 * variance) << "flames in different places are out of step";
  for (const double time : {0.3, 1e9, -1e15}) {
    room.view.time = time;
    EXPECT_NEAR(room.light(8, 8), room.scene.light_at({.position = flame.position, .time = time}).r, 1e-6);
  }
}

TEST(FlatLight, BadValuesAreRefusedByName) {
  Room room;
  EXPECT_TRUE(fails_with("radius", [&] { room.scene.add(Light{.radius = -1}); }));
  EXPECT_TRUE(fails_with("position", [&] { room.scene.add(Light{.position = {NAN, 0}}); }));
  EXPECT_TRUE(fails_with("flicker", [&] { room.scene.add(Light{.flicker = 1.5f}); }));
  EXPECT_TRUE(fails_with("flicker_speed", [&] { room.scene.add(Light{.flicker_speed = NAN}); }));
  const LightId gone = room.scene.add(Light{});
  room.scene.remove(gone);
  EXPECT_THROW(room.scene.get(gone), Error);
  EXPECT_THROW(room.scene.remove(room.tile), Error);
  EXPECT_TRUE(fails_with("did you mean \"albedo\"", [&] { room.image("albdo"); }));
}

}  // namespace
}  // namespace rushlight::flat
