// A clearcoat, against the formulas of KHR_materials_clearcoat.
#include <cmath>

#include "support/stage.hpp"

namespace rushlight {
namespace {

/// The share of the light that a coat of weight 1 takes, at the eye's cosine to its normal.
float coat_fresnel(float cosine) {
  return 0.04f + 0.96f * std::pow(1 - cosine, 5.0f);
}

Material coated(Color color, float roughness, float weight = 1) {
  return {.base_color = color, .specular = 0, .clearcoat = weight, .clearcoat_roughness = roughness};
}

Texture one_texel(std::array<std::uint8_t, 4> bytes) {
  Texture texture{.image = Image({1, 1}, 4, PixelType::uint8)};
  std::ranges::copy(bytes, texture.image.values<std::uint8_t>().begin());
  return texture;
}

Color mix_with_grey(Color base, float grey, float share) {
  return {std::lerp(base.r, grey, share), std::lerp(base.g, grey, share), std::lerp(base.b, grey, share)};
}

TEST_P(EveryRenderer, ClearcoatAddsAHighlightOverItsBase) {
  // Head on, the coat's lobe is 1 / (4 pi alpha²). With pi lux and an alpha of 1 / 16, that gives 64 cd/m².
  for (const AlphaMode mode : {AlphaMode::opaque, AlphaMode::blend}) {
    Stage stage;
    Material paint = coated({0.8f, 0.2f, 0}, 0.25f, 0.5f);
    paint.alpha_mode = mode;
    stage.place(Quad{}, paint);
    stage.add(DirectionalLight{.intensity = pi});
    stage.eye_offset = {0, 1, 0};
    EXPECT_TRUE(is_near(stage.color_at({}, GetParam()), mix_with_grey(paint.base_color, 64, 0.5f * 0.04f), 0.01f));
  }
}

TEST_P(EveryRenderer, ClearcoatMirrorsTheSkyAndDimsWhatIsUnderIt) {
  Stage stage;
  Material paint = coated({0.5f, 0, 0}, 0);
  paint.emission = {0, 3, 0};
  stage.place(Quad{}, paint);
  stage.settings().set("environment.color", "1,1,1");
  stage.eye_offset = {0, 0.28f, 0.96f};
  stage.shot.samples = 1024;
  EXPECT_TRUE(is_near(stage.color_at({}, GetParam()), mix_with_grey({0.5f, 3, 0}, 1, coat_fresnel(0.28f)), 0.015f));
}

TEST_P(EveryRenderer, ClearcoatHasItsOwnMapsAndNormal) {
  // The texel tilts the coat towards +X, where the eye and the sun are. The base stays level.
  const float x = 204 / 127.5f - 1, y = 230 / 127.5f - 1, z = 1 / 255.0f, cosine = y / std::hypot(x, y, z);
  Stage stage;
  Material paint = coated({0.8f, 0.2f, 0}, 1);
  paint.clearcoat_map.texture = stage.add(one_texel({153, 0, 0, 255}));
  paint.clearcoat_roughness_map.texture = stage.add(one_texel({0, 102, 0, 255}));
  paint.clearcoat_normal_map.texture = stage.add(one_texel({204, 127, 230, 255}));
  stage.place(Quad{}, paint);
  stage.add(DirectionalLight{.direction = {-x, -y, -z}, .intensity = pi});
  stage.eye_offset = {x, y, z};
  const float highlight = 1 / (4 * std::pow(0.4f, 4.0f));
  EXPECT_TRUE(is_near(stage.color_at({}, GetParam()),
                      mix_with_grey({0.8f * cosine, 0.2f * cosine, 0}, highlight, 0.6f * 0.04f), 0.01f));
}

}  // namespace
}  // namespace rushlight
