// An exact backdrop, the ground's shadow, and a turned environment.
#include "light/product_shot.hpp"

#include <cmath>

namespace rushlight {
namespace {

using Rgba = std::array<int, 4>;

Rgba rgba_at(const Image& picture, int x, int y) {
  const std::uint8_t* pixel = &picture.values<std::uint8_t>()[std::size_t{4} * (y * picture.width() + x)];
  return {pixel[0], pixel[1], pixel[2], pixel[3]};
}

/// IEC 61966-2-1.
double decoded(int byte) {
  return byte <= 10 ? byte / 255.0 / 12.92 : std::pow((byte / 255.0 + 0.055) / 1.055, 2.4);
}

constexpr int shot_side = 48, shot_middle = shot_side / 2;
constexpr double metres_per_pixel = 8.0 / shot_side;

/// Eight metres square, from straight above, under an even sky. +X is to the right.
Stage from_above() {
  Stage stage;
  stage.settings().set("environment.color", "1,1,1");
  stage.settings().set("background.picture", "#ffffff");
  stage.shot = {.size = {shot_side, shot_side},
                .camera = Camera::looking_at({0, 20, 0}, {}, Orthographic{.height = 8}, {0, 0, -1}),
                .samples = 16};
  return stage;
}

TEST_P(ProductShot, APictureBackdropIsExactBesideAGlareAndItsEdgesMixByCoverage) {
  Stage stage = from_above();
  Material lamp = matte(0);
  lamp.emission = {1e4f, 1e4f, 1e4f};
  // Its sides run through the middles of pixels.
  stage.place(Quad{{2 + metres_per_pixel, 2 + metres_per_pixel}}, lamp);
  stage.settings().set("background.picture", "#1f80E1");
  stage.settings().set("exposure", "-3");
  RendererChoice finishing = GetParam();
  finishing.settings.insert(finishing.settings.end(), {{"bloom", "on"}, {"antialiasing", "taa"}});
  const Image picture = stage.render(finishing, {"picture"}).image();
  for (int x = 0; x < shot_middle - 7; ++x)
    EXPECT_EQ(rgba_at(picture, x, shot_middle), (Rgba{0x1f, 0x80, 0xe1, 255})) << x;
  EXPECT_EQ(rgba_at(picture, shot_middle, shot_middle), (Rgba{255, 255, 255, 255}));
  EXPECT_NEAR(decoded(rgba_at(picture, shot_middle - 7, shot_middle)[0]), (1 + decoded(0x1f)) / 2, 0.07);
}

TEST_P(ProductShot, GlassAndBlendsPassAPictureBackdropAndNotTheSky) {
  Stage stage = from_above();
  stage.place(Quad{{2, 2}}, {.base_color = {0.8f, 0.4f, 0.1f}, .roughness = 0, .specular = 0, .transmission = 1},
              {{-2.5, 0, 0}});
  stage.place(Quad{{2, 2}}, {.base_color = {0.5f, 0.5f, 0.5f}, .roughness = 0.3f, .specular = 0, .transmission = 1});
  Material veil = matte(0);
  veil.alpha_mode = AlphaMode::blend;
  veil.alpha = 0.25f;
  stage.place(Quad{{2, 2}}, veil, {{2.5, 0, 0}});
  stage.settings().set("exposure", "0");
  const Image picture = stage.render(GetParam(), {"picture"}).image();
  const Rgba tinted = rgba_at(picture, 9, shot_middle);
  EXPECT_NEAR(decoded(tinted[0]), 0.8, 0.02);
  EXPECT_NEAR(decoded(tinted[1]), 0.4, 0.02);
  EXPECT_NEAR(decoded(tinted[2]), 0.1, 0.02);
  EXPECT_NEAR(decoded(rgba_at(picture, shot_middle, shot_middle)[0]), 0.5, 0.03);
  EXPECT_NEAR(decoded(rgba_at(picture, 39, shot_middle)[0]), 0.75, 0.07);
}

TEST_P(ProductShot, TheGroundLosesTheLightThatABallOnItHides) {
  Stage stage = from_above();
  stage.place(Sphere{1}, matte(0.5f), {{0, 3, 0}});
  const double exposure = stage.render(GetParam(), {"picture"}).stats().exposure;
  stage.settings().set("ground", "shadow");
  const Frame white = stage.render(GetParam(), {"picture", "light", "depth"});
  stage.settings().set("background.picture", "none");
  stage.settings().set("background", "transparent");
  const Image clear = stage.render(GetParam(), {"picture"}).image();
  stage.settings().set("background", "2,2,2");
  const Image lit = stage.render(GetParam()).image("light");

  EXPECT_EQ(white.stats().exposure, exposure);
  for (int x = shot_middle + 8; x < shot_middle + 14; ++x) {
    // The form factor of a ball: the cosine to its centre, times the squared sine of its half angle.
    const double hidden = std::pow(std::hypot((x + 0.5 - shot_middle) * metres_per_pixel, metres_per_pixel / 2, 1), -3);
    const int shown = rgba_at(white.image(), x, shot_middle)[1];
    const std::size_t place = shot_middle * shot_side + x;
    EXPECT_NEAR(decoded(shown), 1 - hidden, 0.025) << x;
    EXPECT_NEAR(white.image("light").values<float>()[4 * place + 3], hidden, 0.02) << x;
    EXPECT_NEAR(color_at(lit, x, shot_middle).g, 2 * (1 - hidden), 0.04) << x;
    EXPECT_EQ(rgba_at(clear, x, shot_middle)[1], 0);
    EXPECT_NEAR(255 - rgba_at(clear, x, shot_middle)[3], shown, 2) << x;
    EXPECT_EQ(white.image("depth").values<float>()[place], 0);
  }
  for (int along = 0; along < shot_side; ++along) {
    EXPECT_EQ(rgba_at(white.image(), along, 0), (Rgba{255, 255, 255, 255}));
    EXPECT_EQ(rgba_at(clear, shot_side - 1, along)[3], 0);
  }
}

TEST_P(ProductShot, ASunsShadowOnTheGroundTakesItsShareOfTheLight) {
  Stage stage = from_above();
  stage.place(Quad{{1.5f, 1.5f}}, matte(0.5f), {{-30, 30, 0}});
  // It gives the floor 3 pi lux, beside the sky's pi. The tile is too far to hide any of that.
  stage.add(DirectionalLight{.direction = {1, -1, 0}, .intensity = static_cast<float>(3 * pi * std::sqrt(2))});
  stage.settings().set("ground", "shadow");
  stage.settings().set("ground.height", 0.0);
  const Image picture = stage.render(GetParam(), {"picture"}).image();
  EXPECT_NEAR(decoded(rgba_at(picture, shot_middle, shot_middle)[0]), 0.25, 0.02);
  EXPECT_GE(rgba_at(picture, shot_middle + 12, shot_middle)[0], 254);
}

TEST_P(ProductShot, TheStudioTurnsAboutTheUpAxis) {
  const auto seen_from = [&](Vec3 normal, const char* rotation, const char* up) {
    Stage stage;
    stage.place(Sphere{1}, matte(1));
    stage.settings().set("environment.studio", "on");
    stage.settings().set("environment.rotation", rotation);
    stage.settings().set("up", up);
    stage.eye_offset = normal;
    return stage.luminance_at({normal.x, normal.y, normal.z}, GetParam());
  };
  // The key light is at the front left, and the back right is far darker.
  const float front_left = seen_from({-0.6f, 0, 0.8f}, "0", "y");
  EXPECT_LT(seen_from({-0.6f, 0, 0.8f}, "180", "y"), 0.8f * front_left);
  EXPECT_NEAR(seen_from({0.8f, 0, 0.6f}, "90", "y"), front_left, 0.06f * front_left);
  EXPECT_NEAR(seen_from({0.8f, -0.6f, 0}, "90", "z"), front_left, 0.06f * front_left);
}

}  // namespace
}  // namespace rushlight
