// The GPU's copy of the scene: textures, poses, edits and failures.
#include "realtime/rig.hpp"
#include "support/errors.hpp"

namespace rushlight {
namespace {

Image noise_image(Size size, Random& random) {
  Image image(size, 4, PixelType::uint8);
  for (std::uint8_t& value : image.values<std::uint8_t>()) value = static_cast<std::uint8_t>(random.below(256));
  return image;
}

/// A 2 m square that fills the picture.
Stage facing_quad(const Material& material, ObjectId* quad = nullptr) {
  Stage stage;
  const ObjectId placed = stage.place(Quad{{2, 2}}, material);
  if (quad) *quad = placed;
  stage.shot = {
      .size = {90, 90}, .camera = Camera::looking_at({0, 1, 0}, {}, Orthographic{}, {0, 0, -1}), .samples = 1};
  return stage;
}

void expect_as_traced(Stage& stage, const char* buffer, double tolerance, double share = 0) {
  const Frame traced = stage.render(whitted, {buffer});
  EXPECT_LE(share_differing<float>(stage.render(compute, {buffer}).image(buffer), traced.image(buffer), tolerance),
            share);
}

TEST(Textures, KeepTheirWrapModeFilterAndTransformAtAnySize) {
  Random random(1);
  Stage stage = facing_quad({});
  const MaterialId material = stage.materials().front();
  for (const Filter filter : {Filter::nearest, Filter::linear}) {
    for (const Wrap wrap : {Wrap::repeat, Wrap::clamp, Wrap::mirror}) {
      const TextureId texture = stage.add(Texture{noise_image({5, 3}, random), wrap, Wrap::mirror, filter, false});
      stage.set(material, {.base_color_map = {texture, 0, {-0.713f, -0.31f}, 0.3f, {2.9f, 2.3f}}});
      expect_as_traced(stage, "albedo", 0.02, filter == Filter::nearest ? 0.002 : 0);
    }
  }
}

TEST(Textures, AverageInLinearLightFromAfar) {
  Image stripes({256, 256}, 4, PixelType::uint8);
  for (int i = 0; i < 256 * 256 * 4; ++i) stripes.values<std::uint8_t>()[i] = i / 4 % 2 ? 255 : 0;
  Stage stage = facing_quad({});
  stage.set(stage.materials().front(), {.base_color = {1, 1, 1}, .base_color_map = {stage.add(Texture{stripes})}});
  stage.shot.size = {23, 23};
  const Frame frame = stage.render(compute, {"albedo"});
  for (const float value : frame.image("albedo").values<float>()) ASSERT_NEAR(value, 0.5f, 0.01f);
}

TEST(Textures, OutliveTheirPoolsGrowthAndFollowEdits) {
  Random random(2);
  Stage stage = facing_quad({});
  const TextureId shown = stage.add(Texture{noise_image({4, 4}, random)});
  stage.set(stage.materials().front(), {.base_color_map = {shown}});
  for (int step = 0; step < 6; ++step) {
    stage.add(Material{.base_color_map = {stage.add(Texture{noise_image({8, 8}, random)})}});
    if (step == 4) stage.set(shown, Texture{noise_image({3, 5}, random)});
    expect_as_traced(stage, "albedo", 0.02);
  }
}

TEST(Textures, TakeAPatchInOneTileOfAnAtlasOrAcrossSeveral) {
  Random random(3);
  Stage stage = facing_quad({});
  const TextureId atlas = stage.add(Texture{.image = noise_image({6, 8}, random), .mipmaps = false, .tiles = {2, 2}});
  stage.set(stage.materials().front(), {.base_color_map = {.texture = atlas, .offset = {-0.5f, 0.5f}}});
  for (const Size size : {Size{1, 1}, {1, 2}, {4, 5}}) {
    stage.set_texels(atlas, 6 - size.width, 8 - size.height, noise_image(size, random));
    expect_as_traced(stage, "albedo", 0.02);
  }
}

TEST(Meshes, ShowInTheFrameOfTheirEditAndLeaveNoTraceInAStill) {
  Stage stage = facing_quad(matte(0.5f));
  const MeshId mesh = stage.add(Box{});
  stage.add(Object{.mesh = mesh, .transform = {{0, 0.2, 0}, Rotation::about({1, 0, 1}, 0.5f)}});
  stage.add(DirectionalLight{});
  stage.render(compute);
  stage.shot.buffers = {"depth", "normal"};
  Renderer& renderer = shared_renderer(compute);
  for (const int segments : {20, 31}) {
    stage.set(mesh, Torus{0.02f * static_cast<float>(segments), 0.15f, segments});
    const Frame traced = shared_renderer(whitted).render_still(stage, stage.shot);
    for (int frame = 0; frame < (segments == 20 ? 16 : 1); ++frame) {
      const Frame drawn = renderer.render_frame(stage, stage.shot);
      EXPECT_LE(share_differing<float>(drawn.image("normal"), traced.image("normal"), 0.01), 0.002) << frame;
    }
  }
  const Frame still = renderer.render_still(stage, stage.shot), fresh = Renderer().render_still(stage, stage.shot);
  for (const char* buffer : {"depth", "normal"})
    EXPECT_EQ(share_differing<float>(still.image(buffer), fresh.image(buffer)), 0);
}

TEST(Lamps, ShineFromWhereAnArrayMovedThemFarFromTheOrigin) {
  constexpr double far = 1e7;
  Stage stage = Stage::matte_floor(0.5f, {far, 0, 0});
  const std::vector<LightId> ids{stage.add(PointLight{.position = {far, 9, 0}}), stage.add(PointLight{.intensity = 0}),
                                 stage.add(SpotLight{.direction = {0, 1, 0}})};
  const auto expect_lux = [&](float lux) {
    EXPECT_NEAR(stage.luminance_at({far, 0, 0}, compute), 0.5f * lux / pi, 1e-3f * lux);
  };
  expect_lux(100.0f / 81);
  stage.set_lights(ids, {std::vector<Point>{{far + 0.3, 0.4, 0}, {far, 1, 0}, {far, 2, 0}}});
  expect_lux(100 * 0.8f / 0.25f);
  stage.set_lights(ids, {.directions = std::vector<Vec3>(3, {0, -1, 0}), .intensities = std::vector{0.0f, 3.0f, 8.0f}});
  stage.set_lights(std::span(ids).last(1), {std::vector<Point>{{far, 0.5, 0}}});
  expect_lux(3 + 8 / 0.25f);
}

TEST(NormalMaps, BendAsInTheRayTracerWithAndWithoutTangentsAndMirrored) {
  Random random(3);
  Image bumps = noise_image({4, 4}, random);
  for (int texel = 0; texel < 16; ++texel) bumps.values<std::uint8_t>()[4 * texel + 2] = 255;
  ObjectId quad;
  Stage stage = facing_quad({}, &quad);
  stage.set(stage.materials().front(), {.double_sided = true, .normal_map = {stage.add(Texture{bumps})}});
  Mesh mesh = tessellate(Quad{{2, 2}});
  for (const std::size_t tangents : {0, 4}) {
    mesh.tangents.assign(tangents, {0.6f, 0, 0.8f, -1});
    stage.set(stage.get(quad).mesh, mesh);
    for (const Vec3 scale : {Vec3{1, 1, 1}, Vec3{-1, 1, 1}, Vec3{1, -1, 1}}) {
      stage.set_transform(quad, {.scale = scale});
      expect_as_traced(stage, "normal", 0.03);
    }
  }
}

TEST(Poses, MatchTheRayTracersFrameAfterFrame) {
  Random random(4);
  Mesh mesh = tessellate(Torus{.segments = 24});
  mesh.morph_targets.resize(2);
  for (const Vec3 p : mesh.positions) {
    mesh.joints.insert(mesh.joints.end(), {0, 1});
    mesh.weights.insert(mesh.weights.end(), {0.7f + p.x, 0.7f - p.x});
    mesh.morph_targets[1].positions.push_back({0, p.z * p.z, 0});
  }
  Stage stage;
  const MeshId shared = stage.add(mesh);
  const std::array joints{stage.add(Object{}), stage.add(Object{})};
  const ObjectId skinned = stage.add(Object{.mesh = shared});
  const ObjectId morphed = stage.add(Object{.mesh = shared, .transform = {{0, -0.8, 0}}});
  stage.set_skin(skinned, {.joints = {joints[0], joints[1]}});
  stage.shot = {.size = {100, 80}, .camera = Camera::looking_at({0, 1.5, 3}, {}), .samples = 1};
  for (int frame = 0; frame < 4; ++frame) {
    stage.set_transform(joints[frame % 2],
                        {random_point(random, 0.6f), Rotation::about({0, 0, 1}, random.between(-1, 1))});
    stage.set_morph_weights(frame < 2 ? morphed : skinned, {1, random.between(0.5f, 2)});
    expect_as_traced(stage, "depth", 1e-3, 0.002);
    expect_as_traced(stage, "normal", 0.02, 0.005);
  }
}

TEST(Realtime, RendersAnEmptySceneAndAnyOddSize) {
  Stage stage;
  stage.settings().set("environment.color", "1,2,3");
  for (const Size size : {Size{1, 1}, Size{3, 130}, Size{257, 2}}) {
    stage.shot = {.size = size, .camera = Camera{}};
    for (const RendererChoice& choice : {hardware, compute}) {
      EXPECT_TRUE(is_near(mean_color(stage.render(choice).image("light")), {1, 2, 3}, 1e-6f));
    }
  }
}

TEST(Realtime, DevelopsThePictureAsTheRayTracersDo) {
  Random random(5);
  Stage stage = facing_quad({});
  stage.set(stage.materials().front(),
            {.unlit = true,
             .base_color_map = {stage.add(Texture{.image = noise_image({9, 9}, random), .filter = Filter::nearest})}});
  stage.settings().set("bloom", "off");
  for (const char* curve : {"neutral", "agx", "aces", "none"}) {
    stage.settings().set("tonemap", curve);
    const Frame traced = stage.render(whitted, {"picture"});
    EXPECT_LT(share_differing<std::uint8_t>(stage.render(compute, {"picture"}).image(), traced.image(), 1), 0.001)
        << curve;
  }
}

TEST(Realtime, GoesOnAfterAFrameFails) {
  Stage stage = facing_quad({.base_color = {}, .emission = {2, 2, 2}});
  apply(compute, stage);
  Renderer renderer;
  const Shot small{.size = {8, 8}, .camera = stage.shot.camera, .buffers = {"light"}};
  const Frame before = renderer.render_still(stage, small);
  stage.settings().set("device", "99");
  EXPECT_TRUE(fails_with("99", [&] { renderer.render_still(stage, small); }));
  stage.settings().set("device", "auto");
  if (before.stats().device.starts_with("llvmpipe")) {
    EXPECT_TRUE(fails_with("out of GPU memory", [&] { renderer.render_still(stage, {.size = {16384, 16384}}); }));
  }
  EXPECT_TRUE(is_near(mean_color(renderer.render_frame(stage, small).image("light")), {2, 2, 2}, 1e-3f));
  EXPECT_TRUE(is_near(mean_color(before.image("light")), {2, 2, 2}, 1e-3f));
}

}  // namespace
}  // namespace rushlight
