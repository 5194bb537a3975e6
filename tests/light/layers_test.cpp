// Faces in one plane, deep stacks of them, clear texels, and bumps under a texture transform.
#include <algorithm>
#include <cmath>

#include "support/stage.hpp"

namespace rushlight {
namespace {

Texture row_of_texels(const std::vector<std::uint8_t>& bytes) {
  Texture texture{.image = Image({static_cast<int>(bytes.size() / 4), 1}, 4, PixelType::uint8)};
  std::ranges::copy(bytes, texture.image.values<std::uint8_t>().begin());
  return texture;
}

Material tinted(Color color, AlphaMode mode = AlphaMode::opaque, float alpha = 1) {
  return {.base_color = color, .alpha = alpha, .alpha_mode = mode, .double_sided = true, .specular = 0};
}

/// A plane that lies along no axis, away from the origin, so that each of its triangles rounds in its own way.
struct Slope {
  Slope() {
    stage.add(DirectionalLight{.direction = {-0.2f, -1, -0.4f}, .intensity = pi});
    stage.shot = {
        .size = {24, 24}, .camera = Camera::looking_at({3.5, 3, 3.1}, center, Perspective{0.25f}), .samples = 64};
  }

  void place(float side, const Material& material, bool flipped = false) {
    const Rotation within = Rotation::about({0, 1, 0}, side) * Rotation::about({1, 0, 0}, flipped ? pi : 0);
    const ObjectId holder = stage.add(Object{.transform = {center, tilt}});
    stage.add(Object{stage.add(Quad{{side, side}}), stage.add(material), {.rotation = within}, holder});
  }

  /// Whether every pixel has the light of a matte surface of this colour.
  testing::AssertionResult shows(const RendererChoice& renderer, Color albedo, float tolerance) {
    // The plane's normal is (0, cos 0.4, sin 0.4).
    const float cosine = (std::cos(0.4f) + 0.4f * std::sin(0.4f)) / std::sqrt(1.2f);
    const Frame frame = stage.render(renderer);
    for (int pixel = 0; pixel < 24 * 24; ++pixel) {
      const Color seen = color_at(frame.image("light"), pixel % 24, pixel / 24);
      if (auto near = is_near(seen, {albedo.r * cosine, albedo.g * cosine, albedo.b * cosine}, tolerance); !near)
        return near << " at " << pixel;
    }
    return testing::AssertionSuccess();
  }

  const Point center{2.3, 0.7, 1.1};
  const Rotation tilt = Rotation::about({1, 0, 0}, 0.4f);
  Stage stage;
};

TEST_P(EveryRenderer, ADecalShowsOverItsWall) {
  for (const AlphaMode mode : {AlphaMode::mask, AlphaMode::blend}) {
    for (const bool first : {false, true}) {
      Slope slope;
      if (first) slope.place(1.7f, tinted({1, 0, 0}, mode));
      slope.place(9, tinted({0, 0, 1}));
      if (!first) slope.place(1.7f, tinted({1, 0, 0}, mode), /*flipped=*/true);
      EXPECT_TRUE(slope.shows(GetParam(), {1, 0, 0}, 0.01f)) << first;
    }
  }
}

TEST_P(EveryRenderer, AWallShowsThroughItsDecalUnshadowed) {
  Slope slope;
  slope.place(9, tinted({0, 0, 1}));
  slope.place(1.7f, tinted({1, 0, 0}, AlphaMode::blend, 0.5f));
  EXPECT_TRUE(slope.shows(GetParam(), {0.5f, 0, 0.5f}, 0.04f));
}

TEST_P(EveryRenderer, OfTwoFacesBackToBackTheOneThatLooksAtTheRayShows) {
  for (const AlphaMode mode : {AlphaMode::opaque, AlphaMode::mask, AlphaMode::blend}) {
    const float alpha = mode == AlphaMode::blend ? 0.5f : 1;
    for (const bool first : {false, true}) {
      Slope slope;
      if (first) slope.place(2.1f, tinted({1, 0, 0}, mode, alpha));
      slope.place(2.6f, tinted({0, 0, 1}, mode, alpha), /*flipped=*/true);
      if (!first) slope.place(2.1f, tinted({1, 0, 0}, mode, alpha));
      EXPECT_TRUE(slope.shows(GetParam(), {alpha, 0, 0}, 0.04f)) << static_cast<int>(mode) << first;
    }
  }
}

TEST_P(EveryRenderer, TheColorOfClearTexelsDoesNotShow) {
  for (const AlphaMode mode : {AlphaMode::mask, AlphaMode::blend}) {
    for (const float repeats : {1.0f, 37.0f}) {
      Stage stage;
      const TextureId dots = stage.add(row_of_texels({255, 255, 255, 255, 0, 0, 0, 0}));
      stage.place(Quad{{2, 2}}, {.base_color = {1, 1, 1},
                                 .alpha_mode = mode,
                                 .unlit = true,
                                 .base_color_map = {.texture = dots, .scale = {repeats, repeats}}});
      stage.settings().set("background", "1,1,1");
      stage.shot = {.size = {16, 16}, .camera = Camera::looking_at({0, 5, 0}, {}, Orthographic{}), .samples = 4};
      // To a step of a texture's 8 bits, which is 0.009 next to white.
      EXPECT_TRUE(is_near(mean_color(stage.render(GetParam()).image("light")), {1, 1, 1}, 0.009f)) << repeats;
    }
  }
}

TEST_P(EveryRenderer, ABumpTurnsWithItsTexture) {
  // The texel leans 0.6 to the image's top. KHR_texture_transform's rotation turns the image clockwise.
  struct Case {
    float rotation;
    Vec2 scale, lean;
  };
  for (const bool has_tangents : {false, true}) {
    for (const auto& [rotation, scale, lean] : {Case{0, {1, 1}, {0, 0.6f}},
                                                {0, {1, -1}, {0, -0.6f}},
                                                {0, {-2, 3}, {0, 0.6f}},
                                                {pi / 2, {1, 1}, {0.6f, 0}},
                                                {pi, {1, 1}, {0, -0.6f}}}) {
      Stage stage;
      const Mesh square{.positions = {{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}},
                        .indices = {0, 1, 2, 0, 2, 3},
                        .normals = std::vector<Vec3>(4, {0, 0, 1}),
                        .tangents = std::vector<Vec4>(has_tangents ? 4 : 0, {1, 0, 0, 1}),
                        .uvs = {std::vector<Vec2>{{0, 1}, {1, 1}, {1, 0}, {0, 0}}}};
      const TextureMap bump{
          .texture = stage.add(row_of_texels({128, 204, 230, 255})), .rotation = rotation, .scale = scale};
      stage.add(Object{stage.add(square), stage.add(Material{.normal_map = bump})});
      stage.shot = {.size = {4, 4}, .camera = Camera::looking_at({0, 0, 2}, {})};
      const Color normal = color_at(stage.render(GetParam(), {"normal"}).image("normal"), 2, 1);
      EXPECT_NEAR(normal.r, lean.x, 0.01) << has_tangents << " " << rotation << " " << scale.y;
      EXPECT_NEAR(normal.g, lean.y, 0.01) << has_tangents << " " << rotation << " " << scale.y;
    }
  }
}

TEST_P(EveryRenderer, ASkinIgnoresItsObjectsOwnTransform) {
  for (const Transform& own : {Transform{.scale = {0, 0, 0}},
                               {.scale = {-1, 1, 1}},
                               {.position = {1e7, 0, 0}},
                               {.scale = {1e-12f, 1e-12f, 1e-12f}}}) {
    Stage stage;
    const Mesh triangle{.positions = {{-1.1f, -1, 0}, {1.3f, -1, 0}, {0, 1.2f, 0}},
                        .joints = std::vector<std::uint16_t>(3),
                        .weights = std::vector<float>(3, 1)};
    const ObjectId skinned = stage.add(Object{stage.add(triangle), {}, own});
    stage.set_skin(skinned, {.joints = {stage.add(Object{.transform = {{0, 0, 0.25}}})}});
    stage.shot = {.size = {5, 5}, .camera = Camera::looking_at({0, 0, 2}, {})};
    EXPECT_NEAR(color_at(stage.render(GetParam(), {"depth"}).image("depth"), 2, 2).r, 1.75, 1e-4) << own.scale.x;
    EXPECT_NEAR(stage.bounds().value().max.x, 1.3, 1e-5);
  }
}

TEST_P(EveryRenderer, EachOfTwoHundredLayersCounts) {
  Stage stage;
  stage.settings().set("environment.color", "0,0,0");
  const MeshId quad = stage.add(Quad{{4, 4}});
  const MaterialId veil = stage.add(Material{
      .base_color = {}, .emission = {1, 1, 1}, .alpha = 0.005f, .alpha_mode = AlphaMode::blend, .specular = 0});
  for (int layer = 0; layer < 200; ++layer)
    stage.add(Object{quad, veil, {{0, -0.01 * layer, 0}}, {}, true, CastShadows::disabled});
  stage.shot = {.size = {8, 8}, .camera = Camera::looking_at({0, 1, 0.1}, {}, Orthographic{0.1f}), .samples = 64};
  if (GetParam().kind == RendererKind::whitted) stage.shot.samples = 1;
  stage.shot.bounces = 0;
  EXPECT_NEAR(mean_color(stage.render(GetParam()).image("light")).r, 1 - std::pow(0.995, 200), 0.02);
}

}  // namespace
}  // namespace rushlight
