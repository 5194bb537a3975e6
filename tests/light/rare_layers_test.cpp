// Sheen, iridescence, anisotropy and diffuse transmission on their way through each renderer, and rough metal in a
// furnace. tests/optics holds the lobes themselves to their specifications.
#include <cmath>

#include "support/stage.hpp"

namespace rushlight {
namespace {

/// One square that faces +Y, under a sun of pi lux.
Stage sunlit(const Material& material, Vec3 to_sun, Vec3 to_eye) {
  Stage stage;
  stage.place(Quad{}, material);
  stage.add(DirectionalLight{.direction = {-to_sun.x, -to_sun.y, -to_sun.z}, .intensity = pi});
  stage.eye_offset = to_eye;
  return stage;
}

TEST_P(EveryRenderer, SheenSendsLowLightBack) {
  // At an alpha of 1 the distribution is 3 sin / (2 pi), and the specification's lambda is 0.49101 at a cosine of 0.6.
  const float lobe = 3 * 0.8f / 2 / (4 * 0.6f * (1 + 2 * 0.49101f));
  Stage stage = sunlit({.base_color = {}, .specular = 0, .sheen_color = {1, 0.5f, 0}, .sheen_roughness = 1},
                       {0.8f, 0.6f, 0}, {0.8f, 0.6f, 0});
  EXPECT_TRUE(is_near(stage.color_at({}, GetParam()), {lobe, lobe / 2, 0}, 0.01f));
}

TEST_P(EveryRenderer, AThickFilmReflectsAsItsTwoSidesDo) {
  // Its fringes have faded, and each side reflects by Fresnel's law. Head on, the lobe is 1 / (4 pi alpha²).
  const float top = 1.0f / 9, bottom = 1.0f / 49, both = top + (1 - top) * (1 - top) * bottom / (1 - top * bottom);
  Stage stage = sunlit({.base_color = {0.5f, 0, 0},
                        .roughness = 0.5f,
                        .iridescence = 1,
                        .iridescence_ior = 2,
                        .iridescence_thickness_max = 5000},
                       {0, 1, 0}, {0, 1, 0});
  EXPECT_TRUE(is_near(stage.color_at({}, GetParam()), {4 * both + 0.5f * (1 - both), 4 * both, 4 * both}, 0.01f));
}

TEST_P(EveryRenderer, AnisotropyDrawsAHighlightOutAlongTheTurnedTangent) {
  // The square's tangent is +X and its bitangent -Z. The eye and the sun lean towards the middle of those two, so the
  // half vector is as far from the normal as they are.
  const float sine = 0.6f, cosine = 0.8f, along = 1, across = 0.25f;
  const Vec3 leaning{sine / std::sqrt(2.0f), cosine, -sine / std::sqrt(2.0f)};
  for (const auto& [rotation, alpha] : {std::pair(pi / 4, along), std::pair(-pi / 4, across)}) {
    Stage stage = sunlit({.base_color = {}, .roughness = 0.5f, .anisotropy = 1, .anisotropy_rotation = rotation},
                         leaning, leaning);
    const float distribution = 1 / (along * across * std::pow(std::pow(sine / alpha, 2.0f) + cosine * cosine, 2.0f));
    const float wanted = 0.04f * distribution / (4 * std::hypot(alpha * sine, cosine));
    EXPECT_NEAR(stage.luminance_at({}, GetParam()), wanted, 0.015f * wanted) << rotation;
  }
}

Material paper() {
  return {.base_color = {0.8f, 0.8f, 0.8f},
          .specular = 0,
          .diffuse_transmission = 0.25f,
          .diffuse_transmission_color = {1, 0.5f, 0}};
}

TEST_P(EveryRenderer, PaperGlowsWithTheSunBehindIt) {
  Stage stage = sunlit(paper(), {0.6f, -0.8f, 0}, {0, 1, 0});
  EXPECT_TRUE(is_near(stage.color_at({}, GetParam()), {0.2f, 0.1f, 0}, 0.01f));
  
}

TEST_P(EveryRenderer, PaperTakesTheSkyFromBothSides) {
  Stage stage = sunlit(paper(), {1, 0, 0}, {0, 1, 0});
  stage.settings().set("environment.color", "1,1,1");
  EXPECT_TRUE(is_near(stage.color_at({}, GetParam()), {0.85f, 0.725f, 0.6f}, 0.02f));
}

TEST_P(EveryRenderer, RoughWhiteMetalVanishesInAFurnace) {
  for (const float roughness : {0.5f, 1.0f}) {
    Stage stage;
    stage.place(Quad{}, {.base_color = {1, 1, 1}, .metallic = 1, .roughness = roughness});
    stage.settings().set("environment.color", "1,1,1");
    EXPECT_NEAR(stage.luminance_at({}, GetParam()), 0.99f, 0.02f) << roughness;
  }
}

}  // namespace
}  // namespace rushlight
