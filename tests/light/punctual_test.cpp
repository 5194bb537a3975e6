// Point, spot and directional light on a matte floor, against the formulas of KHR_lights_punctual.
#include <algorithm>
#include <cmath>

#include "support/stage.hpp"

namespace rushlight {
namespace {

constexpr float albedo = 0.5f;

/// The luminance of a floor point under a light that shines equally all round.
double under_point(Point floor, Point light, double candela, double range = unlimited_range) {
  const double distance = std::hypot(light.x - floor.x, light.y - floor.y, light.z - floor.z);
  const double window = std::clamp(1 - std::pow(distance / range, 4), 0.0, 1.0);
  return albedo / pi * candela * window * (light.y - floor.y) / std::pow(distance, 3);
}

double under_spot(Point floor, const SpotLight& spot) {
  const Point way{floor.x - spot.position.x, floor.y - spot.position.y, floor.z - spot.position.z};
  const Vec3 axis = spot.direction;
  const double cosine = (way.x * axis.x + way.y * axis.y + way.z * axis.z) /
                        (std::hypot(way.x, way.y, way.z) * std::hypot(axis.x, axis.y, axis.z));
  const double ramp = (cosine - std::cos(spot.outer_angle)) / (std::cos(spot.inner_angle) - std::cos(spot.outer_angle));
  return under_point(floor, spot.position, spot.intensity, spot.range) * std::pow(std::clamp(ramp, 0.0, 1.0), 2);
}

Stage floor_from_above(Point center = {}) {
  Stage stage = Stage::matte_floor(albedo, center);
  stage.shot.camera = Camera::looking_at({center.x + 0.5, center.y + 5, center.z + 2}, center);
  return stage;
}

TEST_P(EveryRenderer, PointLightFallsOffWithTheSquareOfDistance) {
  Stage stage = floor_from_above();
  stage.add(PointLight{.position = {0, 2, 0}, .intensity = 100});
  EXPECT_NEAR(stage.luminance_at({0, 0, 0}, GetParam()), 0.5f * 100 / (pi * 4), 0.01f);
  EXPECT_TRUE(stage.floor_matches(GetParam(), [](Point p) { return under_point(p, {0, 2, 0}, 100); }));
}

TEST_P(EveryRenderer, PointLightWithNoRangeReachesAnyDistance) {
  Stage stage = floor_from_above();
  stage.add(PointLight{.position = {300, 900, 0}, .intensity = 1e7f});
  EXPECT_TRUE(stage.floor_matches(GetParam(), [](Point p) { return under_point(p, {300, 900, 0}, 1e7); }));
}

TEST_P(EveryRenderer, PointLightFadesToNothingAtItsRange) {
  Stage stage = floor_from_above();
  stage.add(PointLight{.position = {0.4, 1.5, 0}, .intensity = 100, .range = 2.6f});
  EXPECT_TRUE(stage.floor_matches(GetParam(), [](Point p) { return under_point(p, {0.4, 1.5, 0}, 100, 2.6); }));
  EXPECT_EQ(stage.luminance_at({2.6, 0, 0}, GetParam()), 0);
}

TEST_P(EveryRenderer, LightRadiusDoesNotChangeUnshadowedLight) {
  Stage stage = floor_from_above();
  stage.add(PointLight{.position = {0, 2, 0}, .intensity = 100, .radius = 0.5f});
  EXPECT_TRUE(stage.floor_matches(GetParam(), [](Point p) { return under_point(p, {0, 2, 0}, 100); }));
}

TEST_P(EveryRenderer, SpotLightRampsBetweenItsCones) {
  Stage stage = floor_from_above();
  const SpotLight spot{
      .position = {-0.5, 3, 0}, .direction = {0.2f, -1, 0}, .inner_angle = radians(10), .outer_angle = radians(38)};
  stage.add(spot);
  stage.shot.samples = 256;
  EXPECT_TRUE(stage.floor_matches(GetParam(), [&](Point p) { return under_spot(p, spot); }));
}

TEST_P(EveryRenderer, SpotLightOfNinetyDegreesLightsAHalfSpace) {
  Stage stage = floor_from_above();
  const SpotLight spot{.position = {-1, 2, 0}, .direction = {1, 0, 0}, .range = 9, .outer_angle = pi / 2};
  stage.add(spot);
  EXPECT_TRUE(stage.floor_matches(GetParam(), [&](Point p) { return under_spot(p, spot); }));
  EXPECT_EQ(stage.luminance_at({-1.1, 0, 0}, GetParam()), 0);
}

TEST_P(EveryRenderer, WideSpotLightsTheViewFromInFrontOfTheCamera) {
  Stage stage = Stage::matte_floor(albedo);
  stage.shot.camera = Camera::looking_at({0, 3, 3}, {0, 0, 0});
  const SpotLight spot{.position = {0, 2.6, 2.6}, .direction = {0, -1, -1}, .range = 12, .outer_angle = radians(85)};
  stage.add(spot);
  EXPECT_TRUE(stage.floor_matches(GetParam(), [&](Point p) { return under_spot(p, spot); }));
}

TEST_P(EveryRenderer, DirectionalLightFollowsTheCosine) {
  Stage stage = floor_from_above();
  stage.add(DirectionalLight{.direction = {3, -4, 0}, .intensity = 1000});
  EXPECT_TRUE(stage.floor_matches(GetParam(), [](Point) { return albedo / pi * 1000 * 0.8; }));
}

TEST_P(EveryRenderer, LightColorAndScaleMultiply) {
  Stage stage = Stage::matte_floor(albedo);
  stage.add(DirectionalLight{.intensity = pi, .color = {1, 0.5f, 0.25f}});
  stage.settings().set("lights.scale", 8);
  EXPECT_TRUE(is_near(stage.color_at({}, GetParam()), {4, 2, 1}, 0.01f));
}

TEST_P(EveryRenderer, OrthographicCameraSeesTheSameLight) {
  Stage stage = Stage::matte_floor(albedo);
  stage.shot.camera = Camera::looking_at({3, 6, 4}, {0, 0, 0}, Orthographic{.height = 4});
  stage.add(PointLight{.position = {0.5, 2, 0}, .intensity = 100, .range = 4});
  EXPECT_TRUE(stage.floor_matches(GetParam(), [](Point p) { return under_point(p, {0.5, 2, 0}, 100, 4); }));
}

TEST_P(EveryRenderer, ScaledParentMovesALightButDoesNotChangeIt) {
  Stage stage = floor_from_above();
  const ObjectId parent = stage.add(Object{.transform = {.position = {0, 1, 0}, .scale = {10, 10, 10}}});
  stage.add(PointLight{.position = {0.05, 0.1, 0}, .intensity = 100, .range = 3.5f, .parent = parent});
  EXPECT_TRUE(stage.floor_matches(GetParam(), [](Point p) { return under_point(p, {0.5, 2, 0}, 100, 3.5); }));
}

TEST_P(EveryRenderer, NoLightIsDroppedFromACrowdedPatch) {
  for (const int count : {255, 257, 1024}) {
    Stage stage = Stage::matte_floor(albedo);
    stage.shot.samples = 256;
    double expected = 0;
    for (int index = 0; index < count; ++index) {
      const double turn = 2.399963 * index;
      const double out = std::sqrt((index + 0.5) / count);
      const Point position{out * std::cos(turn), 2, out * std::sin(turn)};
      // The last and first would each be missed by a cap, and are bright enough for that to show.
      const float candela = index == 0 || index == count - 1 ? 40 : 1;
      stage.add(PointLight{.position = position, .intensity = candela, .range = 5});
      expected += under_point({}, position, candela, 5);
    }
    EXPECT_NEAR(stage.luminance_at({}, GetParam()), expected, 0.01 * expected) << count << " lights";
  }
}

TEST_P(EveryRenderer, LightIsExactTenKilometresFromTheOrigin) {
  const Point center{10000.123, 250.456, -10000.789};
  const Point light{center.x + 0.3, center.y + 2, center.z};
  Stage stage = floor_from_above(center);
  stage.add(PointLight{.position = light, .intensity = 100, .range = 6});
  EXPECT_TRUE(stage.floor_matches(
      GetParam(), [&](Point p) { return under_point(p, light, 100, 6); }, center.y));

  // Floats are a millimetre apart out here, which would be 4% of this light.
  const Point near{center.x + 9, center.y + 0.05, center.z};
  stage.add(PointLight{.position = near, .intensity = 1, .range = 1});
  stage.eye_offset = {0, 0.2f, 0.2f};
  const double expected = albedo / pi / (0.05 * 0.05);
  EXPECT_NEAR(stage.luminance_at({near.x, center.y, near.z}, GetParam()), expected, 0.01 * expected);
}

TEST_P(EveryRenderer, EditsShowInTheNextFrame) {
  Stage stage;
  const ObjectId floor = stage.place(Quad{{4, 4}}, matte(albedo));
  const LightId lamp = stage.add(PointLight{.position = {0, 2, 0}, .intensity = 8 * pi});
  EXPECT_NEAR(stage.luminance_at({}, GetParam()), 1, 0.01f);
  stage.set(lamp, PointLight{.position = {0, 1, 0}, .intensity = 8 * pi});
  EXPECT_NEAR(stage.luminance_at({}, GetParam()), 4, 0.04f);
  stage.set(stage.get(floor).material, matte(1));
  EXPECT_NEAR(stage.luminance_at({}, GetParam()), 8, 0.08f);
  stage.set_transform(floor, {{0, -1, 0}});
  EXPECT_NEAR(stage.luminance_at({0, -1, 0}, GetParam()), 2, 0.02f);
  stage.set(stage.get(floor).mesh, Box{{4, 2, 4}});
  EXPECT_NEAR(stage.luminance_at({}, GetParam()), 8, 0.08f);
  stage.remove(lamp);
  EXPECT_EQ(stage.luminance_at({}, GetParam()), 0);
}

}  // namespace
}  // namespace rushlight
