// The sun, the moon and the exposure under `environment.sky`.
#include <cmath>

#include "support/stage.hpp"

namespace rushlight {
namespace {

DirectionalLight in_the_east(float degrees, float lux) {
  return {.direction = {-std::cos(radians(degrees)), -std::sin(radians(degrees)), 0},
          .intensity = lux,
          .angular_diameter = radians(0.53f)};
}

TEST_P(EveryRenderer, TheAirReddensALowSunAndTheHorizonHidesIt) {
  Stage stage;
  stage.settings().set("environment.sky", "on");
  stage.settings().set("environment.color", "0,0,0");
  stage.place(Quad{{4, 4}}, matte(1), {.rotation = Rotation::about({0, 0, 1}, -pi / 2)});
  stage.eye_offset = {1, 0, 0.2f};
  const LightId sun = stage.add(in_the_east(5, 100000));
  // Janiczek and DeYoung 1987 have an extinction of 0.21 for each air mass, of which there are 10.3 at 5°.
  EXPECT_NEAR(stage.luminance_at({}, GetParam()) * pi / (100000 * std::exp(-0.21 * 9.3)), 1.2, 0.25);
  const Color low = stage.color_at({}, GetParam());
  EXPECT_GT(low.r, 3 * low.b);
  stage.set(sun, in_the_east(-1, 100000));
  EXPECT_EQ(stage.luminance_at({}, GetParam()), 0);

  stage.settings().set("environment.sky", "off");
  EXPECT_NEAR(stage.luminance_at({}, GetParam()) * pi, 100000, 1000);
}

TEST_P(EveryRenderer, TheSunsDiscShowsInTheSky) {
  Stage stage;
  stage.settings().set("environment.sky", "on");
  stage.add(in_the_east(90, 1));
  stage.eye_offset = {0.002f, -1, 0};
  EXPECT_NEAR(stage.luminance_at({}, GetParam()), 200, 2);
  stage.eye_offset = {0.007f, -1, 0};
  EXPECT_LT(stage.luminance_at({}, GetParam()), 1);
}

TEST_P(EveryRenderer, AMoonlitNightIsExposedDarkAndGrey) {
  Stage stage;
  stage.settings().set("environment.sky", "on");
  stage.place(Quad{{40, 40}}, {.base_color = {0.6f, 0.3f, 0.1f}, .roughness = 1, .specular = 0});
  stage.shot.camera = Camera::looking_at({0, 1, 1}, {});
  const LightId light = stage.add(in_the_east(60, 100000));
  const auto shown = [&] {
    const Frame frame = stage.render(GetParam(), {"picture"});
    const auto pixel = frame.image("picture").values<std::uint8_t>().subspan(4 * (12 * 32 + 16));
    return Color{float(pixel[0]), float(pixel[1]), float(pixel[2])};
  };
  const Color day = shown();
  stage.set(light, in_the_east(60, 0.27f));
  const Color night = shown();
  EXPECT_NEAR(night.g / day.g, 0.4, 0.15);
  EXPECT_GT(night.b / night.r, 1.5f * day.b / day.r);
}

}  // namespace
}  // namespace rushlight
