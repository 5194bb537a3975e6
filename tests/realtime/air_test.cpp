// Fog, dust and cookies.
#include "realtime/rig.hpp"
#include "rushlight/demos.hpp"
#include "rushlight/volumes.hpp"

namespace rushlight {
namespace {

/// Single scattering along -Z from the origin, from a lamp of 100 cd at (0, 1, -4), by the midpoint rule.
double scattered_from_lamp(double g, const std::function<double(dvec3)>& density) {
  const auto optical_depth = [&](dvec3 from, dvec3 to) {
    double sum = 0;
    for (int step = 0; step < 400; ++step) sum += density(glm::mix(from, to, (step + 0.5) / 400));
    return sum * glm::distance(from, to) / 400;
  };
  const dvec3 lamp(0, 1, -4);
  double sum = 0;
  for (int step = 0; step < 2000; ++step) {
    const dvec3 point(0, 0, -(step + 0.5) / 100);
    const double cosine = glm::normalize(point - lamp).z;
    const double phase = (1 - g * g) / (4 * pi * std::pow(1 + g * g - 2 * g * cosine, 1.5));
    sum += density(point) * phase * std::exp(-optical_depth(lamp, point) - optical_depth(point, dvec3(0))) /
           glm::dot(point - lamp, point - lamp);
  }
  return sum;
}

Stage lamp_in_air() {
  Stage stage;
  stage.add(PointLight{.position = {0, 1, -4}});
  stage.settings().set("fog.distance", "20");
  stage.eye_offset = {0, 0, 1};
  return stage;
}

TEST(Fog, ScattersALampAsTheIntegralSays) {
  for (const double g : {0.0, 0.6}) {
    Stage stage = lamp_in_air();
    stage.settings().set("fog.density", "0.1");
    stage.settings().set("fog.anisotropy", std::to_string(g));
    EXPECT_NEAR(stage.luminance_at({0, 0, -1}, compute) / scattered_from_lamp(g, [](dvec3) { return 0.1; }), 1, 0.05);
  }
}

TEST(Fog, ThinsWithHeightAndFillsVolumes) {
  Stage stage = lamp_in_air();
  for (const auto& [key, value] : {std::pair{"fog.density", "0.3"}, {"fog.height", "-1"}, {"fog.falloff", "0.8"}})
    stage.settings().set(key, value);
  stage.add(Fog{.volume = {Sphere{1.5f}, {{0, 0, -3}}}, .density = 0.5f});
  const double expected = scattered_from_lamp(0, [](dvec3 p) {
    return 0.3 * std::exp(-0.8 * (p.y + 1)) + (glm::distance(p, dvec3(0, 0, -3)) < 1.5 ? 0.5 : 0);
  });
  EXPECT_NEAR(stage.luminance_at({0, 0, -1}, compute) / expected, 1, 0.05);
}

TEST(Fog, DimsALampOnItsWayInButNotTheSun) {
  Stage stage = Stage::matte_floor(0.5f);
  stage.add(PointLight{.position = {0, 3, 0}, .intensity = 18 * pi, .color = {1, 0, 0}});
  stage.add(DirectionalLight{.intensity = 2 * pi, .color = {0, 1, 0}});
  stage.settings().set("fog.density", "0.2");
  stage.settings().set("fog.albedo", "0,0,0");
  const float to_eye = std::exp(-0.2f * std::sqrt(2.0f));
  EXPECT_TRUE(is_near(stage.color_at({}, compute), {to_eye * std::exp(-0.6f), to_eye, 0}, 0.01f));
  stage.place(Quad{}, {.base_color = {0, 0, 1}, .alpha_mode = AlphaMode::blend, .unlit = true}, {{0, 0.5, 0.5}});
  EXPECT_TRUE(is_near(stage.color_at({}, compute), {0, 0, std::sqrt(to_eye)}, 0.01f));
}

/// A narrow beam that shines down, just in front of a camera that looks along -Z, on to a board over x > 0.
Stage beam_in_air() {
  Stage stage;
  stage.add(SpotLight{
      .position = {0, 8, -2}, .direction = {0, -1, 0}, .intensity = 1e4f, .inner_angle = 0.1f, .outer_angle = 0.1f});
  stage.place(Quad{{4, 4}}, matte(0), {{2, 4, -2}});
  stage.settings().set("exposure", "-6");
  stage.shot = {{64, 32}, Camera::looking_at({}, {0, 0, -1}, Orthographic{2})};
  return stage;
}

// At 16 pixels a metre, the lit half of the beam spans x from 17.5 to 32.
void expect_light_only_in_the_beam(const Image& light) {
  EXPECT_GT(mean_red(light, {22, 0}, {29, 32}), 1e-4);
  EXPECT_EQ(mean_red(light, {0, 0}, {13, 32}), 0);
  EXPECT_EQ(mean_red(light, {36, 0}, {64, 32}), 0);
}

TEST(Fog, ABeamHasACrispEdgeAndAShadow) {
  Stage stage = beam_in_air();
  stage.settings().set("fog.density", "0.02");
  expect_light_only_in_the_beam(stage.render(with({{"shadows", "on"}})).image("light"));
}

TEST(Fog, TakesTheTintOfGlassThatALampOrTheSunShinesThrough) {
  for (const Light& light :
       {Light(PointLight{.position = {0, 8, -2}}), Light(DirectionalLight{.direction = {0, -1, 0}})}) {
    Stage stage;
    stage.add(light);
    stage.place(Quad{{40, 40}}, {.base_color = {1, 0.25f, 0}, .metallic = 0, .transmission = 1}, {{0, 4, -2}});
    stage.settings().set("fog.density", "0.02");
    stage.settings().set("fog.distance", "4");
    stage.shot = {{16, 16}, Camera::looking_at({}, {0, 0, -1}, Orthographic{2})};
    const Color clear = mean_color(stage.render(compute).image("light"));
    EXPECT_TRUE(is_near(mean_color(stage.render(with({{"shadows", "on"}})).image("light")),
                        {clear.r, 0.25f * clear.g, 0}, 0.01f));
  }
}

TEST(Dust, NoMoteIsLitOutsideTheConeOrInShadow) {
  Stage stage = beam_in_air();
  stage.settings().set("particles.count", "100000");
  expect_light_only_in_the_beam(stage.render(with({{"shadows", "on"}})).image("light"));
}

TEST(Dust, IsAsDenseAKilometreOnAndHidesBehindAWall) {
  const auto dust_at = [](double x, bool walled) {
    Stage stage;
    stage.add(DirectionalLight{.intensity = 1e5f});
    if (walled) stage.place(Quad{{9, 9}}, matte(0), {{x, 0, -0.08}, upright});
    stage.settings().set("particles.count", "400000");
    stage.settings().set("exposure", "0");
    stage.shot = {{48, 48}, Camera::looking_at({x, 0, 0}, {x, 0, -1}, Perspective{1.5f})};
    return mean_color(stage.render(compute).image("light")).r;
  };
  EXPECT_NEAR(dust_at(1003.7, false) / dust_at(0, false), 1, 0.1);
  EXPECT_EQ(dust_at(0, true), 0);
}

TEST(Flashlight, NoOldBeamRemainsAfterAQuarterTurn) {
  Stage stage = Stage::matte_floor(0.5f, {0, -1.5, 0});
  stage.place(Quad{{7, 6}}, {.base_color = {0.8f, 0, 0}, .specular = 0}, {{0, 0, -4}, upright});
  stage.place(Quad{{5, 6}}, matte(0.5f), {{-4, 0, 0}, Rotation::about({0, 0, 1}, -pi / 2)});
  add_flashlight(stage);
  stage.settings().set("quality", "low");
  stage.settings().set("particles.count", "0");
  Shot shot{{64, 32}, Camera::looking_at({}, {0, 0, -1}, Perspective{2}), {"light"}};
  Renderer renderer;
  renderer.render_still(stage, shot);
  renderer.render_frame(stage, shot);
  shot.camera = Camera::looking_at({}, {-1, 0, 0}, Perspective{2});
  const Image turned = renderer.render_frame(stage, shot).image("light");
  const Image settled = renderer.render_still(stage, shot).image("light");
  // The right of the picture shows the red wall that was lit a frame ago.
  EXPECT_NEAR(mean_red(turned, {56, 6}, {64, 16}) / mean_red(settled, {56, 6}, {64, 16}), 1, 0.2);
}

TEST(Cookies, ShapeTheLightAsInTheTracer) {
  Stage stage = Stage::matte_floor(0.5f);
  stage.add(SpotLight{.position = {0, 2, 0},
                      .direction = {0, -1, 0},
                      .inner_angle = 0.7f,
                      .cookie = chequered_mask(stage).base_color_map.texture,
                      .up = {1, 0, 0.2f}});
  int lit = 0;
  for (const Point point : {Point{0.3, 0, 0.5}, {-0.4, 0, 0.4}, {0.5, 0, -0.4}, {1.3, 0, 0.6}}) {
    const Color expected = stage.color_at(point, whitted);
    lit += expected.r > 0;
    EXPECT_TRUE(is_near(stage.color_at(point, compute), expected, 0.01f));
  }
  EXPECT_TRUE(lit > 0 && lit < 4);
}

}  // namespace
}  // namespace rushlight
