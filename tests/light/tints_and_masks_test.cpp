// An object's tint, and the masks of lights and cameras.
#include "core/math.hpp"
#include "light/game_effects.hpp"

namespace rushlight {
namespace {

constexpr std::uint32_t weapon_layer = 128, all_but_weapon = all_layers - weapon_layer;

ObjectId place_tile(Stage& stage, const Material& material, Point center, std::uint32_t layers) {
  return stage.add(
      Object{.mesh = stage.add(Quad{}), .material = stage.add(material), .transform = {center}, .layers = layers});
}

/// One light of each kind, that gives pi lux at the origin from above.
std::vector<Light> lights_of_pi_lux(std::uint32_t mask) {
  constexpr Point above{0, 4, 0};
  return {PointLight{.position = above, .intensity = 16 * pi, .layer_mask = mask},
          SpotLight{.position = above, .direction = {0, -1, 0}, .intensity = 16 * pi, .layer_mask = mask},
          DirectionalLight{.intensity = pi, .layer_mask = mask},
          SphereLight{.position = above, .radius = 0.1f, .luminance = 1600, .layer_mask = mask},
          RectangleLight{.position = above, .size = {0.1f, 0.1f}, .luminance = 1600 * pi, .layer_mask = mask}};
}

TEST_P(EveryRenderer, ATintMultipliesTheBaseColorOfOneObjectAndWhatHangsFromIt) {
  Stage stage;
  stage.add(DirectionalLight{.intensity = pi});
  Material material = matte(0.8f);
  material.emission = {0.1f, 0.1f, 0.1f};
  Object object{.mesh = stage.add(Quad{}), .material = stage.add(material), .tint = {1, 0.5f, 0.25f}};
  const ObjectId parent = stage.add(object);
  stage.add(Object{object.mesh, object.material, {{-2, 0, 0}}});
  stage.add(Object{.mesh = object.mesh,
                   .material = object.material,
                   .transform = {{2, 0, 0}},
                   .parent = parent,
                   .tint = {0.5f, 0.5f, 1}});
  EXPECT_TRUE(is_near(stage.color_at({0, 0, 0}, GetParam()), {0.9f, 0.5f, 0.3f}, 0.01f));
  EXPECT_TRUE(is_near(stage.color_at({-2, 0, 0}, GetParam()), {0.9f, 0.9f, 0.9f}, 0.01f));
  EXPECT_TRUE(is_near(stage.color_at({2, 0, 0}, GetParam()), {0.5f, 0.3f, 0.3f}, 0.01f));
  object.tint = {0, 1, 1};
  stage.set(parent, object);
  EXPECT_TRUE(is_near(stage.color_at({2, 0, 0}, GetParam()), {0.1f, 0.5f, 0.9f}, 0.01f));
}

TEST_P(EveryRenderer, ACameraLooksThroughWhatItsMaskLeavesOut) {
  Stage stage;
  const auto shining = [](Color color) { return Material{.base_color = {}, .emission = color, .specular = 0}; };
  place_tile(stage, shining({1, 0, 0}), {0, 0, 0}, 0);
  const ObjectId arm = stage.add(Object{.layers = weapon_layer});
  stage.add(Object{stage.add(Quad{}), stage.add(shining({0, 1, 0})), {{0, 0.5, 0}}, arm});
  stage.shot = {.size = {8, 8}, .samples = 4};
  stage.shot.camera = Camera::looking_at({0, 2, 0}, {}, Perspective{0.1f}, {0, 0, -1});
  for (const auto& [mask, color, depth] :
       {std::tuple(all_layers, Color{0, 1, 0}, 1.5f), {all_but_weapon, {1, 0, 0}, 2}, {2, {}, 0}}) {
    stage.shot.camera->layer_mask = mask;
    const Frame frame = stage.render(GetParam(), {"light", "depth"});
    EXPECT_TRUE(is_near(mean_color(frame.image("light")), color, 0.001f)) << mask;
    EXPECT_NEAR(color_at(frame.image("depth"), 4, 4).r, depth, 1e-4) << mask;
  }
}

TEST_P(MaskedShadows, ALightNeitherLightsNorIsBlockedByWhatItsMaskLeavesOut) {
  for (std::size_t kind = 0; kind < std::variant_size_v<Light>; ++kind) {
    SCOPED_TRACE(kind);
    Stage stage = Stage::matte_floor(0.5f);
    stage.shot.bounces = 0;
    stage.eye_offset = {0, 0.3f, 0.3f};
    place_tile(stage, matte(0.5f), {0, 1, 0}, weapon_layer);
    const LightId light = stage.add(lights_of_pi_lux(all_but_weapon)[kind]);
    EXPECT_NEAR(stage.luminance_at({0, 0, 0}, GetParam()), 0.5, 0.02);
    EXPECT_NEAR(stage.luminance_at({0, 1, 0}, GetParam()), 0, 1e-4);
    stage.set(light, lights_of_pi_lux(weapon_layer)[kind]);
    EXPECT_NEAR(stage.luminance_at({2, 0, 0}, GetParam()), 0, 1e-4);
    EXPECT_NEAR(stage.luminance_at({0, 1, 0}, GetParam()), kind == 2 ? 0.5 : 0.5 * 16 / 9, 0.03);
  }
}

TEST_P(MaskedShadows, WhatACameraDoesNotSeeStillCastsAShadow) {
  Stage stage = Stage::matte_floor(0.5f);
  stage.add(lights_of_pi_lux(all_layers)[0]);
  place_tile(stage, matte(0.5f), {0, 1, 0}, weapon_layer);
  stage.shot = {.size = {8, 8}, .samples = 4, .bounces = 0};
  stage.shot.camera = Camera::looking_at({0, 2, 0}, {}, Perspective{0.1f}, {0, 0, -1});
  stage.shot.camera->layer_mask = all_but_weapon;
  EXPECT_NEAR(mean_color(stage.render(GetParam()).image("light")).r, 0, 1e-4);
}

}  // namespace
}  // namespace rushlight
