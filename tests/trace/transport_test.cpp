// How the ray tracers carry light, against closed forms and against Cycles.
#include "image/flip.hpp"
#include "light/game_effects.hpp"
#include "light/product_shot.hpp"
#include "rushlight/demos.hpp"
#include "rushlight/error.hpp"
#include "rushlight/load.hpp"
#include "support/geometry.hpp"
#include "support/rare_layer_scenes.hpp"
#include "trace/tracers.hpp"

namespace rushlight {

INSTANTIATE_TEST_SUITE_P(Traced, EveryRenderer, testing::Values(whitted_tracer, path_tracer),
                         testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Traced, ProductShot, testing::Values(whitted_tracer, path_tracer),
                         testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Traced, BothTracers, testing::Values(whitted_tracer, path_tracer),
                         testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Traced, MaskedShadows, testing::Values(whitted_tracer, path_tracer),
                         testing::PrintToStringParamName());

namespace {

const Rotation upside_down = Rotation::about({1, 0, 0}, pi);

/// A unit sky, and a camera whose picture a ball of radius 0.5 at the origin fills.
Stage furnace() {
  Stage stage;
  stage.settings().set("environment.color", "1,1,1");
  stage.shot = {
      .size = {16, 16}, .camera = Camera::looking_at({0, 0, 3}, {}, Orthographic{0.7f}), .samples = 64, .bounces = 200};
  return stage;
}

float mean_of(Stage& stage, const RendererChoice& renderer) {
  return mean_color(stage.render(renderer).image("light")).g;
}

TEST(Furnace, WhiteMatteShapesVanish) {
  Stage stage = furnace();
  for (const double z : {0.0, -0.3})
    stage.place(Torus{0.25f, 0.15f}, matte(1), {{0, 0, z}, Rotation::about({1, 0, 0}, 1.2f)});
  EXPECT_NEAR(mean_of(stage, path_tracer), 1, 0.005);
}

TEST_P(BothTracers, MirrorAndGlassVanishInAFurnace) {
  for (const Material& material : {Material{.base_color = {1, 1, 1}, .metallic = 1, .roughness = 0}, solid_glass()}) {
    Stage stage = furnace();
    stage.place(Sphere{}, material);
    EXPECT_NEAR(mean_of(stage, GetParam()), 1, 0.003);
  }
}

TEST_P(BothTracers, RoughestMetalIsTintedTwiceWhereOneFacetDoesNotReturnTheLight) {
  // At alpha 1, D is 1 / pi and the visibility is 1 / (2 (1 + cos)) head on, which integrate to 1 - ln 2.
  Stage stage = furnace();
  stage.place(Box{}, {.base_color = {0.5f, 0.5f, 0.5f}, .metallic = 1, .roughness = 1});
  EXPECT_NEAR(mean_of(stage, GetParam()), 0.5 * (1 - std::log(2)) + 0.25 * std::log(2), 0.002);
}

TEST(Furnace, EachBounceInAGlowingRoomAddsATermOfTheSeries) {
  Stage stage;
  stage.place(Box{{8, 8, 8}},
              {.base_color = {0.5f, 0.5f, 0.5f}, .emission = {1, 1, 1}, .double_sided = true, .specular = 0});
  stage.shot.camera = Camera::looking_at({0, 0, 1}, {});
  for (const int bounces : {0, 1, 30}) {
    stage.shot.bounces = bounces;
    EXPECT_NEAR(mean_of(stage, path_tracer), 2 - std::pow(0.5, bounces + 1), 0.004) << bounces << " bounces";
  }
}

TEST_P(BothTracers, TintedSlabFollowsSnellFresnelAndBeer) {
  constexpr double ior = 1.5, thickness = 0.5, incidence = pi / 3;
  const double refraction = std::asin(std::sin(incidence) / ior);
  const double across = std::pow(std::sin(incidence - refraction) / std::sin(incidence + refraction), 2);
  const double along = std::pow(std::tan(incidence - refraction) / std::tan(incidence + refraction), 2);
  const double passed = std::pow(1 - (across + along) / 2, 2);
  const auto tinted = [&](double color) {
    return static_cast<float>(passed * std::pow(color, thickness / std::cos(refraction) / 2));
  };

  Stage stage;
  Material glass = solid_glass();
  glass.attenuation_color = {0.9f, 0.5f, 0.1f};
  glass.attenuation_distance = 2;
  stage.place(Box{{20, thickness, 20}}, glass, {{0, -thickness / 2, 0}});
  // A target 1 m under the slab, so small that only the ray that bends as Snell says finds it.
  const double reach = thickness * std::tan(refraction) + std::tan(incidence);
  stage.place(Quad{{0.02f, 0.02f}}, glowing(1), {{0, -thickness - 1, -reach}});
  stage.eye_offset = {0, 0.5f, std::sqrt(0.75f)};
  stage.shot.samples = 256;
  EXPECT_TRUE(is_near(stage.color_at({}, GetParam()), {tinted(0.9), tinted(0.5), tinted(0.1)}, 0.004f));
}

TEST_P(BothTracers, PrismReflectsTotallyInside) {
  // In through the top of a cube at 45°, off a side at 62°, and out through the bottom, back the way it came.
  Stage stage;
  stage.place(Box{}, solid_glass(), {{0, -0.5, 0}});
  const double inside = std::tan(std::asin(std::sqrt(0.5) / 1.5));
  stage.place(Quad{{0.02f, 0.02f}}, glowing(1), {{0, -2, -0.5 + (inside - 0.2) + 1}});
  stage.shot.samples = 256;
  // Fresnel's reflectance at 45° is 0.0502.
  EXPECT_NEAR(stage.luminance_at({0, 0, -0.3}, GetParam()), std::pow(1 - 0.0502, 2), 0.004);
}

TEST_P(BothTracers, SphereJustInsideAGlassShellIsSeen) {
  Stage stage;
  stage.place(Sphere{1}, solid_glass());
  stage.place(Sphere{0.9999f}, glowing(1));
  stage.eye_offset = {0, 1, 0};
  EXPECT_NEAR(stage.luminance_at({0, 1, 0}, GetParam()), 0.96, 0.003);
}

TEST_P(BothTracers, NoSurfaceShadowsItselfAtAnyScale) {
  for (const float scale : {1e-3f, 1.0f, 1e6f}) {
    Stage stage;
    const Rotation tilt = Rotation::about({1, 0, 0}, 0.3f);
    const Point middle{3.0 * scale, 2.0 * scale, -7.0 * scale};
    stage.place(Box{{9, 0.01f, 9}}, matte(0.5f), {middle, tilt, {scale, scale, scale}});
    stage.add(DirectionalLight{.direction = {0, -std::cos(1.8f), -std::sin(1.8f)}, .intensity = 2 * pi});
    stage.shot.samples = 4;
    stage.shot.camera =
        Camera::looking_at({middle.x + scale, middle.y + 2 * scale, middle.z}, middle, Perspective{0.8f, scale / 9});
    const Frame frame = stage.render(GetParam());
    for (int pixel = 0; pixel < 32 * 24; ++pixel) {
      ASSERT_NEAR(color_at(frame.image("light"), pixel % 32, pixel / 32).g, std::cos(1.5), 1e-4) << "scale " << scale;
    }
  }
}

TEST_P(BothTracers, NormalMapAtAGrazingAngleLeavesNoBlackPixel) {
  Texture bumps{.image = Image({16, 16}, 4, PixelType::uint8), .filter = Filter::nearest};
  Random random(2);
  int channel = 0;
  for (std::uint8_t& value : bumps.image.values<std::uint8_t>()) value = channel++ % 4 < 2 ? random.below(256) : 190;
  for (const float metallic : {0.0f, 1.0f}) {
    Stage stage = furnace();
    stage.place(Quad{{40, 40}},
                {.base_color = {1, 1, 1}, .metallic = metallic, .roughness = 0, .normal_map = {stage.add(bumps)}});
    stage.shot.camera = Camera::looking_at({0, 0.3, 9}, {}, Perspective{0.03f});
    const Frame frame = stage.render(GetParam());
    for (int pixel = 0; pixel < 256; ++pixel) ASSERT_GT(color_at(frame.image("light"), pixel % 16, pixel / 16).g, 0.5);
  }
}

/// The share of a matte point's view that a square of side 2 takes, 1 above it (Howell's catalogue, B-3, four times).
const double square_form_factor = 4 / pi * std::sqrt(0.5) * std::atan(std::sqrt(0.5));

TEST_P(BothTracers, GlowingSquareLightsAFloorByItsFormFactorEvenIfMirrored) {
  for (const float mirror : {1.0f, -1.0f}) {
    Stage stage = Stage::matte_floor(0.5f);
    stage.place(Quad{{2, 2}}, glowing(10), {{0, 1, 0}, upside_down, {mirror, 1, 1}});
    stage.eye_offset = {0, 0.5f, 0.5f};
    EXPECT_NEAR(stage.luminance_at({}, GetParam()), 5 * square_form_factor, 0.015);
  }
}

TEST_P(BothTracers, LampsLightAFloorByTheirFormFactors) {
  Stage stage = Stage::matte_floor(0.5f);
  stage.eye_offset = {0, 0.5f, 0.5f};
  const LightId lamp = stage.add(RectangleLight{.position = {0, 1, 0}, .size = {2, 2}, .luminance = 10});
  EXPECT_NEAR(stage.luminance_at({}, GetParam()), 5 * square_form_factor, 0.015);
  stage.set(lamp, RectangleLight{.position = {0, 6, 0}, .size = {2, 2}, .luminance = 10});
  EXPECT_NEAR(stage.luminance_at({}, GetParam()), 5 * 4 / pi / std::sqrt(37) * std::atan(1 / std::sqrt(37)), 2e-4);
  stage.set(lamp, SphereLight{.position = {3, 4, 0}, .radius = 2, .luminance = 10});
  EXPECT_NEAR(stage.luminance_at({}, GetParam()), 5 * 0.16 * 0.8, 0.003);
}

TEST_P(BothTracers, ShadowsPassThroughBlendedAndClearSurfacesDimmed) {
  Stage stage = Stage::matte_floor(0.5f);
  stage.add(DirectionalLight{.intensity = 2 * pi});
  stage.place(Quad{}, {.alpha = 0.25f, .alpha_mode = AlphaMode::blend}, {{0, 3, 0}});
  stage.place(Quad{}, {.base_color = {1, 0.5f, 0.2f}, .roughness = 0, .transmission = 1}, {{0, 4, 0}});
  stage.shot.bounces = 0;
  EXPECT_TRUE(is_near(stage.color_at({}, GetParam()), {0.75f, 0.375f, 0.15f}, 0.002f));
}

TEST_P(BothTracers, AnEdgeHidesItsShareOfALightsDisc) {
  Stage stage = Stage::matte_floor(0.5f);
  stage.add(DirectionalLight{.intensity = 2 * pi, .angular_diameter = 2 * std::atan(0.1f)});
  // The edge is half a radius from the disc's centre, and cuts off a segment of 120°.
  stage.place(Quad{{4, 4}}, matte(0), {{2.25, 5, 0}});
  EXPECT_NEAR(stage.luminance_at({}, GetParam()), 1 - (2 * pi / 3 - std::sqrt(0.75)) / (2 * pi), 0.006);
}

TEST_P(BothTracers, AnObjectThatIsScaledFlatIsStillThere) {
  Stage stage;
  stage.place(Quad{{4, 4}}, matte(0.5f), {.scale = {3, 0, 3}});
  stage.add(DirectionalLight{.direction = {0, -1, 0}, .intensity = 10});
  EXPECT_NEAR(stage.luminance_at({1, 0, 1}, GetParam()), 0.5 * 10 / pi, 0.01);
}

TEST_P(BothTracers, TwoBlendedMirrorsThatGlowSumTheirSeries) {
  Stage stage;
  const Material mirror{.base_color = {1, 1, 1},
                        .metallic = 1,
                        .roughness = 0,
                        .emission = {1, 1, 1},
                        .alpha = 0.98f,
                        .alpha_mode = AlphaMode::blend,
                        .double_sided = true};
  for (const double height : {0, 1}) stage.place(Quad{{400, 400}}, mirror, {{0, height, 0}});
  stage.eye_offset = {0.01f, 0.5f, 0};
  stage.shot.bounces = 58;
  // Each of the 60 surfaces that a ray reaches glows by its alpha, and reflects by it.
  EXPECT_NEAR(stage.luminance_at({}, GetParam()) / (0.98 * (1 - std::pow(0.98, 60)) / 0.02), 1, 0.03);
}

TEST_P(BothTracers, SkinsAndMorphsMoveWhatIsTraced) {
  Stage stage;
  Mesh mesh = tessellate(Quad{});
  mesh.morph_targets = {{.positions = std::vector(mesh.positions.size(), Vec3{0, 1, 0})}};
  mesh.joints.assign(4 * mesh.positions.size(), 0);
  mesh.weights.assign(mesh.joints.size(), 0.25f);
  const ObjectId sheet = stage.add(Object{.mesh = stage.add(mesh)}), joint = stage.add(Object{});
  stage.set_skin(sheet, {.joints = {joint}});
  const Shot shot{
      .size = {3, 3}, .camera = Camera::looking_at({0, 9, 0}, {}, Perspective{0.01f}, {0, 0, 1}), .buffers = {"depth"}};
  stage.settings().set("tracer.backend", tested_backend);
  Renderer& renderer = shared_renderer(GetParam());
  EXPECT_NEAR(color_at(renderer.render_still(stage, shot).image("depth"), 1, 1).r, 9, 1e-4);
  for (const float step : {1.0f, 2.0f, 3.0f}) {
    stage.set_morph_weights(sheet, {step / 4});
    stage.set_transform(joint, {{0, step, 0}});
    EXPECT_NEAR(color_at(renderer.render_frame(stage, shot).image("depth"), 1, 1).r, 9 - 1.25 * step, 1e-4);
  }
}

TEST_P(BothTracers, ThePictureIsTheSameAtAnyThreadCount) {
  const auto render = [&](int threads) {
    // A new scene, so that all is built again. It has enough triangles and lights for the parallel parts of both
    // builds.
    Demo demo{on_tested_backend(make_demo("glass").scene)};
    demo.scene.add(Object{demo.scene.add(Torus{2, 0.1f, 256}), demo.scene.add(glowing(50))});
    const Shot shot{.size = {45, 27}, .buffers = {"light"}, .samples = 2, .threads = threads};
    return shared_renderer(GetParam()).render_still(demo.scene, shot).image("light");
  };
  const Image alone = render(1);
  EXPECT_GT(mean_color(alone).g, 1);
  for (const int threads : {2, 7}) EXPECT_TRUE(same_bits(alone, render(threads)));
}

TEST(Cornell, DenoisingBringsAFewSamplesCloserToCycles) {
  const std::filesystem::path data = TRACE_DATA;
  const Scene scene = on_tested_backend(load_scene(data / "cornell.gltf"));
  const auto compare = [&](bool denoise) {
    const Shot shot{.size = {64, 64}, .buffers = {"light"}, .samples = 8, .bounces = 8, .denoise = denoise};
    return compare_images(shared_renderer(path_tracer).render_still(scene, shot).image("light"),
                          read_image(data / "cornell.pfm"));
  };
  const Comparison denoised = compare(true), noisy = compare(false);
  EXPECT_LT(denoised.flip, noisy.flip);
  EXPECT_LT(denoised.rmse, noisy.rmse / 2);
  EXPECT_NEAR(denoised.mean / noisy.mean, 1, 0.01);
}

TEST(Denoising, KeepsATextureInAMirrorAndASmallLampSharp) {
  // Under an even sky, a floor of albedo a shows a of its light, and so does its image in a perfect mirror, if that is
  // too small to shade it.
  Stage stage;
  stage.settings().set("environment.color", "1,1,1");
  stage.place(Quad{{200, 200}}, matte(0.2f), {{-100, 0, 0}});
  stage.place(Quad{{200, 200}}, matte(0.3f), {{100, 0, 0}});
  stage.place(Quad{{0.2f, 0.2f}}, Material{.base_color = {1, 1, 1}, .metallic = 1, .roughness = 0},
              {{0, 10, 0}, Rotation::about({1, 0, 0}, pi)});
  Shot shot{.size = {32, 32},
            .camera = Camera::looking_at({0, 9.9, 0}, {0, 10, 0}, Perspective{radians(20), 0.01f}, {0, 0, 1}),
            .buffers = {"light"},
            .samples = 4,
            .denoise = true};
  const Scene mirrored = on_tested_backend(std::move(stage));
  const Image edge = Renderer(RendererKind::path).render_still(mirrored, shot).image("light");
  for (int y = 0; y < 32; ++y) {
    const auto [dark, pale] = std::minmax({color_at(edge, 15, y).g, color_at(edge, 16, y).g});
    ASSERT_NEAR(dark, 0.2, 0.02);
    ASSERT_NEAR(pale, 0.3, 0.03);
  }

  // A lamp of less than a pixel, with nothing behind it, keeps its light in the pixels that see it.
  Stage night;
  night.add(SphereLight{.position = {0, 0, -10}, .radius = 0.05f});
  shot.camera = Camera::looking_at({0, 0, 0}, {0, 0, -1}, Perspective{radians(20)});
  shot.samples = 16;
  const Image lamp =
      Renderer(RendererKind::path).render_still(on_tested_backend(std::move(night)), shot).image("light");
  EXPECT_GT(color_at(lamp, 15, 15).g, 50);
  EXPECT_LT(color_at(lamp, 13, 15).g, 0.01);
}

TEST(Cornell, MatchesCycles) {
  const std::filesystem::path data = TRACE_DATA;
  const Scene scene = on_tested_backend(load_scene(data / "cornell.gltf"));
  for (const auto& [bounces, file] : {std::pair{0, "cornell_direct.pfm"}, {8, "cornell.pfm"}}) {
    const Shot shot{.size = {64, 64}, .buffers = {"light"}, .samples = 512, .bounces = bounces};
    const Image ours = shared_renderer(path_tracer).render_still(scene, shot).image("light"),
                theirs = read_image(data / file);
    EXPECT_TRUE(is_near(mean_color(ours), mean_color(theirs), 0.001f)) << file;
    double difference = 0;
    for (int pixel = 0; pixel < 64 * 64; ++pixel) {
      difference += std::abs(color_at(ours, pixel % 64, pixel / 64).r - color_at(theirs, pixel % 64, pixel / 64).r);
    }
    EXPECT_LT(difference / (64 * 64), 0.02 * mean_color(theirs).r) << file;
  }
}

TEST_P(BothTracers, DispersiveGlassPartsRedFromBlue) {
  expect_glass_to_part_red_from_blue(GetParam());
}

TEST_P(BothTracers, PaperShowsTheShadowsBehindIt) {
  expect_paper_to_show_the_shadows_behind_it(GetParam());
}

TEST(PathTracer, PaperLightsWhatIsUnderIt) {
  expect_paper_to_light_what_is_under_it(path_tracer);
}

TEST_P(BothTracers, AnEmitterThatCastsNoShadowShowsInAMirrorAndLightsNothing) {
  Stage stage;
  stage.add(Object{.mesh = stage.add(Box{{8, 1, 8}}),
                   .material = stage.add(Material{.base_color = {}, .emission = {3, 3, 3}, .specular = 0}),
                   .transform = {{0, 3, 0}},
                   .cast_shadows = CastShadows::disabled});
  stage.place(Quad{}, matte(1));
  stage.place(Quad{}, {.base_color = {1, 1, 1}, .metallic = 1, .roughness = 0}, {{2, 0, 0}});
  EXPECT_EQ(stage.luminance_at({}, GetParam()), 0);
  EXPECT_NEAR(stage.luminance_at({2, 0, 0}, GetParam()), 3, 0.01);
}

}  // namespace
}  // namespace rushlight
