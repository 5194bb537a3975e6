// Bounce light.
#include "demos/chequerboard.hpp"
#include "realtime/rig.hpp"
#include "rushlight/demos.hpp"

namespace rushlight {
namespace {

const RendererChoice bouncing = with({{"shadows", "on"}, {"indirect", "on"}});

TEST(Indirect, TheCornellBoxIsCloseToThePathTracers) {
  Demo demo = make_demo("cornell");
  apply(bouncing, demo.scene);
  const Shot shot{.size = {64, 64}, .buffers = {"light"}, .samples = 256};
  const Image truth = Renderer(RendererKind::path).render_still(demo.scene, shot).image("light");
  const Image light = shared_renderer(compute).render_still(demo.scene, shot).image("light");
  float error = 0, sum = 0;
  // Below the lamp, which would outweigh the rest.
  for (int block = 16; block < 64; ++block) {
    const ivec2 first = ivec2(block % 8, block / 8) * 8;
    error += std::abs(mean_red(light, first, first + 8) - mean_red(truth, first, first + 8));
    sum += mean_red(truth, first, first + 8);
  }
  EXPECT_LT(error / sum, 0.03);
}

TEST(Indirect, ASpotsFirstBounceMatchesThePathTracers) {
  Stage stage = Stage::matte_floor(0.5f);
  stage.place(Quad{{6, 4}}, {.base_color = {0.8f, 0.1f, 0.1f}, .specular = 0}, {{0, 2, 0}, upright});
  stage.add(
      SpotLight{.position = {0.5, 1.6, 3}, .direction = {-0.2f, 0, -1}, .inner_angle = 0.2f, .outer_angle = 0.4f});
  stage.shot.bounces = 1;
  for (const Point point : {Point{0, 0, 0.7}, {1.5, 0, 2}}) {
    EXPECT_TRUE(is_near(stage.color_at(point, with({{"indirect", "on"}, {"indirect.bounces", "1"}})),
                        stage.color_at(point, path_tracer), 0.2f));
  }
}

/// 4 m square and 2.5 m high, with walls that stand on the ground outside. A doorway at +Z has a door.
struct Room {
  Stage stage = Stage::matte_floor(0.5f);
  ObjectId door;

  explicit Room(float wall = 0.15f) {
    const float outside = 4 + 2 * wall;
    const double middle = 2 + wall / 2.0;
    door = stage.place(Box{{1.2f, 2.5f, wall}}, matte(0.5f), {{0, 1.25, middle}});
    stage.place(Box{{outside, wall, outside}}, matte(0.5f), {{0, 2.5 + wall / 2.0, 0}});
    stage.place(Box{{outside, 2.5f, wall}}, matte(0.5f), {{0, 1.25, -middle}});
    for (const double side : {-1, 1}) {
      stage.place(Box{{wall, 2.5f, outside}}, matte(0.5f), {{middle * side, 1.25, 0}});
      stage.place(Box{{1.45f + wall, 2.5f, wall}}, matte(0.5f), {{(1.275 + wall / 2.0) * side, 1.25, middle}});
    }
    stage.shot = {{48, 36}, Camera::looking_at({0, 1.3, 1.5}, {0.3, 1.1, -2}, Perspective{1.3f}), {"light"}};
  }
};

Image after_frames(const Stage& stage, int frames, const char* buffer = "light") {
  Renderer& renderer = shared_renderer(compute);
  for (int frame = 1; frame < frames; ++frame) renderer.render_frame(stage, stage.shot);
  return renderer.render_frame(stage, stage.shot).image(buffer);
}

/// The largest share by which a block of 6 by 6 pixels differs.
float worst_block(const Image& image, const Image& expected) {
  float worst = 0;
  for (int y = 0; y + 6 <= image.height(); y += 6) {
    for (int x = 0; x + 6 <= image.width(); x += 6)
      worst = std::max(
          worst, std::abs(mean_red(image, {x, y}, {x + 6, y + 6}) / mean_red(expected, {x, y}, {x + 6, y + 6}) - 1));
  }
  return worst;
}

TEST(Indirect, TheSunDoesNotLeakIntoASealedRoom) {
  Room room(0.02f);
  Stage& stage = room.stage;
  stage.add(PointLight{.position = {0, 2, 0}, .intensity = 10});
  const Image by_lamp = stage.render(bouncing).image("light");
  stage.add(DirectionalLight{.direction = {0.5f, -0.6f, 0.4f}, .intensity = 1e5f, .angular_diameter = 0.0093f});
  EXPECT_LT(worst_block(stage.render(bouncing).image("light"), by_lamp), 0.001f);

  // Another view looks at the outside, and keeps the same cells full of sunlight.
  const Shot from_outside{.size = {48, 36},
                          .camera = Camera::looking_at({-2.5, 1.3, -3.5}, {-1, 0, -2}, Perspective{1.3f}),
                          .buffers = {"light"},
                          .view = 1};
  for (int frame = 0; frame < 20; ++frame) {
    shared_renderer(compute).render_frame(stage, from_outside);
    ASSERT_LT(worst_block(after_frames(stage, 1), by_lamp), 0.05f) << frame;
  }
}

/// Its walls emit 1, and each bounce adds a share `albedo` of the one before.
Stage glowing_room(float albedo) {
  Stage stage;
  Material wall = matte(albedo);
  wall.emission = {1, 1, 1};
  wall.double_sided = true;
  stage.place(Box{{4, 3, 5}}, wall);
  stage.shot = {{48, 36}, Camera::looking_at({0, 0, 2}, {0.5, 0, -2}), {"light"}};
  return stage;
}

TEST(Indirect, BouncesWithoutEndInAGlowingRoom) {
  // Twelve bounces would fall 6% short.
  constexpr float albedo = 0.8f, expected = 1 / (1 - albedo);
  Stage stage = glowing_room(albedo);
  EXPECT_NEAR(mean_color(stage.render(bouncing).image("light")).r / expected, 1, 0.02);
  EXPECT_NEAR(mean_color(after_frames(stage, 30)).r / expected, 1, 0.02);
}

TEST(Indirect, NoneCrossesTheWallsOfAChequerboard) {
  const demos::Chequerboard board{.side = 4};
  Scene scene = board.build();
  apply(bouncing, scene);
  constexpr int side = 96;
  constexpr double metres = 3 * demos::Chequerboard::pitch;
  Renderer& renderer = shared_renderer(compute);
  for (int frame = 0; frame <= 8; ++frame) {
    const dvec3 eye(0.15 * frame, 5, 0);
    const Shot shot{
        {side, side}, Camera::looking_at(to_point(eye), {eye.x, 0, 0}, Orthographic{metres}, {0, 0, -1}), {"light"}};
    const Image light =
        (frame == 0 ? renderer.render_still(scene, shot) : renderer.render_frame(scene, shot)).image("light");
    double lit = 0, unlit = 0;
    for (int pixel = 0; pixel < side * side; ++pixel) {
      const dvec2 place = (dvec2(pixel % side, pixel / side) + 0.5 - side / 2.0) * (metres / side);
      if (const std::optional<ivec2> room = board.floor_reached(eye + dvec3(place.x, 0, place.y), {0, -1, 0}))
        (board.is_lit(*room) ? lit : unlit) += red_at(light, pixel % side, pixel / side);
    }
    EXPECT_LT(unlit / lit, 0.005) << frame;
  }
}

TEST(Indirect, ALongListOfPathsKeepsTheSameLight) {
  // Past 65,536 paths, most are ended by a leaner shader. A perfect mirror and clear glass vanish in even light.
  Stage stage = glowing_room(0.5f);
  stage.place(Quad{{1.5f, 1.5f}}, {.base_color = {1, 1, 1}, .metallic = 1, .roughness = 0}, {{0, 0, -1.5}, upright});
  stage.place(Sphere{0.5f}, {.base_color = {1, 1, 1}, .roughness = 0, .transmission = 1, .thickness = 1},
              {{0.5, 0, -0.5}});
  stage.render(with({{"shadows", "on"}, {"indirect", "on"}, {"reflections", "on"}}));
  stage.shot.size = {304, 228};
  EXPECT_NEAR(mean_color(after_frames(stage, 2)).r, 2, 0.04);
}

TEST(Indirect, NineTenthsOfASwitchedLampShowWithinSixFrames) {
  Room room;
  Stage& stage = room.stage;
  stage.add(PointLight{.position = {-1, 2, 0}});
  const PointLight lamp{.position = {1, 1, 0}, .intensity = 30};
  const float dim = mean_color(stage.render(bouncing, {"indirect"}).image("indirect")).r;
  LightId id = stage.add(lamp);
  const float bright = mean_color(stage.render(bouncing, {"indirect"}).image("indirect")).r;
  const auto share_after = [&](int frames) {
    return (mean_color(after_frames(stage, frames, "indirect")).r - dim) / (bright - dim);
  };
  stage.remove(id);
  EXPECT_NEAR(share_after(6), 0, 0.1);
  after_frames(stage, 20, "indirect");
  id = stage.add(lamp);
  EXPECT_NEAR(share_after(6), 1, 0.1);
}

TEST(Indirect, AChangeElsewhereLeavesARoomCalm) {
  Room room;
  Stage& stage = room.stage;
  stage.add(PointLight{.position = {0, 2, 0}});
  const ObjectId speck = stage.place(Box{{0.01f, 0.01f, 0.01f}}, matte(0.5f));
  const LightId outside = stage.add(PointLight{.position = {0, 1, -3}});
  Image last = stage.render(bouncing, {"indirect"}).image("indirect");
  for (int frame = 0; frame < 10; ++frame) {
    stage.set_transform(speck, {{0.02 * frame, 1.3, 1.8}});
    stage.set(outside, PointLight{.position = {0.1 * frame, 1, -3}});
    const Image next = after_frames(stage, 1, "indirect");
    EXPECT_LT(worst_block(next, last), 0.015f) << frame;
    last = next;
  }
}

TEST(Indirect, GlassAndFogTakeItFromWhereTheyAre) {
  // The eye is in a lit room, and looks out of its door at a black sky.
  Room room;
  Stage& stage = room.stage;
  stage.set_transform(room.door, {{9, 1.25, 9}});
  stage.add(SpotLight{.position = {0, 2, -1}, .direction = {0, 0, -1}, .inner_angle = 0.6f, .outer_angle = 0.8f});
  stage.shot = {
      .size = {8, 8}, .camera = Camera::looking_at({0, 1.3, -0.5}, {0, 1.4, 1}, Perspective{0.02f}), .samples = 1024};
  const auto share_of_truth = [&] {
    stage.render(with({{"shadows", "on"}, {"indirect", "on"}, {"antialiasing", "taa"}}));
    return mean_color(after_frames(stage, 30)).r / mean_color(stage.render(path_tracer).image("light")).r;
  };
  // The light of a single cell is noisy. That of what lies behind would be 0.
  Material sheet = matte(0.8f);
  sheet.alpha_mode = AlphaMode::blend;
  sheet.alpha = 0.5f;
  const ObjectId pane = stage.place(Quad{{0.5f, 0.5f}}, sheet, {{0, 1.4, 1}, Rotation::about({0, 1, 0}, pi) * upright});
  EXPECT_NEAR(share_of_truth(), 1, 0.2);
  stage.remove(pane);
  stage.add(Fog{.volume = {Box{{1, 1, 1}}, {{0, 1.4, 1}}}, .density = 0.2f});
  EXPECT_NEAR(share_of_truth(), 1, 0.2);
}

TEST(Indirect, ARoomKeepsItsLightFromManyLampsOrAnEmitter) {
  for (const auto& [lamps, emitter_side] : {std::pair{200, 0.0f}, {0, 0.05f}, {5, 1.0f}}) {
    Room room;
    Stage& stage = room.stage;
    Random random(1);
    for (int lamp = 0; lamp < lamps; ++lamp) {
      const Point at = random_point(random, 0.8f);
      stage.add(PointLight{.position = {2 * at.x, 1.25 + at.y, 2 * at.z}, .intensity = 1, .range = 2});
    }
    const float glow = emitter_side > 0 ? 2 / (emitter_side * emitter_side) : 0;
    stage.place(Box{{emitter_side + 1e-3f, 0.05f, emitter_side + 1e-3f}}, glowing({glow, glow, glow}), {{1, 2, 1.2}});
    const float expected = mean_color(stage.render(path_tracer).image("light")).r;
    EXPECT_NEAR(mean_color(stage.render(bouncing).image("light")).r / expected, 1, 0.03)
        << lamps << " lamps, and an emitter of " << emitter_side;
  }
}

TEST(Indirect, ShowsInARoomWithNoSky) {
  Room room;
  room.stage.add(PointLight{.position = {0, 2, 0}});
  const Image shown = room.stage.render(bouncing, {"indirect"}).picture("indirect");
  EXPECT_GT(std::ranges::min(shown.values<std::uint8_t>()), 10);
}

TEST(Indirect, ALampInAnotherRoomLightsThroughADoorwayUntilTheDoorShuts) {
  Room room;
  Stage& stage = room.stage;
  const Transform shut = stage.get(room.door).transform;
  stage.set_transform(room.door, {{9, 1.25, 9}});
  // It cannot see the doorway's far side: all that comes in has bounced outside.
  stage.place(Box{{6, 3, 0.15f}}, matte(0.7f), {{0, 1.5, 4}});
  stage.add(PointLight{.position = {1.5, 1.5, 2.3}});
  stage.shot.samples = 256;
  const float expected = mean_color(stage.render(path_tracer).image("light")).r;
  apply(bouncing, stage);
  Renderer& renderer = shared_renderer(compute);
  const auto next = [&] { return mean_color(renderer.render_frame(stage, stage.shot).image("light")).r; };
  const float open = mean_color(renderer.render_still(stage, stage.shot).image("light")).r;
  // Most of it comes from a hot spot beside the lamp, which few of a small still's cells sample.
  EXPECT_NEAR(open / expected, 1, 0.15);
  const float settled = next();
  EXPECT_NEAR(next() / settled, 1, 0.01);

  stage.set_transform(room.door, shut);
  for (int frame = 1; frame < 10; ++frame) next();
  EXPECT_LT(next(), 0.1f * open);
}

TEST(Indirect, ARoomAtRestFollowsATextureThatIsReplaced) {
  Room room;
  Stage& stage = room.stage;
  Texture panel{Image({1, 1}, 4, PixelType::uint8)};
  std::ranges::fill(panel.image.values<std::uint8_t>(), 255);
  Material material = glowing({50, 50, 50});
  material.emission_map.texture = stage.add(panel);
  stage.place(Box{{3, 2, 0.1f}}, material, {{0, 1.25, 1.9}});
  apply(bouncing, stage);
  Renderer& renderer = shared_renderer(compute);
  const float lit = mean_color(renderer.render_still(stage, stage.shot).image("light")).r;
  panel.image.values<std::uint8_t>()[0] = 0;
  stage.set(material.emission_map.texture, panel);
  for (int frame = 1; frame < 15; ++frame) renderer.render_frame(stage, stage.shot);
  EXPECT_LT(mean_color(renderer.render_frame(stage, stage.shot).image("light")).r, 0.1f * lit);
}

TEST(Indirect, FollowsALampThatTheCameraCarries) {
  Room room;
  Stage& stage = room.stage;
  stage.add(PointLight{.position = {0, 0, 1.5}, .on_camera = true});
  apply(bouncing, stage);
  Renderer& renderer = shared_renderer(compute);
  stage.shot.buffers = {"indirect"};
  stage.shot.camera = Camera::looking_at({0, 1.3, 0}, {0, 1.3, -2});
  const float inside = mean_color(renderer.render_still(stage, stage.shot).image("indirect")).r;
  // A step back takes the lamp out through the wall.
  stage.shot.camera = Camera::looking_at({0, 1.3, 0.9}, {0, 1.3, -2});
  for (int frame = 1; frame < 15; ++frame) renderer.render_frame(stage, stage.shot);
  EXPECT_LT(mean_color(renderer.render_frame(stage, stage.shot).image("indirect")).r, 0.1f * inside);
}

TEST(Indirect, AnIdleEffectsBufferIsBlackAndKeepsItsShape) {
  const Frame frame = Room().stage.render(compute, {"indirect", "layers"});
  EXPECT_EQ(frame.image("indirect").channels(), 3);
  EXPECT_EQ(std::ranges::max(frame.image("indirect").values<float>()), 0);
  EXPECT_EQ(frame.image("layers").channels(), 1);
  EXPECT_EQ(std::ranges::max(frame.image("layers").values<std::uint32_t>()), 0u);
}

TEST(Indirect, AMirrorShowsWhatIsBehindTheCamera) {
  Stage stage;
  stage.place(Quad{{4, 4}}, {.base_color = {0.8f, 0.8f, 0.8f}, .metallic = 1, .roughness = 0}, {{}, upright});
  stage.place(Box{}, glowing({5, 0, 0}), {{0, 0, 4}});
  stage.settings().set("environment.color", "0,0,1");
  stage.eye_offset = {0, 0, 2};
  EXPECT_TRUE(is_near(stage.color_at({}, with({{"reflections", "on"}, {"indirect", "on"}})), {4, 0, 0}, 0.02f));
}

}  // namespace
}  // namespace rushlight
