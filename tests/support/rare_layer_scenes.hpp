#pragma once

#include "support/stage.hpp"

// Facts about rare layers that need shadows, bounces or real refraction. One scene serves them all, since shaders are
// slow to compile on a software driver.
namespace rushlight {

/// A roof of paper that passes on half of the light, under a sun of pi lux, and a grey floor close below it. Far off
/// lies a slab of dispersive glass, with a white card within it.
inline Stage paper_and_glass() {
  Stage stage;
  stage.add(DirectionalLight{.direction = {0, -1, 0}, .intensity = pi});
  stage.place(Quad{{40, 40}}, {.base_color = {}, .double_sided = true, .specular = 0, .diffuse_transmission = 0.5f},
              {{0, 1, 0}});
  stage.place(Quad{{40, 40}}, matte(0.5f));
  stage.place(Box{{40, 4, 40}},
              {.base_color = {1, 1, 1}, .roughness = 0, .transmission = 1, .thickness = 1, .dispersion = 10},
              {{0, -2, 50}});
  stage.place(Quad{{10, 10}}, {.base_color = {1, 1, 1}, .unlit = true}, {{5 + 1.180, -2, 50}});
  stage.place(Quad{{30, 30}}, matte(0), {{0, -2.1, 50}});
  return stage;
}

/// Seen at a sine of 0.8 through 2 m of glass, the card begins where an index of 1.574 takes the ray. Red has less, and
/// blue more.
inline void expect_glass_to_part_red_from_blue(const RendererChoice& renderer) {
  Stage stage = paper_and_glass();
  stage.eye_offset = {-0.8f, 0.6f, 0};
  const Color seen = stage.color_at({0, 0, 50}, renderer);
  EXPECT_NEAR(seen.r, 0.94, 0.03) << "Fresnel's equations let 94% in, at red's index of 1.473";
  EXPECT_LT(seen.b, 0.01);
}

inline void expect_paper_to_show_the_shadows_behind_it(const RendererChoice& renderer) {
  Stage stage = paper_and_glass();
  stage.place(Box{}, matte(0), {{0, 5, 0}});
  stage.eye_offset = {0, -0.5f, 0.1f};
  EXPECT_NEAR(stage.luminance_at({2, 1, 0}, renderer), 0.5, 0.01);
  EXPECT_LT(stage.luminance_at({0, 1, 0}, renderer), 1e-3);
}

inline void expect_paper_to_light_what_is_under_it(const RendererChoice& renderer) {
  Stage stage = paper_and_glass();
  stage.eye_offset = {0, 0.5f, 0.1f};
  EXPECT_NEAR(stage.luminance_at({}, renderer), 0.25, 0.015);
}

}  // namespace rushlight
