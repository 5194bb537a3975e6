// The clear sky against published measurements.
#include <gtest/gtest.h>

#include "optics/color.h"
#include "scene/scene_data.hpp"
#include "view/environment.hpp"

namespace rushlight {
namespace {

constexpr float noon_lux = 110000;

DirectionalLight sun_at(float degrees, float lux = noon_lux, float diameter_degrees = 0.53f) {
  return {.direction = {-std::cos(radians(degrees)), -std::sin(radians(degrees)), 0},
          .intensity = lux,
          .angular_diameter = radians(diameter_degrees)};
}

struct Outdoors {
  explicit Outdoors(const std::vector<DirectionalLight>& lights) {
    scene.settings().set("environment.sky", "on");
    for (const DirectionalLight& light : lights) scene.add(light);
    environment = choose();
  }

  Environment choose() {
    return source.choose(SceneData::of(scene), values_of(scene.settings()), {true}, false, false);
  }
  WorldLight light(std::uint32_t slot) const {
    return environment.through_air(SceneData::of(scene).lights.at(slot)->world);
  }
  vec3 sky(vec3 direction) const { return environment.scale * environment.clear_sky->luminance(direction); }

  float lux_from_sky() const {
    constexpr int rings = 12, spokes = 16;
    float sum = 0;
    for (float ring = 0.5f; ring < rings; ++ring) {
      const float sine = ring / rings, level = std::sqrt(1 - sine * sine);
      for (float spoke = 0.5f; spoke < spokes; ++spoke) {
        const float azimuth = 2 * pi * spoke / spokes;
        sum += optics::luminance(sky({level * std::cos(azimuth), sine, level * std::sin(azimuth)})) * sine;
      }
    }
    return sum * 2 * pi / (rings * spokes);
  }

  float lux_on_ground() const {
    float sum = lux_from_sky();
    for (const LightId id : scene.lights())
      sum += optics::luminance(light(id.index).strength) * std::max(-light(id.index).direction.y, 0.0f);
    return sum;
  }

  Scene scene;
  EnvironmentSource source;
  Environment environment;
};

TEST(ClearSky, AirMassIsKastenAndYoungs) {
  for (const float degrees : {90.0f, 30.0f, 10.0f, 5.0f, 2.0f, 0.0f}) {
    const float sine = std::sin(radians(degrees));
    const double published = 1 / (sine + 0.50572 * std::pow(degrees + 6.07995, -1.6364));
    // Theirs has refraction, which adds 7% at the horizon.
    EXPECT_NEAR(optics::air_mass(0, sine, optics::AIR_HEIGHT) / published, 1, degrees < 5 ? 0.08 : 0.03) << degrees;
  }
}

// Brown 1952, as fitted in the Explanatory Supplement to the Astronomical Almanac. Clear days differ by as much as
// this.
TEST(ClearSky, LightsTheGroundAsMeasuredFromNoonToNight) {
  const std::pair<float, double> measured[] = {{90, 129000}, {50, 87400}, {30, 46300}, {10, 11100}, {5, 4540},
                                               {0, 759},     {-4, 29.9},  {-6, 3.41},  {-9, 0.116}, {-12, 0.00806}};
  for (const auto& [degrees, lux] : measured) {
    const double found = Outdoors({sun_at(degrees)}).lux_on_ground();
    RecordProperty(std::to_string(degrees), std::to_string(found));
    EXPECT_LT(std::abs(std::log2(found / lux)), degrees >= 0 ? 0.5 : 1) << degrees << "°: " << found;
  }
}

TEST(ClearSky, IsBlueAndGivesATenthToAFifthOfTheSunsLight) {
  const Outdoors day({sun_at(50, 1)});
  EXPECT_NEAR(day.lux_from_sky(), 0.15, 0.05);
  EXPECT_GT(day.sky({0, 1, 0}).b, 2 * day.sky({0, 1, 0}).r);
}

TEST(ClearSky, GlowsRedAtSunsetUnderABlueZenith) {
  const Outdoors dusk({sun_at(0)});
  const vec3 glow = dusk.sky(glm::normalize(vec3(1, 0.03f, 0))), zenith = dusk.sky({0, 1, 0});
  EXPECT_GT(glow.r, 3 * glow.b);
  EXPECT_GT(zenith.b, 2 * zenith.r);
}

TEST(ClearSky, TheHorizonHidesASunByItsDisc) {
  const auto red_at = [](float degrees) { return Outdoors({sun_at(degrees, 1, 0)}).light(0).strength.r; };
  EXPECT_EQ(red_at(-0.27f), 0);
  // The segments of a disc, times the red of what is left of it, which stands a little lower each time.
  EXPECT_NEAR(red_at(0) / optics::sunlight_at(0, 0.00465f / 2).r, 0.5, 0.005);
  EXPECT_NEAR(red_at(-0.1332f) / optics::sunlight_at(0, 0.00465f / 4).r, 1.0 / 3 - std::sqrt(3) / (4 * pi), 0.005);
  EXPECT_NEAR(red_at(90), 1, 0.005);
}

TEST(ClearSky, ChangesWithNoStepsAsTheSunSets) {
  float before = 0;
  for (float degrees = -14; degrees < 2; degrees += 0.05f) {
    const float lux = Outdoors({sun_at(degrees), sun_at(degrees + 180, 0.27f)}).environment.mean_luminance;
    // Twilight dims by at most 1.3 e-folds in a degree.
    if (before > 0) {
      EXPECT_NEAR(std::log(lux / before), 0, 0.07) << degrees;
    }
    before = lux;
  }
}

TEST(ClearSky, TheMoonTakesOverAtNightAndCostsNothingByDay) {
  const Outdoors night({sun_at(-40), sun_at(60, 0.27f)}), day({sun_at(40), sun_at(60, 0.27f)});
  EXPECT_NEAR(night.lux_on_ground(), 0.26, 0.03);  // The Supplement's full moon gives 0.2 to 0.3.
  EXPECT_EQ(night.light(0).strength, vec3(0));
  EXPECT_EQ(day.light(1).strength, vec3(0));
  EXPECT_EQ(day.environment.clear_sky->lights.size(), 1u);
}

TEST(ClearSky, HasNoMapUnlessOneIsAskedForAndLastsWhileItsLightsDo) {
  Outdoors day({sun_at(40)});
  EXPECT_FALSE(day.environment.map);
  EXPECT_EQ(day.choose().clear_sky, day.environment.clear_sky);
  day.scene.set(day.scene.lights()[0], sun_at(40.01f));
  EXPECT_NE(day.choose().clear_sky, day.environment.clear_sky);
}

TEST(ClearSky, StandsOnTheUpAxis) {
  Outdoors turned({{.direction = {-1, 0, -0.1f}}});
  turned.scene.settings().set("up", "z");
  turned.environment = turned.choose();
  const Outdoors upright({{.direction = {-1, -0.1f, 0}}});
  EXPECT_FLOAT_EQ(turned.light(0).strength.b, upright.light(0).strength.b);
  EXPECT_FLOAT_EQ(turned.sky({0.6f, 0, 0.8f}).g, upright.sky({0.6f, 0.8f, 0}).g);
}

}  // namespace
}  // namespace rushlight
