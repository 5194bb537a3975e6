// Skies, emitters, awkward surfaces and labels.
#include <algorithm>
#include <cmath>

#include "support/stage.hpp"

namespace rushlight {
namespace {

const Rotation facing_z = Rotation::about({1, 0, 0}, pi / 2);

Material emitter(Color luminance) {
  return {.base_color = {0, 0, 0}, .emission = luminance, .specular = 0};
}

/// Two texels side by side.
Texture pair_of_texels(std::array<std::uint8_t, 8> bytes) {
  Texture texture{.image = Image({2, 1}, 4, PixelType::uint8), .filter = Filter::nearest};
  std::ranges::copy(bytes, texture.image.values<std::uint8_t>().begin());
  return texture;
}

template <class T>
T value_at(const Image& image, int x, int y, int channel = 0) {
  return image.values<T>()[(y * image.width() + x) * image.channels() + channel];
}

TEST_P(EveryRenderer, UniformSkyLightsAMatteFloorByItsAlbedo) {
  Stage stage = Stage::matte_floor(0.5f);
  stage.settings().set("environment.color", "2,4,6");
  EXPECT_TRUE(is_near(stage.color_at({}, GetParam()), {1, 2, 3}, 0.01f));
  stage.eye_offset = {0, -1, 1};
  EXPECT_TRUE(is_near(stage.color_at({0, 5, 0}, GetParam()), {2, 4, 6}, 0.01f));
}

TEST_P(EveryRenderer, ClearSkyFollowsTheSun) {
  Stage stage;
  stage.settings().set("environment.sky", "on");
  const LightId sun = stage.add(DirectionalLight{.direction = {-1, -0.3f, 0}, .intensity = 1000});
  stage.eye_offset = {-1, -0.4f, 0};
  const float beside_the_sun = stage.luminance_at({}, GetParam());
  stage.set(sun, DirectionalLight{.direction = {1, -0.3f, 0}, .intensity = 1000});
  EXPECT_LT(stage.luminance_at({}, GetParam()), beside_the_sun / 2);
  stage.set(sun, DirectionalLight{.direction = {0, -0.3f, 1}, .intensity = 3000});
  stage.eye_offset = {0, -0.4f, 1};
  EXPECT_NEAR(stage.luminance_at({}, GetParam()) / beside_the_sun, 3, 0.03);
}

TEST_P(EveryRenderer, EmitterShowsItsLuminanceFromTheFrontOnly) {
  Stage stage;
  stage.place(Quad{}, emitter({30, 20, 10}));
  stage.settings().set("emission.scale", 2);
  EXPECT_TRUE(is_near(stage.color_at({}, GetParam()), {60, 40, 20}, 0.01f));
  stage.eye_offset = {0, -1, 1};
  EXPECT_EQ(stage.luminance_at({}, GetParam()), 0);
}

TEST_P(EveryRenderer, DoubleSidedSurfaceIsLitOnItsBack) {
  Stage stage;
  Material sheet = matte(0.5f);
  sheet.double_sided = true;
  stage.place(Quad{}, sheet);
  stage.add(DirectionalLight{.direction = {0, 1, 0}, .intensity = 2 * pi});
  EXPECT_EQ(stage.luminance_at({}, GetParam()), 0);
  stage.eye_offset = {0, -1, 1};
  EXPECT_NEAR(stage.luminance_at({}, GetParam()), 1, 0.01f);
}

TEST_P(EveryRenderer, MirroredObjectKeepsItsFront) {
  Stage stage;
  stage.place(Box{}, matte(0.5f), {.scale = {-1, 1, 1}});
  stage.add(DirectionalLight{.intensity = 2 * pi});
  EXPECT_NEAR(stage.luminance_at({0, 0.5, 0}, GetParam()), 1, 0.01f);
}

TEST_P(EveryRenderer, UnlitSurfaceShowsItsBaseColor) {
  Stage stage;
  stage.place(Quad{}, {.base_color = {0.2f, 0.4f, 0.8f}, .unlit = true});
  stage.add(DirectionalLight{.intensity = 100});
  EXPECT_TRUE(is_near(stage.color_at({}, GetParam()), {0.2f, 0.4f, 0.8f}, 0.01f));
}

TEST_P(EveryRenderer, TextureAndVertexColorsMultiplyTheBaseColor) {
  Stage stage;
  Mesh mesh = tessellate(Quad{});
  mesh.colors.assign(4, {1, 0.5f, 1, 1});
  Material material = matte(0.5f);
  material.base_color_map.texture = stage.add(pair_of_texels({255, 255, 188, 255, 0, 0, 0, 255}));
  stage.add(Object{.mesh = stage.add(mesh), .material = stage.add(material)});
  stage.add(DirectionalLight{.intensity = 2 * pi});
  EXPECT_TRUE(is_near(stage.color_at({-0.25, 0, 0}, GetParam()), {1, 0.5f, 0.5029f}, 0.01f));
  EXPECT_EQ(stage.luminance_at({0.25, 0, 0}, GetParam()), 0);
}

TEST_P(EveryRenderer, AlphaMaskCutsHoles) {
  Stage stage;
  Material leaf{.base_color = {1, 1, 1}, .alpha_mode = AlphaMode::mask, .unlit = true};
  leaf.base_color_map.texture = stage.add(pair_of_texels({255, 255, 255, 140, 255, 255, 255, 115}));
  stage.place(Quad{}, leaf);
  stage.settings().set("environment.color", "5,5,5");
  EXPECT_NEAR(stage.luminance_at({-0.25, 0, 0}, GetParam()), 1, 0.01f);
  EXPECT_NEAR(stage.luminance_at({0.25, 0, 0}, GetParam()), 5, 0.05f);
}

/// Three tiles by two, each of two texels, in opaque green. A quad repeats the last tile `repeats` times along X.
Stage atlas_quad(std::array<std::uint8_t, 8> last_tile, float repeats, Material material) {
  Texture atlas{.image = Image({6, 2}, 4, PixelType::uint8), .tiles = {3, 2}};
  const std::span<std::uint8_t> bytes = atlas.image.values<std::uint8_t>();
  for (std::size_t at = 0; at < bytes.size(); ++at) bytes[at] = at % 2 == 1 ? 255 : 0;
  std::ranges::copy(last_tile, bytes.last(8).begin());
  Mesh mesh = tessellate(Quad{});
  for (Vec2& uv : mesh.uvs[0]) uv = {(2 + uv.x * repeats) / 3, (1 + uv.y) / 2};
  Stage stage;
  material.base_color_map.texture = stage.add(atlas);
  stage.add(Object{.mesh = stage.add(mesh), .material = stage.add(material)});
  return stage;
}

TEST_P(EveryRenderer, ASheetOfGlassPassesLessAtAGrazingAngle) {
  Stage stage;
  stage.place(Quad{{20, 20}}, {.base_color = {1, 1, 1}, .roughness = 0, .transmission = 1});
  stage.place(Quad{{200, 200}}, {.base_color = {1, 1, 1}, .unlit = true}, {{0, -1, 0}});
  stage.shot.samples = 256;
  for (const float cosine : {1.0f, 0.2f}) {
    stage.eye_offset = {0, cosine, std::sqrt(1 - cosine * cosine)};
    EXPECT_NEAR(stage.luminance_at({}, GetParam()), 0.96 * (1 - std::pow(1 - cosine, 5)), 0.02) << cosine;
  }
}

TEST_P(EveryRenderer, AQuadRepeatsItsTileOfAnAtlasAndTakesNothingFromTheOthers) {
  constexpr std::array<std::uint8_t, 8> red_and_blue{255, 0, 0, 255, 0, 0, 255, 255};
  const Material unlit{.base_color = {1, 1, 1}, .unlit = true};
  Stage near = atlas_quad(red_and_blue, 4, unlit);
  // From the middle of the red texel, it is three eighths of a texel to the blue one of the repeat before.
  EXPECT_TRUE(is_near(near.color_at({1.0 / 64, 0, 0.45}, GetParam()), {0.625f, 0, 0.375f}, 0.02f));
  EXPECT_TRUE(is_near(near.color_at({0.5 - 1.0 / 32, 0, -0.45}, GetParam()), {0.25f, 0, 0.75f}, 0.02f));

  Stage far = atlas_quad(red_and_blue, 1001, unlit);
  far.shot.camera = Camera::looking_at({0, 1, 0}, {}, Orthographic{0.7f}, {0, 0, -1});
  EXPECT_TRUE(is_near(mean_color(far.render(GetParam()).image("light")), {0.5f, 0, 0.5f}, 0.03f));
}

TEST_P(EveryRenderer, AMaskRepeatsItsTileOfAnAtlas) {
  Stage stage = atlas_quad({255, 0, 0, 255, 255, 0, 0, 0}, 4,
                           {.base_color = {1, 1, 1}, .alpha_mode = AlphaMode::mask, .unlit = true});
  stage.settings().set("environment.color", "5,5,5");
  EXPECT_TRUE(is_near(stage.color_at({1.0 / 16, 0, 0}, GetParam()), {1, 0, 0}, 0.01f));
  EXPECT_TRUE(is_near(stage.color_at({3.0 / 16, 0, 0}, GetParam()), {5, 5, 5}, 0.01f));
}

TEST_P(EveryRenderer, HighlightFollowsGgx) {
  // Head on, a metal's BRDF is F0 / (4 pi alpha²), with alpha the square of roughness. One facet returns 91.6% of the
  // light at this roughness, and the rest comes back with a second tint.
  Stage stage;
  stage.place(Quad{}, {.base_color = {0.9f, 0.6f, 0.3f}, .metallic = 1, .roughness = 0.5f});
  stage.add(DirectionalLight{.intensity = 4 * pi / 16});
  stage.eye_offset = {0, 1, 0};
  const auto reflected = [](float f0) { return f0 * (1 + f0 * (1 / 0.916f - 1)); };
  EXPECT_TRUE(is_near(stage.color_at({}, GetParam()), {reflected(0.9f), reflected(0.6f), reflected(0.3f)}, 0.01f));
}

TEST_P(EveryRenderer, ZeroNormalsAreFlat) {
  Stage stage;
  Mesh mesh = tessellate(Quad{});
  mesh.normals.assign(4, {});
  stage.add(Object{.mesh = stage.add(mesh), .material = stage.add(matte(0.5f))});
  stage.add(DirectionalLight{.intensity = 2 * pi});
  EXPECT_NEAR(stage.luminance_at({}, GetParam()), 1, 0.01f);
}

TEST_P(EveryRenderer, ZeroRoughnessGivesNoNan) {
  Stage stage;
  stage.place(Quad{{4, 4}}, {.metallic = 1, .roughness = 0});
  stage.place(Sphere{}, {.roughness = 0}, {{1, 0.5, 0}});
  stage.add(PointLight{.position = {0, 3, 0}, .intensity = 1e6f});
  stage.add(PointLight{.position = {-1, 0, 0}});
  stage.add(DirectionalLight{.intensity = 1e5f});
  stage.shot.size = {33, 25};
  stage.shot.camera = Camera::looking_at({0, 3, 0}, {0, 0, 0});
  const Frame frame = stage.render(GetParam());
  const std::span<const float> light = frame.image("light").values<float>();
  EXPECT_TRUE(std::ranges::all_of(light, [](float value) { return std::isfinite(value) && value >= 0; }));
  EXPECT_GT(mean_color(frame.image("light")).g, 1);
}

/// Looking along -Z from 3 m, at a card that covers all but the edge of columns 0 to 15, and nothing to their right.
Stage card_on_the_left() {
  Stage stage;
  stage.shot.camera = Camera{.position = {0, 0, 3}};
  stage.add(Object{.mesh = stage.add(Quad{{8, 8}}),
                   .material = stage.add(Material{.base_color = {0.2f, 0.4f, 0.8f}}),
                   .transform = {{-4.03, 0, 0}, facing_z},
                   .id = 4000000007});
  stage.settings().set("environment.color", "1,1,1");
  return stage;
}

TEST_P(EveryRenderer, LabelsComeFromThePixelCentreUnblended) {
  const Frame frame = card_on_the_left().render(GetParam(), {"depth", "normal", "id", "albedo"});
  for (const int x : {0, 15}) {
    EXPECT_NEAR(value_at<float>(frame.image("depth"), x, 2), 3, 1e-4f);
    EXPECT_EQ(value_at<std::uint32_t>(frame.image("id"), x, 2), 4000000007u);
    for (int axis = 0; axis < 3; ++axis)
      EXPECT_NEAR(value_at<float>(frame.image("normal"), x, 2, axis), axis == 2, 2e-3f);
    EXPECT_TRUE(is_near(color_at(frame.image("albedo"), x, 2), {0.2f, 0.4f, 0.8f}, 0.01f));
  }
  EXPECT_EQ(value_at<float>(frame.image("depth"), 16, 2), 0);
  EXPECT_EQ(value_at<std::uint32_t>(frame.image("id"), 16, 2), 0u);
  EXPECT_TRUE(color_at(frame.image("normal"), 16, 2) == Color{});
}

TEST_P(EveryRenderer, TransparentBackgroundLeavesTheLightingAlone) {
  Stage stage = card_on_the_left();
  const Color lit = color_at(stage.render(GetParam()).image("light"), 4, 4);
  stage.settings().set("background", "transparent");
  const Frame frame = stage.render(GetParam(), {"light", "picture"});
  EXPECT_GT(lit.b, 0.7f);
  EXPECT_TRUE(is_near(color_at(frame.image("light"), 4, 4), lit, 0.001f));
  EXPECT_EQ(value_at<float>(frame.image("light"), 4, 4, 3), 1);
  EXPECT_EQ(value_at<std::uint8_t>(frame.image("picture"), 4, 4, 3), 255);
  for (int channel = 0; channel < 4; ++channel) EXPECT_EQ(value_at<float>(frame.image("light"), 24, 4, channel), 0);
  EXPECT_EQ(value_at<std::uint8_t>(frame.image("picture"), 24, 4, 3), 0);
}

TEST_P(EveryRenderer, BackgroundColorReplacesTheSkyForTheCameraOnly) {
  Stage stage = Stage::matte_floor(0.5f);
  stage.settings().set("environment.color", "2,2,2");
  stage.settings().set("background", "7,8,9");
  EXPECT_NEAR(stage.luminance_at({}, GetParam()), 1, 0.01f);
  stage.eye_offset = {0, -1, 1};
  EXPECT_TRUE(is_near(stage.color_at({0, 5, 0}, GetParam()), {7, 8, 9}, 0.01f));
}

}  // namespace
}  // namespace rushlight
