// Bounce light.
#include "realtime/rig.hpp"
#include "rushlight/demos.hpp"

namespace rushlight {
namespace {

const RendererChoice bouncing = with({{"shadows", "on"}, {"indirect", "on"}});

TEST(Indirect, TheCornellBoxIsCloseToThePathTracers) {
  Demo demo = make_demo("cornell");
  apply(bouncing, demo.scene);
  const Shot shot{.size = {64, 64}, .buffers = {"light"}, .samples = 64};
  const Image truth = Renderer(RendererKind::path).render_still(demo.scene, shot).image("light");
  const Image light = Renderer().render_still(demo.scene, shot).image("light");
  float error = 0, sum = 0;
  // Below the lamp, which would outweigh the rest.
  for (int block = 16; block < 64; ++block) {
    const ivec2 first = ivec2(block % 8, block / 8) * 8;
    error += std::abs(mean_red(light, first, first + 8) - mean_red(truth, first, first + 8));
    sum += mean_red(truth, first, first + 8);
  }
  EXPECT_LT(error / sum, 0.1);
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

/// 4 m square and 2.5 m high, with walls of 15 cm that stand on the ground outside. A doorway at +Z has a door.
struct Room {
  Stage stage = Stage::matte_floor(0.5f);
  ObjectId door = stage.place(Box{{1.2f, 2.5f, 0.15f}}, matte(0.5f), {{0, 1.25, 2.075}});

  Room() {
    stage.place(Box{{4.3f, 0.15f, 4.3f}}, matte(0.5f), {{0, 2.575, 0}});
    stage.place(Box{{4.3f, 2.5f, 0.15f}}, matte(0.5f), {{0, 1.25, -2.075}});
    for (const double side : {-1, 1}) {
      stage.place(Box{{0.15f, 2.5f, 4.3f}}, matte(0.5f), {{2.075 * side, 1.25, 0}});
      stage.place(Box{{1.6f, 2.5f, 0.15f}}, matte(0.5f), {{1.35 * side, 1.25, 2.075}});
    }
    stage.shot = {{48, 36}, Camera::looking_at({0, 1.3, 1.5}, {0.3, 1.1, -2}, Perspective{1.3f}), {"light"}};
  }
};

TEST(Indirect, TheSunDoesNotLeakIntoASealedRoom) {
  Room room;
  room.stage.add(PointLight{.position = {0, 2, 0}, .intensity = 10});
  const float by_lamp = mean_color(room.stage.render(bouncing).image("light")).r;
  room.stage.add(DirectionalLight{.direction = {0.5f, -0.6f, 0.4f}, .intensity = 1e4f, .angular_diameter = 0.0093f});
  EXPECT_NEAR(mean_color(room.stage.render(bouncing).image("light")).r / by_lamp, 1, 0.1);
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
  Renderer renderer;
  const auto next = [&] { return mean_color(renderer.render_frame(stage, stage.shot).image("light")).r; };
  const float open = mean_color(renderer.render_still(stage, stage.shot).image("light")).r;
  EXPECT_NEAR(open / expected, 1, 0.15);
  const float settled = next();
  EXPECT_NEAR(next() / settled, 1, 0.01);

  stage.set_transform(room.door, shut);
  for (int frame = 1; frame < 15; ++frame) next();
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
  Renderer renderer;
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
  Renderer renderer;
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
