// Direct light that is sampled, shadowed by rays and denoised.
#include "demos/chequerboard.hpp"
#include "realtime/rig.hpp"

namespace rushlight {
namespace {

const RendererChoice by_rays = with({{"shadows", "on"}, {"shadows.method", "rays"}});
// The path tracer's pixels are means over their area, which matters along the edges of hard shadows.
const RendererChoice antialiased = with({{"shadows", "on"}, {"shadows.method", "rays"}, {"antialiasing", "taa"}});
const RendererChoice unshadowed = with({});

/// The sum of the differences over the sum of the truth, in squares of so many pixels.
double relative_error(const Image& light, const Image& truth, int side = 1) {
  double difference = 0, total = 0;
  for (int y = 0; y + side <= truth.height(); y += side) {
    for (int x = 0; x + side <= truth.width(); x += side) {
      dvec3 found(0), expected(0);
      for (int i = 0; i < side * side; ++i) {
        found += to_glm(color_at(light, x + i % side, y + i / side));
        expected += to_glm(color_at(truth, x + i % side, y + i / side));
      }
      difference += glm::dot(glm::abs(found - expected), dvec3(1));
      total += glm::dot(expected, dvec3(1));
    }
  }
  return difference / total;
}

Image light_of(Stage& stage, const RendererChoice& renderer) {
  return stage.render(renderer).image("light");
}

Image traced_direct_light(Stage& stage, int samples = 256) {
  stage.shot.samples = samples;
  stage.shot.bounces = 0;
  return light_of(stage, path_tracer);
}

Image next_frame(const Stage& stage) {
  return shared_renderer(by_rays).render_frame(stage, stage.shot).image("light");
}

/// A floor of about 8 m by 6, from a camera that is below every light and caster.
Stage floor_from_above(const Material& material = matte(0.5f)) {
  Stage stage;
  stage.place(Quad{{40, 40}}, material);
  stage.shot.size = {64, 48};
  stage.shot.camera = Camera::looking_at({0, 0.3, 0}, {0, 0, 0}, Orthographic{6}, {0, 0, -1});
  return stage;
}

void add_coloured_lamps(Stage& stage, int count, float range) {
  Random random(3);
  for (int lamp = 0; lamp < count; ++lamp) {
    stage.add(PointLight{.position = {random.between(-4, 4), random.between(1, 2), random.between(-3, 3)},
                         .color = {random.between(0, 1), random.between(0, 1), random.between(0, 1)},
                         .range = range});
  }
}

/// Slats between the floor and its lights.
void add_slats(Stage& stage) {
  for (const double x : {-2.0, 0.0, 2.0}) stage.place(Box{{0.8f, 0.05f, 3}}, matte(0.5f), {{x, 0.6, 0}});
}

TEST(SampledLight, AFewLightsInPlainSightAreExact) {
  Stage stage = floor_from_above({.base_color = {0.8f, 0.5f, 0.3f}, .roughness = 0.3f, .clearcoat = 0.5f});
  add_coloured_lamps(stage, 20, unlimited_range);
  stage.add(SpotLight{.position = {1, 2, 0}, .direction = {0, -1, 0}, .intensity = 900, .outer_angle = 0.5f});
  stage.add(SphereLight{.position = {-2, 1.5, 1}, .radius = 0.3f});
  stage.add(RectangleLight{.position = {2, 1, -1}, .size = {2, 1}});
  stage.add(DirectionalLight{.direction = {1, -1, 0}, .intensity = 50});
  const Image exact = light_of(stage, unshadowed);
  EXPECT_LT(relative_error(light_of(stage, by_rays), exact), 0.002);
  EXPECT_LT(relative_error(next_frame(stage), exact), 0.002);
}

TEST(SampledLight, ThousandsOfLampsGiveTheSumOfAll) {
  for (const float range : {2.5f, unlimited_range}) {
    Stage stage = floor_from_above();
    add_coloured_lamps(stage, 2000, range);
    const Image exact = light_of(stage, unshadowed);
    const Image light = light_of(stage, by_rays);
    EXPECT_TRUE(is_near(mean_color(light), mean_color(exact), 0.015f)) << range;
    EXPECT_LT(relative_error(light, exact), 0.04) << range;
  }
}

TEST(SampledLight, ShadowsOfManyLampsMatchThePathTracer) {
  Stage stage = floor_from_above();
  add_coloured_lamps(stage, 100, 3);
  add_slats(stage);
  const Image truth = traced_direct_light(stage);
  const Image light = light_of(stage, by_rays);
  EXPECT_GT(relative_error(light_of(stage, unshadowed), truth), 0.2);
  EXPECT_TRUE(is_near(mean_color(light), mean_color(truth), 0.015f));
  EXPECT_LT(relative_error(light, truth, 2), 0.05);
}

TEST(SampledLight, ABrightHiddenLightDoesNotTakeTheSamples) {
  Stage stage = floor_from_above();
  add_coloured_lamps(stage, 5, unlimited_range);
  const Image exact = light_of(stage, unshadowed);
  stage.place(Box{{60, 0.1f, 60}}, matte(0.5f), {{0, 3, 0}});
  stage.add(DirectionalLight{.intensity = 1e5f});
  for (int lamp = 0; lamp < 200; ++lamp)
    stage.add(PointLight{.position = {lamp % 20 - 10.0, 4, std::floor(lamp / 20.0) - 5}, .intensity = 1e5f});
  EXPECT_LT(relative_error(light_of(stage, by_rays), exact), 0.01);
  EXPECT_LT(relative_error(next_frame(stage), exact), 0.01);
}

TEST(SampledLight, ADimLampKeepsItsLightBesideAPatchOfSun) {
  Stage stage = floor_from_above();
  stage.add(PointLight{.position = {0, 2, 0}, .intensity = 10});
  const Image exact = light_of(stage, unshadowed);
  stage.place(Box{{20, 0.1f, 20}}, matte(0.5f), {{-9.5, 3, 0}});
  stage.add(DirectionalLight{.intensity = 1e5f});
  const Image light = light_of(stage, by_rays);
  // The roof ends at x = 0.5, which is between columns 35 and 36.
  for (int x = 0; x < 36; ++x) EXPECT_NEAR(red_at(light, x, 20) / red_at(exact, x, 20), 1, 0.02) << x;
  EXPECT_NEAR(red_at(light, 36, 20) / (0.5 * 1e5 / pi), 1, 0.01);
}

TEST(SampledLight, AnyNumberOfSunsCastShadows) {
  Stage stage = floor_from_above();
  add_slats(stage);
  Random random(5);
  for (int sun = 0; sun < 40; ++sun)
    stage.add(DirectionalLight{.direction = {random.between(-1, 1), -1, random.between(-1, 1)}});
  EXPECT_LT(relative_error(light_of(stage, by_rays), traced_direct_light(stage, 16), 2), 0.03);
}

TEST(SampledLight, ARectangleShadowsAsARectangle) {
  // Along the slats it leaves their sides sharp, and across them it blurs them away.
  for (const Vec2 size : {Vec2{0.05f, 3}, Vec2{3, 0.05f}}) {
    Stage stage = floor_from_above();
    add_slats(stage);
    stage.add(RectangleLight{.position = {0, 1.5, 0}, .size = size});
    stage.shot.size = {128, 96};
    EXPECT_LT(relative_error(light_of(stage, by_rays), traced_direct_light(stage, 64), 4), 0.03) << size.x;
  }
}

TEST(SampledLight, GlassAndCutOutsShadowAsInThePathTracer) {
  Stage stage = floor_from_above();
  stage.add(PointLight{.position = {0, 3, 0}});
  stage.place(Quad{{2, 2}}, chequered_mask(stage), {{-1.5, 1.5, 0}});
  for (const double height : {1.0, 1.5})
    stage.place(Quad{{2, 2}}, {.base_color = {0.9f, 0.5f, 0.2f}, .roughness = 0, .transmission = 1}, {{1, height, 0}});
  EXPECT_LT(relative_error(light_of(stage, by_rays), traced_direct_light(stage, 16), 4), 0.03);
}

TEST(SampledLight, AGlowingPanelGivesWhatLambertSays) {
  Stage stage = floor_from_above();
  stage.place(Quad{{2, 2}}, glowing({1, 1, 1}), {{0, 1, 0}, Rotation::about({1, 0, 0}, pi)});
  // The form factor from a point to a parallel rectangle that has a corner 1 m straight above it.
  const auto corner = [](double a, double b) {
    const double root_a = std::sqrt(1 + a * a), root_b = std::sqrt(1 + b * b);
    return (a / root_a * std::atan(b / root_a) + b / root_b * std::atan(a / root_b)) / (2 * pi);
  };
  const auto luminance = [&](Point at) {
    return 0.5 * (corner(1 - at.x, 1 - at.z) + corner(1 + at.x, 1 - at.z) + corner(1 - at.x, 1 + at.z) +
                  corner(1 + at.x, 1 + at.z));
  };
  EXPECT_TRUE(stage.floor_matches(by_rays, luminance));
  EXPECT_TRUE(stage.floor_matches(unshadowed, luminance));
}

TEST(SampledLight, ASmallGlowingCubeCastsShadowsAsItMoves) {
  Stage stage = floor_from_above();
  add_slats(stage);
  const ObjectId cube = stage.place(Box{{0.05f, 0.05f, 0.05f}}, glowing({4e4f, 3e4f, 2e4f}), {{0.7, 1.5, 0}});
  EXPECT_LT(relative_error(light_of(stage, antialiased), traced_direct_light(stage), 2), 0.02);
  Image light = light_of(stage, by_rays);
  for (int frame = 1; frame <= 10; ++frame) {
    stage.set_transform(cube, {{0.7 - 0.15 * frame, 1.5, 0}});
    light = next_frame(stage);
  }
  EXPECT_LT(relative_error(light, light_of(stage, by_rays), 2), 0.04);
}

TEST(SampledLight, ASwitchedLampShowsWithinThreeFramesAndTheRestIsCalm) {
  Stage stage = floor_from_above();
  add_coloured_lamps(stage, 300, 3);
  add_slats(stage);
  Image before = light_of(stage, by_rays);
  for (int frame = 0; frame < 4; ++frame) {
    const Image last = std::exchange(before, next_frame(stage));
    EXPECT_LT(relative_error(before, last, 8), 0.01) << frame;
  }
  const float dark = mean_color(traced_direct_light(stage)).r;
  const LightId lamp = stage.add(PointLight{.position = {0.5, 2.5, 0}, .intensity = 15000});
  const float bright = mean_color(traced_direct_light(stage)).r;
  const auto share_after_three_frames = [&] {
    for (int frame = 0; frame < 2; ++frame) next_frame(stage);
    return (mean_color(next_frame(stage)).r - dark) / (bright - dark);
  };
  EXPECT_NEAR(share_after_three_frames(), 1, 0.1);
  for (int frame = 0; frame < 10; ++frame) next_frame(stage);
  stage.remove(lamp);
  EXPECT_NEAR(share_after_three_frames(), 0, 0.1);
}

TEST(SampledLight, TaaKeepsUpWithAMovingLampOnATexturedFloor) {
  // The texture makes any past believable to TAA's clamp.
  Image speckles({64, 48}, 4, PixelType::uint8);
  Random random(7);
  for (std::uint8_t& value : speckles.values<std::uint8_t>()) value = static_cast<std::uint8_t>(64 + random.below(192));
  Stage stage = floor_from_above();
  Material speckled = matte(1);
  speckled.base_color_map.texture = stage.add(Texture{.image = speckles});
  stage.place(Quad{{8, 6}}, speckled, {{0, 0.01, 0}});
  const LightId lamp = stage.add(PointLight{.position = {-1, 1.5, 0}});
  Image light = light_of(stage, antialiased);
  for (int frame = 1; frame <= 20; ++frame) {
    stage.set(lamp, PointLight{.position = {0.04 * frame - 1, 1.5, 0}});
    light = next_frame(stage);
  }
  EXPECT_LT(relative_error(light, light_of(stage, antialiased), 4), 0.04);
}

double floor_luminance(const demos::Chequerboard& board, ivec2 room, dvec3 point) {
  const double distance = glm::distance(point, board.middle_of(room) + dvec3(0, board.lamp_height, 0));
  return board.is_lit(room) ? board.albedo / pi * board.candela * board.lamp_height / std::pow(distance, 3) : 0;
}

class Chequerboards : public testing::TestWithParam<int> {};
// By default the smallest has maps, and the others have rays.
INSTANTIATE_TEST_SUITE_P(SampledLight, Chequerboards, testing::Values(8, 16, 32));

TEST_P(Chequerboards, NoLightPassesTheWalls) {
  const demos::Chequerboard board{.side = GetParam()};
  Scene scene = board.build();
  apply(with({{"shadows", "on"}}), scene);
  constexpr int pixels_in_room = 20, rooms = 4;
  const auto shot_from = [](double x) {
    const Orthographic lens{rooms * demos::Chequerboard::pitch};
    return Shot{.size = {rooms * pixels_in_room, rooms * pixels_in_room},
                .camera = Camera::looking_at({x, 5, 0}, {x, 0, 0}, lens, {0, 0, -1}),
                .buffers = {"light"}};
  };
  // Walls are one pixel thick. The last three columns have only just come into view.
  const auto check = [&](const Image& light, double eye_x) {
    double lit = 0, unlit = 0, expected = 0;
    for (int y = 0; y < light.height(); ++y) {
      for (int x = 0; x < light.width() - 3; ++x) {
        const dvec2 place = (dvec2(x, y) + 0.5 - light.width() / 2.0) * (double{board.pitch} / pixels_in_room);
        const dvec3 point(place.x + eye_x, 0, place.y);
        const std::optional<ivec2> room = board.floor_reached(point + dvec3(0, 5, 0), {0, -1, 0});
        if (!room) continue;
        (board.is_lit(*room) ? lit : unlit) += red_at(light, x, y);
        expected += floor_luminance(board, *room, point);
      }
    }
    EXPECT_NEAR(lit / expected, 1, 0.02) << eye_x;
    EXPECT_LT(unlit / lit, 0.003) << eye_x;
  };
  Renderer& renderer = shared_renderer(by_rays);
  check(renderer.render_still(scene, shot_from(0.03)).image("light"), 0.03);
  for (int frame = 1; frame <= 12; ++frame)
    check(renderer.render_frame(scene, shot_from(0.03 + 0.25 * frame)).image("light"), 0.03 + 0.25 * frame);
}

TEST(SampledLight, EveryCutFindsTheOneLampOfThousandsThatItSees) {
  const demos::Chequerboard board{.side = 128};
  Scene scene = board.build();
  apply(by_rays, scene);
  constexpr int side = 96;
  constexpr float metres = 2 * demos::Chequerboard::pitch;
  Image light;
  dvec3 eye(0, 5, 0);
  // Rooms come into view whose lamps the cuts have taken for hidden. Those at the edge are still new.
  for (int frame = 0; frame <= 16; ++frame) {
    eye.x = 0.3 * frame;
    const Shot shot{
        {side, side}, Camera::looking_at(to_point(eye), {eye.x, 0, 0}, Orthographic{metres}, {0, 0, -1}), {"light"}};
    Renderer& renderer = shared_renderer(by_rays);
    light = (frame == 0 ? renderer.render_still(scene, shot) : renderer.render_frame(scene, shot)).image("light");
  }
  int lit = 0, wrong = 0;
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side - 16; ++x) {
      const dvec3 point =
          dvec3(eye.x, 0, 0) + dvec3(x + 0.5 - side / 2.0, 0, y + 0.5 - side / 2.0) * double{metres / side};
      const std::optional<ivec2> room = board.floor_reached(point + dvec3(0, 5, 0), {0, -1, 0});
      if (!room || !board.is_lit(*room)) continue;
      ++lit;
      wrong += std::abs(red_at(light, x, y) / floor_luminance(board, *room, point) - 1) > 0.15;
    }
  }
  EXPECT_LT(wrong, lit / 50);
}

TEST(SampledLight, LampsInRoomsOfAFewPixelsStayInThem) {
  // The walls are too thin to show, so a filter would spread any noise through them.
  const demos::Chequerboard board{.side = 16};
  Scene scene = board.build();
  apply(by_rays, scene);
  constexpr int pixels_in_room = 4, side = 16 * pixels_in_room;
  const Shot shot{{side, side},
                  Camera::looking_at({0, 5, 0}, {0, 0, 0}, Orthographic{16 * demos::Chequerboard::pitch}, {0, 0, -1}),
                  {"light"}};
  Image light = shared_renderer(by_rays).render_still(scene, shot).image("light");
  for (int frame = 0; frame < 8; ++frame) light = shared_renderer(by_rays).render_frame(scene, shot).image("light");
  double error = 0, total = 0;
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      const dvec3 point = dvec3(x + 0.5 - side / 2.0, 0, y + 0.5 - side / 2.0) * double{board.pitch / pixels_in_room};
      const ivec2 room = board.floor_reached(point + dvec3(0, 5, 0), {0, -1, 0}).value_or(ivec2(0));
      const double expected = floor_luminance(board, room, point);
      error += std::abs(red_at(light, x, y) - expected);
      total += expected;
    }
  }
  EXPECT_LT(error / total, 0.02);
}

}  // namespace
}  // namespace rushlight
