#include <algorithm>

#include "core/math.hpp"
#include "core/random.hpp"
#include "light/game_effects.hpp"

namespace rushlight {
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(GameEffects);

namespace {

Material paint(Color color) {
  return {.base_color = color, .roughness = 1, .specular = 0};
}

/// Red, green, blue and white, from left to right.
MaterialId add_stripes(Scene& scene) {
  Image image({4, 1}, 4, PixelType::uint8);
  for (int i = 0; i < 16; ++i) image.values<std::uint8_t>()[i] = i % 4 == i / 4 || i % 4 == 3 || i >= 12 ? 255 : 0;
  Material material = paint({1, 1, 1});
  material.base_color_map.texture = scene.add(Texture{.image = image, .filter = Filter::nearest});
  return scene.add(material);
}

/// In sunlight of pi lux. A textured decal far away lets all of these tests share their shaders.
Stage floor_for_decals(float albedo) {
  Stage stage = Stage::matte_floor(albedo);
  stage.add(DirectionalLight{.intensity = pi, .cast_shadows = false});
  stage.add(Decal{.material = add_stripes(stage), .position = {19, 0, 19}});
  stage.shot.samples = 4;
  return stage;
}

TEST_P(GameEffects, ADecalKeepsItsLengthsRoundOuterAndInnerCorners) {
  for (const float rise : {-1.0f, 1.0f}) {
    SCOPED_TRACE(rise);
    // The ground ends at x = 0, where a wall goes down or up. Both face the light and the eye alike.
    Stage stage;
    stage.shot = {.samples = 4, .bounces = 0};
    stage.eye_offset = {-rise, 1, 0};
    stage.add(DirectionalLight{.direction = {rise, -1, 0}, .intensity = pi * std::sqrt(2.0f), .cast_shadows = false});
    stage.place(Box{{2, 2, 2}}, matte(0.5f), {{-1, -1, 0}});
    if (rise > 0) stage.place(Box{{2, 2, 2}}, matte(0.5f), {{1, 1, 0}});
    stage.add(Decal{.material = add_stripes(stage), .position = {-0.1, 0, 0}, .up = {0, 0, -1}});
    const auto color_along = [&](double metres) {
      return stage.color_at(metres < 0 ? Point{metres, 0, 0.3} : Point{0, rise * metres, 0.3}, GetParam());
    };
    const std::pair<double, Color> expected[]{{-0.62, {0.5f, 0.5f, 0.5f}}, {-0.58, {1, 0, 0}},
                                              {0.13, {0, 0, 1}},           {0.17, {1, 1, 1}},
                                              {0.38, {1, 1, 1}},           {0.42, {0.5f, 0.5f, 0.5f}}};
    for (const auto& [metres, color] : expected) EXPECT_TRUE(is_near(color_along(metres), color, 0.01f)) << metres;
  }
}

TEST_P(GameEffects, ADecalShowsTheTileOfAnAtlasThatItsMapIsMovedTo) {
  Stage stage = floor_for_decals(0.5f);
  Material blue = stage.get(add_stripes(stage));
  Texture atlas = stage.get(blue.base_color_map.texture);
  atlas.tiles = {4, 1};
  blue.base_color_map = {.texture = stage.add(atlas), .offset = {0.5f, 0}, .scale = {0.25f, 1}};
  stage.add(Decal{.material = stage.add(blue)});
  for (const double x : {-0.4, 0.4}) EXPECT_TRUE(is_near(stage.color_at({x, 0, 0}, GetParam()), {0, 0, 1}, 0.01f)) << x;
}

TEST_P(GameEffects, OfHundredsOfDecalsTheOneThatWasAddedOrSetLastLiesOnTop) {
  Stage stage = floor_for_decals(0);
  stage.shot.camera = Camera::looking_at({0, 5, 0}, {}, Orthographic{24}, {0, 0, -1});
  // A pixel is a metre, and their edges lie between pixels.
  Random random(5);
  std::vector<DecalId> from_below;
  for (int index = 0; index < 300; ++index) {
    const Vec2 size{1.0f + random.below(4), 1.0f + random.below(4)};
    const Point center{random.below(32) - 16.0 + size.x / 2, 0, random.below(24) - 12.0 + size.y / 2};
    const MaterialId material = stage.add(paint({random.between(0.1f, 1), 0, 0}));
    from_below.push_back(stage.add(Decal{.material = material, .position = center, .size = size}));
  }
  for (int edit = 0; edit < 2; ++edit) {
    const Frame frame = stage.render(GetParam());
    for (int pixel = 0; pixel < 32 * 24; ++pixel) {
      const dvec2 point = dvec2(ivec2(pixel % 32, pixel / 32)) - dvec2(15.5, 11.5);
      float expected = 0;
      for (const DecalId id : from_below) {
        const Decal& decal = stage.get(id);
        if (std::abs(point.x - decal.position.x) < decal.size.x / 2 &&
            std::abs(point.y - decal.position.z) < decal.size.y / 2)
          expected = stage.get(decal.material).base_color.r;
      }
      ASSERT_NEAR(color_at(frame.image("light"), pixel % 32, pixel / 32).r, expected, 0.01) << pixel << ", " << edit;
    }
    for (int index = 0; index < 50; ++index) stage.set(from_below[index], Decal(stage.get(from_below[index])));
    std::rotate(from_below.begin(), from_below.begin() + 50, from_below.end());
    for (int index = 0; index < 50; ++index) stage.remove(from_below[index]);
    from_below.erase(from_below.begin(), from_below.begin() + 50);
  }
}

TEST_P(GameEffects, ADecalBlendsByItsAlphaFollowsItsParentAndKeepsToItsLayers) {
  Stage stage = floor_for_decals(0.4f);
  Material red = paint({1, 0, 0});
  red.alpha = 0.25f;
  const ObjectId door = stage.add(Object{});
  Decal decal{.material = stage.add(red), .parent = door};
  const DecalId id = stage.add(decal);
  stage.set(door, Object{.transform = {{3, 0, 0}}});
  EXPECT_TRUE(is_near(stage.color_at({0, 0, 0}, GetParam()), {0.4f, 0.4f, 0.4f}, 0.01f));
  EXPECT_TRUE(is_near(stage.color_at({3, 0, 0}, GetParam()), {0.55f, 0.3f, 0.3f}, 0.01f));
  decal.layer_mask = 2;
  stage.set(id, decal);
  EXPECT_TRUE(is_near(stage.color_at({3, 0, 0}, GetParam()), {0.4f, 0.4f, 0.4f}, 0.01f));
}

}  // namespace
}  // namespace rushlight
