// The bright parts of an environment map, as lights.
#include "view/environment.hpp"
#include "optics/color.h"
#include "realtime/environment/bright_parts.hpp"
#include "realtime/rig.hpp"
#include "support/scratch_folder.hpp"

namespace rushlight {
namespace {

using realtime::BrightPart;
using realtime::BrightParts;
using realtime::find_bright_parts;

/// A round patch of sky.
struct Cap {
  vec3 direction;
  float radius;  ///< Radians.
  vec3 luminance;

  float solid_angle() const { return 2 * pi * (1 - std::cos(radius)); }
  /// On a surface that has all of it above its horizon.
  vec3 illuminance(vec3 normal) const {
    return luminance * pi * optics::square(std::sin(radius)) * glm::dot(normal, direction);
  }
};

std::shared_ptr<const Image> sky_with(float base, const std::vector<Cap>& caps) {
  constexpr Size size{512, 256};
  return paint_map(size, [&](vec3 direction) {
    vec3 luminance(base);
    // An edge that is a texel wide leaves each cap its exact area.
    for (const Cap& cap : caps) {
      const float inside = cap.radius - 2 * std::asin(std::min(glm::distance(direction, cap.direction) / 2, 1.0f));
      luminance += cap.luminance * optics::saturate(0.5f + inside * size.height / pi);
    }
    return luminance;
  });
}

const Cap small_sun{glm::normalize(vec3(1, 2, 0.5f)), 0.04f, {2000, 1600, 1200}};
const Cap window{glm::normalize(vec3(-0.1f, 1, 1)), 0.4f, {20, 24, 30}};

TEST(BrightParts, AnEvenSkyHasNone) {
  EXPECT_TRUE(find_bright_parts(*sky_with(0, {})).parts.empty());
  EXPECT_TRUE(find_bright_parts(*sky_with(1, {})).parts.empty());
  // The CIE's overcast sky, over black ground.
  const auto overcast = [](vec3 direction) { return vec3(direction.y > 0 ? 1 + 2 * direction.y : 0); };
  EXPECT_TRUE(find_bright_parts(*paint_map({256, 128}, overcast)).parts.empty());
  // A star is bright, but gives next to none of the light.
  EXPECT_TRUE(find_bright_parts(*sky_with(1, {{{1, 0, 0}, 0.02f, vec3(200)}})).parts.empty());
}

TEST(BrightParts, ADiscBecomesOneLightOfItsDirectionSizeAndColour) {
  // Also on the map's seam, and at its pole.
  for (const vec3 direction : {small_sun.direction, vec3(0, 0, 1), vec3(0, 1, 0)}) {
    const Cap sun{direction, small_sun.radius, small_sun.luminance};
    const BrightParts found = find_bright_parts(*sky_with(0, {sun}));
    ASSERT_EQ(found.parts.size(), 1u);
    EXPECT_LT(glm::distance(found.parts[0].direction, direction), 0.1f * sun.radius);
    EXPECT_NEAR(found.parts[0].radius, sun.radius, 0.25f * sun.radius);
    for (int channel = 0; channel < 3; ++channel)
      EXPECT_NEAR(found.parts[0].illuminance[channel] / (sun.luminance[channel] * sun.solid_angle()), 1, 0.02f);
  }
}

TEST(BrightParts, AGlowBesideASunNeitherMovesNorWidensIt) {
  const Cap glow{glm::normalize(small_sun.direction + vec3(0, 0, 0.1f)), 0.12f, vec3(15)};
  const BrightParts found = find_bright_parts(*sky_with(1, {small_sun, glow}));
  ASSERT_FALSE(found.parts.empty());
  EXPECT_LT(glm::distance(found.parts[0].direction, small_sun.direction), 0.1f * small_sun.radius);
  EXPECT_NEAR(found.parts[0].radius, small_sun.radius, 0.25f * small_sun.radius);
}

TEST(BrightParts, AWideOneBecomesSeveralAndManyAreCutToTheStrongest) {
  const BrightParts wide = find_bright_parts(*sky_with(0, {window}));
  EXPECT_GT(wide.parts.size(), 3u);
  vec3 illuminance(0);
  for (const BrightPart& part : wide.parts) illuminance += part.illuminance * part.direction.y;
  EXPECT_NEAR(illuminance.g / window.illuminance({0, 1, 0}).g, 1, 0.02f);

  std::vector<Cap> lamps;
  for (int lamp = 0; lamp < 16; ++lamp) {
    const float azimuth = static_cast<float>(lamp) * pi / 8;
    lamps.push_back({{std::cos(azimuth), 0, std::sin(azimuth)}, 0.04f, vec3(lamp < 4 ? 500 : 1000)});
  }
  const BrightParts many = find_bright_parts(*sky_with(0, lamps));
  EXPECT_EQ(many.parts.size(), BrightParts::most);
  for (const BrightPart& part : many.parts) EXPECT_NEAR(part.illuminance.r / lamps[0].solid_angle(), 1000, 30);
}

class MapLight : public testing::Test {
 protected:
  void light_with(Stage& stage, const std::vector<Cap>& caps) const {
    write_image(folder / "sky.pfm", *sky_with(1, caps));
    stage.settings().set("environment.map", to_utf8(folder / "sky.pfm"));
  }

  const ScratchFolder folder;
  const RendererChoice shadowed = with({{"shadows", "on"}});
};

TEST_F(MapLight, AFloorGetsAllOfItOnceWithOrWithoutBounceLight) {
  Stage stage = Stage::matte_floor(0.5f);
  light_with(stage, {small_sun, window});
  stage.settings().set("environment.color", "2,2,2");
  stage.settings().set("lights.scale", "7");
  const vec3 expected = 2 * 0.5f * (1.0f + (small_sun.illuminance({0, 1, 0}) + window.illuminance({0, 1, 0})) / pi);
  for (const RendererChoice& renderer : {shadowed, with({{"shadows", "on"}, {"indirect", "on"}}), compute})
    EXPECT_TRUE(is_near(stage.color_at({}, renderer), {expected.r, expected.g, expected.b}, 0.03f));
}

TEST_F(MapLight, AWhiteBallVanishesInAnEvenMap) {
  Stage stage;
  stage.place(Sphere{0.9f}, matte(1));
  light_with(stage, {});
  stage.shot.camera = Camera::looking_at({0, 0, 3}, {}, Orthographic{});
  const Frame frame = stage.render(shadowed);
  for (const float value : frame.image("light").values<float>()) ASSERT_NEAR(value, 1, 0.01f);
}

TEST_F(MapLight, ASmallSunCastsThePathTracersShadow) {
  Stage stage = Stage::matte_floor(0.5f);
  light_with(stage, {small_sun});
  // High and black, so that it hides little of the sky, and gives no light.
  stage.place(Box{{1, 0.01f, 1}}, matte(0), {to_point(small_sun.direction * 5.0f)});
  stage.shot = {
      .size = {32, 32}, .camera = Camera::looking_at({0, 1, 0}, {}, Orthographic{}, {0, 0, -1}), .samples = 512};
  const Frame traced = stage.render(path_tracer);
  const Frame drawn = stage.render(with({{"shadows", "on"}, {"antialiasing", "taa"}}));
  const float lit = red_at(traced.image("light"), 0, 0);
  EXPECT_LT(red_at(drawn.image("light"), 16, 16), 0.3f * lit);
  EXPECT_LT(share_differing<float>(drawn.image("light"), traced.image("light"), 0.1f * lit), 0.01);
}

TEST_F(MapLight, AMetalReflectsAsMuchOfItAtEveryRoughness) {
  Stage stage;
  stage.place(Sphere{0.95f, 96}, {});
  light_with(stage, {{small_sun.direction, 0.08f, vec3(500)}});
  stage.shot = {.size = {64, 64},
                .camera = Camera::looking_at(to_point(small_sun.direction * 3.0f), {}, Orthographic{})};
  stage.settings().set("background", "transparent");
  for (const float roughness : {0.0f, 0.2f, 0.3f, 0.5f}) {
    stage.set(stage.materials().front(), {.base_color = {1, 1, 1}, .metallic = 1, .roughness = roughness});
    const Color traced = mean_color(stage.render(path_tracer).image("light"));
    const Frame drawn = stage.render(with({{"shadows", "on"}, {"antialiasing", "taa"}, {"quality", "low"}}));
    EXPECT_TRUE(is_near(mean_color(drawn.image("light")), traced, 0.08f)) << roughness;
  }
}

TEST_F(MapLight, AMirrorShowsTheShapeOfAWindowAndNotItsLights) {
  Stage stage;
  stage.place(Quad{{40, 40}}, {.base_color = {1, 1, 1}, .metallic = 1, .roughness = 0});
  light_with(stage, {window});
  const vec3 eye = window.direction * vec3(-1, 1, -1);
  stage.shot.camera = Camera::looking_at(to_point(eye), {}, Perspective{0.4f});
  const Frame frame = stage.render(shadowed);
  for (int pixel = 0; pixel < 32 * 24; ++pixel)
    ASSERT_NEAR(red_at(frame.image("light"), pixel % 32, pixel / 32), 1 + window.luminance.r, 0.3f);
}

}  // namespace
}  // namespace rushlight
