#include "core/math.hpp"
#include "core/random.hpp"
#include "light/game_effects.hpp"

namespace rushlight {
namespace {

constexpr Point origin[1]{};

Stage seen_along_z() {
  Stage stage;
  stage.eye_offset = {0, 0, 3};
  return stage;
}

TEST_P(GameEffects, ABillboardScattersTheLightThatReachesItEvenly) {
  Stage stage = seen_along_z();
  stage.set_billboards(stage.add(Billboards{.color = {1, 0.5f, 0.25f}}), {.positions = origin});
  // Each gives 4 pi lux, from above and from the side.
  stage.add(DirectionalLight{.intensity = 4 * pi});
  stage.add(PointLight{.position = {5, 0, 0}, .intensity = 100 * pi, .color = {0, 1, 1}});
  EXPECT_TRUE(is_near(stage.color_at({}, GetParam()), {1, 1, 0.5f}, 0.04f));
  stage.place(Box{{2, 0.1f, 2}}, matte(0), {{0, 2, 0}});
  EXPECT_TRUE(is_near(stage.color_at({}, GetParam()), {0, 0.5f, 0.25f}, 0.04f));
  stage.place(Box{{0.1f, 2, 2}}, matte(0), {{3, 0, 0}});
  EXPECT_TRUE(is_near(stage.color_at({}, GetParam()), {}, 0));
}

TEST_P(GameEffects, ABillboardUnderAnEvenSkyShowsItsColor) {
  Stage stage = seen_along_z();
  stage.settings().set("environment.color", "2,2,2");
  stage.set_billboards(stage.add(Billboards{.color = {1, 0.5f, 0}, .opacity = 0.5f}), {.positions = origin});
  EXPECT_TRUE(is_near(stage.color_at({}, GetParam()), {2, 1.5f, 1}, 0.04f));
}

TEST_P(GameEffects, NearerBillboardsCoverFartherOnesAndAdditiveOnesCoverNothing) {
  Stage stage = seen_along_z();
  constexpr int count = 700;
  constexpr float opacity = 0.004f;
  std::vector<Point> positions[2];
  std::vector<Color> emissions[2];
  dvec3 expected(0);
  double clear = 1;
  Random random(2);
  for (int rank = 0; rank < count; ++rank) {
    const bool is_additive = rank % 3 == 0;
    const Color emission = is_additive ? Color{0, 0, 1} : rank < count / 2 ? Color{1, 0, 0} : Color{0, 1, 0};
    expected += dvec3(to_glm(emission)) * (clear * opacity);
    if (!is_additive) clear *= 1 - opacity;
    const auto place = random.below(static_cast<std::uint32_t>(positions[is_additive].size() + 1));
    positions[is_additive].insert(positions[is_additive].begin() + place, {0, 0, -0.01 * rank});
    emissions[is_additive].insert(emissions[is_additive].begin() + place, emission);
  }
  for (const bool additive : {false, true}) {
    stage.set_billboards(stage.add(Billboards{.additive = additive, .color = {}, .opacity = opacity}),
                         {.positions = positions[additive], .emissions = emissions[additive]});
  }
  stage.shot.samples = 8;
  const vec3 color(expected);
  EXPECT_TRUE(is_near(stage.color_at({}, GetParam()), {color.r, color.g, color.b}, 0.05f));
}

TEST_P(GameEffects, ABillboardFadesAsItNearsAWallAndAtItsRim) {
  Stage stage = seen_along_z();
  stage.place(Box{{9, 9, 2}}, matte(0), {{0, 0, -1}});
  const BillboardsId set = stage.add(Billboards{.size = 2, .color = {}, .emission = {1, 1, 1}, .softness = 0.5f});
  // Half way out, a puff has (1 - 1/4)² of its opacity.
  for (const auto& [center, alpha] :
       {std::pair(Point{0, 0, 1}, 1.0), {{0, 0, 0.125}, 0.25}, {{0, 0, -0.1}, 0.0}, {{0, 0, 2.75}, 0.5}}) {
    stage.set_billboards(set, {.positions = {&center, 1}});
    EXPECT_NEAR(stage.luminance_at({}, GetParam()), alpha, 0.02) << center.z;
  }
  stage.set_billboards(set, {.positions = std::vector<Point>{{0, 0, 1}}});
  stage.eye_offset = {0, 0, 100};
  EXPECT_NEAR(stage.luminance_at({0.5, 0, 0}, GetParam()), 0.5625, 0.02);
}

TEST_P(GameEffects, BillboardsTurnStretchAndShowTheirFrames) {
  // The first frame is red above green, and the second blue.
  Image image({2, 2}, 4, PixelType::uint8);
  const std::uint8_t texels[]{255, 0, 0, 255, 0, 0, 255, 255, 0, 255, 0, 255, 0, 0, 255, 255};
  std::ranges::copy(texels, image.values<std::uint8_t>().begin());
  Stage stage;
  const TextureId sheet = stage.add(Texture{.image = image, .filter = Filter::nearest});
  stage.set_billboards(
      stage.add(Billboards{.texture = sheet, .size = 4, .color = {}, .emission = {1, 1, 1}, .columns = 2, .layers = 2}),
      {.positions = std::vector<Point>{{-12, 0, 0}, {-4, 0, 0}, {4, 0, 0}, {4, -8, 0}},
       .rotations = std::vector<float>{0, pi / 2, 0, 0},
       .stretches = std::vector<Vec3>{{}, {}, {}, {8, 0, 5}},
       .frames = std::vector<std::uint32_t>{0, 0, 3, 0}});
  stage.shot.samples = 4;
  stage.shot.camera = Camera::looking_at({0, 0, 9}, {}, Orthographic{24});
  const Frame frame = stage.render(GetParam());
  const Color red{1, 0, 0}, green{0, 1, 0}, blue{0, 0, 1};
  // A pixel is a metre, and the origin is at 16, 12.
  const std::tuple<int, int, Color> expected[]{{4, 10, red},    {4, 13, green}, {4, 9, {}},    {10, 12, red},
                                               {13, 12, green}, {20, 12, blue}, {25, 20, red}, {14, 20, green},
                                               {26, 20, {}},    {20, 17, {}}};
  for (const auto& [x, y, color] : expected)
    EXPECT_LT(glm::distance(to_glm(color_at(frame.image("light"), x, y)), to_glm(color)), 0.01) << x << ", " << y;
  stage.set(sheet, Texture{.image = image, .filter = Filter::nearest, .tiles = {2, 1}});
  EXPECT_TRUE(is_near(color_at(stage.render(GetParam()).image("light"), 20, 12), blue, 0.01f)) << "as an atlas";
  stage.shot.camera->layer_mask = 1;
  EXPECT_TRUE(is_near(mean_color(stage.render(GetParam()).image("light")), {}, 0));
}

}  // namespace
}  // namespace rushlight
