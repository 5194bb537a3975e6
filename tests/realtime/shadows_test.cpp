#include "realtime/rig.hpp"
#include "realtime/shadows/records.h"

namespace rushlight {
namespace {

RendererChoice shadowed(const std::string& rasterizer = "compute") {
  return plain_realtime(rasterizer, {{"shadows", "on"}, {"shadows.method", "maps"}});
}

const RendererChoice by_default = with({{"shadows", "on"}});

/// Wherever the ray tracer's picture is even for a few pixels, real time must have the same light: no acne, no leak.
testing::AssertionResult matches_tracer(Stage& stage, const RendererChoice& renderer = shadowed()) {
  stage.shot.size = {96, 72};
  stage.shot.samples = 4;
  const Frame traced = stage.render(whitted, {"light", "id"});
  const Image& truth = traced.image("light");
  const Image light = stage.render(renderer).image("light");
  const float floor = 0.01f * mean_color(truth).r;
  int lit = 0, dark = 0;
  for (int y = 2; y < 70; ++y) {
    for (int x = 2; x < 94; ++x) {
      const float expected = red_at(truth, x, y);
      bool even = true;
      for (int i = 0; i < 25; ++i)
        even = even && std::abs(red_at(truth, x + i % 5 - 2, y + i / 5 - 2) - expected) <= 0.2f * expected;
      even = even && std::abs(mean_red(truth, {x - 1, y - 1}, {x + 2, y + 2}) - expected) <= 0.01f * expected;
      if (!even || traced.image("id").values<std::uint32_t>()[y * 96 + x] == 0) continue;
      ++(expected > 0 ? lit : dark);
      if (!(std::abs(red_at(light, x, y) - expected) <= 0.04f * expected + floor)) {
        return testing::AssertionFailure()
               << "pixel " << x << ", " << y << " is " << red_at(light, x, y) << ", not " << expected;
      }
    }
  }
  if (lit < 50 || dark < 20)
    return testing::AssertionFailure() << lit << " lit and " << dark << " dark pixels prove nothing";
  return testing::AssertionSuccess();
}

/// A thin wall and a floating slab, seen from the side that a light from -Z leaves dark.
Stage shadow_stage(Point center = {}) {
  Stage stage = Stage::matte_floor(0.5f, center);
  Material sheet = matte(0.5f);
  sheet.double_sided = true;
  stage.place(Quad{{1.5f, 0.4f}}, sheet, {{center.x - 0.9, 0.2, center.z}, upright});
  stage.place(Box{{1, 0.1f, 1}}, matte(0.5f), {{center.x + 0.9, 0.8, center.z}});
  stage.shot.camera = Camera::looking_at({center.x, 1.9, center.z + 3.2}, center);
  return stage;
}

class Rasterizers : public testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(Shadows, Rasterizers, testing::Values("compute", "hardware"));

TEST_P(Rasterizers, TheSunLeavesNoAcneAndNoGapAtAnyHeight) {
  for (const float degrees : {2.0f, 5.0f, 10.0f, 90.0f}) {
    Stage stage = shadow_stage();
    const float across = degrees == 90 ? 0 : std::cos(radians(degrees));
    stage.add(DirectionalLight{.direction = {0.1f * across, -std::sin(radians(degrees)), across}});
    EXPECT_TRUE(matches_tracer(stage, shadowed(GetParam()))) << degrees;
    EXPECT_TRUE(matches_tracer(stage, by_default)) << degrees;
  }
}

/// A smooth sheet of 8 m by 8, with waves along Z.
Mesh ripples(float wavelength, float steepest_slope) {
  constexpr int rows = 400;
  Mesh mesh;
  for (std::uint32_t row = 0; row <= rows; ++row) {
    const float z = 8.0f * static_cast<float>(row) / rows - 4, rate = 2 * pi / wavelength;
    const vec3 normal = glm::normalize(vec3(0, 1, -steepest_slope * std::cos(rate * z)));
    for (const float x : {-4.0f, 4.0f}) {
      mesh.positions.push_back({x, steepest_slope / rate * std::sin(rate * z), z});
      mesh.normals.push_back({normal.x, normal.y, normal.z});
    }
    if (row == rows) break;
    for (const std::uint32_t corner : {0, 2, 1, 1, 2, 3}) mesh.indices.push_back(2 * row + corner);
  }
  return mesh;
}

TEST(Shadows, RipplesThatAllFaceTheLightShadowNothing) {
  for (const bool is_sun : {true, false}) {
    Stage stage;
    stage.add(Object{.mesh = stage.add(ripples(0.2f, 0.15f)), .material = stage.add(matte(0.5f))});
    if (is_sun) stage.add(DirectionalLight{.direction = {0, -0.3f, 1}});
    if (!is_sun) stage.add(PointLight{.position = {0, 1.8, -5}});
    stage.shot.size = {32, 96};
    stage.shot.camera = Camera::looking_at({0, 4, 1}, {});
    const Image open = stage.render(compute).image("light"), light = stage.render(shadowed()).image("light");
    for (int y = 30; y < 66; ++y) EXPECT_NEAR(red_at(light, 16, y) / red_at(open, 16, y), 1, 0.01f) << is_sun << y;
  }
}

TEST_P(Rasterizers, MirroredAndCutOutCastersBlockALampWithNoRange) {
  Stage stage = shadow_stage();
  stage.place(Quad{{1.2f, 1.2f}}, chequered_mask(stage), {{-0.5, 2, 0.5}});
  stage.place(Box{{0.4f, 0.4f, 0.4f}}, matte(0.5f), {{0.3, 0.2, 1.2}, {}, {-1, 1, 1}});
  stage.add(PointLight{.position = {0, 4, -1}});
  EXPECT_TRUE(matches_tracer(stage, shadowed(GetParam())));
}

TEST_P(Rasterizers, GlassTintsAndBlendedSurfacesDim) {
  Stage stage = Stage::matte_floor(0.5f);
  stage.place(Quad{{2, 2}}, {.base_color = {0.9f, 0.5f, 0.2f}, .roughness = 0, .transmission = 1}, {{0, 2, 0}});
  stage.place(Quad{{2, 2}}, {.alpha = 0.25f, .alpha_mode = AlphaMode::blend}, {{0, 2.5, 0}});
  stage.place(Quad{{2, 2}}, {.alpha = 0.5f, .alpha_mode = AlphaMode::blend}, {{0, -1, 0}});
  stage.add(PointLight{.position = {0, 4, 0}, .intensity = 16 * pi / (0.5f * 0.75f)});
  EXPECT_TRUE(is_near(stage.color_at({0, 0, 0}, shadowed(GetParam())), {0.9f, 0.5f, 0.2f}, 0.01f));
}

TEST(Shadows, SpotsOfEveryKindAreRight) {
  for (const auto& [inner, outer] : {std::pair{1.0f, pi / 2}, {0.5f, 0.5f}, {0.85f, 0.9f}}) {
    Stage stage = shadow_stage();
    stage.add(
        SpotLight{.position = {0, 3, -1.5}, .direction = {0, -1, 0.5f}, .inner_angle = inner, .outer_angle = outer});
    EXPECT_TRUE(matches_tracer(stage)) << outer;
  }
}

TEST(Shadows, ALevelSpotIsRightAllTheWayRound) {
  for (int eighth = 0; eighth < 8; ++eighth) {
    const double x = std::sin(eighth * pi / 4.0), z = std::cos(eighth * pi / 4.0);
    Stage stage = Stage::matte_floor(0.5f);
    stage.place(Box{{0.5f, 0.7f, 0.5f}}, matte(0.5f), {{0, 0.35, 0}});
    stage.add(SpotLight{.position = {-4 * x, 1.5, -4 * z},
                        .direction = to_vec3(vec3(x, 0, z)),
                        .inner_angle = 0.7f,
                        .outer_angle = 0.8f});
    stage.shot.camera = Camera::looking_at({2.5 * x, 2.5, 2.5 * z}, {0.5 * x, 0, 0.5 * z});
    EXPECT_TRUE(matches_tracer(stage)) << eighth;
  }
}

TEST(Shadows, ACasterFarAboveTheViewCasts) {
  Stage stage = shadow_stage();
  stage.place(Box{}, matte(0.5f), {{-0.5, 200, 1}});
  stage.add(DirectionalLight{});
  EXPECT_TRUE(matches_tracer(stage));
}

TEST(Shadows, NothingShimmersFarFromTheOrigin) {
  Stage stage = Stage::matte_floor(0.5f, {1e4, 0, 1e4});
  for (int x = 0; x < 5; ++x)
    stage.place(Box{{0.3f, 0.1f, 0.5f}}, matte(0.5f), {{1e4 + 0.7 * x, 3, 1e4}, Rotation::about({0, 1, 0}, 0.4f)});
  stage.add(DirectionalLight{.direction = {0.05f, -1, 0.02f}});
  apply(shadowed(), stage);
  // From 1.5 m with a focal length of 48, a step of 7/32 m moves the floor by 7 pixels.
  Renderer renderer;
  Image last;
  int changed = 0;
  for (int step = 0; step < 12; ++step) {
    const double x = 1e4 + step * 7 / 32.0;
    const Shot shot{{64, 32},
                    Camera::looking_at({x, 1.5, 1e4}, {x, 0, 1e4}, Calibrated{48, 48, 31.5, 15.5}, {0, 0, -1}),
                    {"light"}};
    Image light = renderer.render_frame(stage, shot).image("light");
    EXPECT_LT(mean_color(light).r, 0.95f * 0.5f / pi);
    for (int pixel = 0; pixel < 57 * 32 && step > 0; ++pixel) {
      changed += std::abs(red_at(light, pixel % 57, pixel / 57) - red_at(last, pixel % 57 + 7, pixel / 57)) > 0.002f;
    }
    last = std::move(light);
  }
  // When a cascade moves on, rounding can flip a texel whose centre lies on an edge. A cascade off the grid would
  // change whole outlines.
  EXPECT_LE(changed, 2);
}

/// The lit share along x of the floor round `center`, under a roof whose edge is at `edge`.
std::vector<float> penumbra(const Light& light, Point edge, Point center, const RendererChoice& renderer) {
  Stage stage = Stage::matte_floor(0.5f);
  stage.add(light);
  stage.shot = {{128, 8},
                Camera::looking_at({center.x, 0.9, center.z}, center, Calibrated{90, 90, 63.5, 3.5}, {0, 0, -1})};
  stage.shot.samples = 64;
  const Image open = stage.render(renderer).image("light");
  stage.place(Quad{{8, 16}}, matte(0.5f), {{edge.x - 4, edge.y, edge.z}});
  const Image shaded = stage.render(renderer).image("light");
  std::vector<float> shares(128);
  for (int x = 0; x < 128; ++x) shares[x] = mean_red(shaded, {x, 0}, {x + 1, 8}) / mean_red(open, {x, 0}, {x + 1, 8});
  return shares;
}

/// The area under s(1 - s), which grows in step with the width of an edge of any one shape.
float width_of(const std::vector<float>& shares) {
  float sum = 0;
  for (const float share : shares) sum += share * (1 - share);
  return sum;
}

TEST(Shadows, PenumbrasAreAsWideAsTheTracers) {
  const std::array<Light, 3> lights{PointLight{.position = {0, 4, 0}, .radius = 0.25f},
                                    SpotLight{.position = {0, 4, 0}, .direction = {0, -1, 0}, .radius = 0.25f},
                                    DirectionalLight{.angular_diameter = 0.1f}};
  for (const Light& light : lights) {
    const double tolerance = std::holds_alternative<DirectionalLight>(light) ? 0.12 : 0.02;
    for (const double height : {1.2, 2.2}) {
      const float expected = width_of(penumbra(light, {0, height, 0}, {}, whitted));
      EXPECT_NEAR(width_of(penumbra(light, {0, height, 0}, {}, shadowed())) / expected, 1, tolerance)
          << light.index() << " at " << height;
    }
  }
}

TEST(SunRays, APenumbraFollowsTheShareOfTheDiscThatShows) {
  // From 2.2 m below the edge, the disc's radius spans 10 of the pixels of 1 cm.
  const float radius = 0.1f / 2.2f;
  const std::vector<float> shares =
      penumbra(DirectionalLight{.angular_diameter = 2 * radius}, {0, 2.2, 0}, {}, by_default);
  for (int x = 0; x < 128; ++x) {
    const float past_center = std::clamp((static_cast<float>(x) - 63.5f) / 10, -1.0f, 1.0f);
    const float segment = std::acos(past_center) - past_center * std::sqrt(1 - past_center * past_center);
    EXPECT_NEAR(shares[x], 1 - segment / pi, 0.04) << x;
  }
}

TEST(SunRays, ALowHardSunHasAHardEdge) {
  Stage stage = Stage::matte_floor(0.5f);
  const double height = 1, length = height / std::tan(radians(5.0));
  stage.place(Box{{1, 1, 8}}, matte(0.5f), {{-length - 0.5, height / 2, 0}});
  stage.add(DirectionalLight{.direction = to_vec3(vec3(length, -height, 0)), .intensity = 1});
  const float lit = 0.5f / pi * std::sin(radians(5.0f));
  EXPECT_EQ(stage.luminance_at({-0.01, 0, 0}, by_default), 0);
  EXPECT_NEAR(stage.luminance_at({0.01, 0, 0}, by_default), lit, 0.01f * lit);
}

TEST(SunRays, NoneGetsIntoARoomOfSheets) {
  Stage stage = Stage::matte_floor(0.5f);
  Material sheet = matte(0.5f);
  sheet.double_sided = true;
  stage.place(Box{{6, 3, 6}}, sheet, {{0, 1.5, 0}});
  stage.add(DirectionalLight{.direction = {0.8f, -0.5f, 0.4f}, .angular_diameter = 0.0093f});
  stage.shot = {{128, 96}, Camera::looking_at({2, 1.5, 2.5}, {-3, 0, -3})};
  EXPECT_GT(mean_color(stage.render(compute).image("light")).r, 0);
  EXPECT_EQ(mean_color(stage.render(by_default).image("light")).r, 0);
}

TEST(SunRays, ADynamicSurfaceBetweenTwoPanesHasTheTintOfOne) {
  Stage stage;
  stage.add(Object{.mesh = stage.add(Quad{{2, 2}}),
                   .material = stage.add(matte(0.5f)),
                   .cast_shadows = CastShadows::dynamic_caster});
  stage.place(Quad{{2, 2}}, {.alpha = 0.25f, .alpha_mode = AlphaMode::blend}, {{0, 2, 0}});
  stage.place(Quad{{2, 2}}, {.alpha = 0.5f, .alpha_mode = AlphaMode::blend}, {{0, -1, 0}});
  stage.add(DirectionalLight{.intensity = 1});
  EXPECT_NEAR(stage.luminance_at({}, by_default), 0.75f * 0.5f / pi, 0.001f);
}

TEST(SunRays, TakeOverPastTheLastCascade) {
  Stage stage;
  stage.place(Quad{{8000, 8000}}, matte(0.5f));
  stage.place(Box{{0.2f, 0.2f, 0.2f}}, matte(0.5f), {{0, 30, -2000}});
  stage.add(DirectionalLight{.intensity = 1});
  stage.add(Object{.mesh = stage.add(Box{}), .transform = {{0, 300, 50}}});  // It puts the camera within the scene.
  for (const RendererChoice& renderer : {shadowed(), by_default}) {
    const auto luminance = [&](double x) {
      stage.shot = {{4, 4}, Camera::looking_at({x, 200, 0}, {x, 0, -2000}, Perspective{2e-6f})};
      return mean_color(stage.render(renderer).image("light")).r;
    };
    EXPECT_EQ(luminance(0), 0);
    EXPECT_NEAR(luminance(0.2), 0.5f / pi, 0.002f);
  }
}

TEST(Shadows, TheWidestFilterShowsNoSeamAtACubesEdge) {
  // The edge between the faces that look down and along +X meets the floor at x = 2.
  const PointLight light{.position = {0, 2, 0}, .radius = 0.35f};
  const std::vector<float> expected = penumbra(light, {1, 1, 0}, {2, 0, 0}, whitted);
  const std::vector<float> actual = penumbra(light, {1, 1, 0}, {2, 0, 0}, shadowed());
  for (int x = 32; x < 96; ++x) {
    EXPECT_NEAR(actual[x], expected[x], 0.1) << x;
    EXPECT_NEAR(actual[x + 1], actual[x], 0.06) << x;
  }
}

TEST(Shadows, TheShortWayToTheNextCubeFaceMatchesTheWayThroughTheWorld) {
  using namespace realtime;
  Random random(5);
  for (std::uint32_t trial = 0; trial < 600; ++trial) {
    const std::uint32_t face = trial % 6;
    const vec3 row = to_glm(random_direction(random));
    const vec2 uv = vec2(row) * (1.2f / std::max(std::abs(row.x), std::abs(row.y)));
    const std::uint32_t next = cube_face_of(from_cube_face(vec3(uv, 1), face));
    ASSERT_EQ(next_cube_face(face, uv), next);
    ASSERT_EQ(to_next_cube_face(row, face, uv), to_cube_face(from_cube_face(row, face), next));
  }
}

TEST_P(Rasterizers, TheFirstDynamicCasterLeavesTheStaticShadowsWhole) {
  Stage stage = shadow_stage();
  stage.add(PointLight{.position = {0, 2, -2}});
  apply(shadowed(GetParam()), stage);
  const Shot shot{{48, 36}, stage.shot.camera, {"light"}};
  Renderer renderer;
  const Image before = renderer.render_frame(stage, shot).image("light");
  stage.add(Object{.mesh = stage.add(Box{}), .transform = {{0, 30, -2}}, .cast_shadows = CastShadows::dynamic_caster});
  EXPECT_EQ(share_differing<float>(renderer.render_frame(stage, shot).image("light"), before), 0);
}

TEST(Shadows, OnlyTheFaceAndLayerOfAChangeAreRedrawn) {
  Stage stage = Stage::matte_floor(0.5f);
  apply(shadowed(), stage);
  stage.shot.camera = Camera::looking_at({0, 2, 9}, {0, 2, 0});
  const LightId lamp = stage.add(PointLight{.position = {0, 4, 0}, .range = 6});
  const MeshId shape = stage.add(Cylinder{0.3f, 0.9f});
  const ObjectId drum =
      stage.add(Object{.mesh = shape, .transform = {{0, 0.45, 0}}, .cast_shadows = CastShadows::dynamic_caster});
  const ObjectId crate = stage.add(Object{.mesh = shape, .transform = {{-1, 0.45, 0}}});
  Renderer renderer;
  const auto faces = [&] {
    const FrameStats stats = renderer.render_frame(stage, stage.shot).stats();
    return std::pair(stats.shadow_faces_static, stats.shadow_faces_dynamic);
  };
  EXPECT_EQ(faces(), std::pair(6, 6));
  EXPECT_EQ(faces(), std::pair(0, 0));
  stage.set_transform(drum, {{0.5, 0.45, 0}});
  EXPECT_EQ(faces(), std::pair(0, 1));
  stage.set_transform(drum, {{15, 0.45, 0}});
  EXPECT_EQ(faces(), std::pair(0, 1));
  stage.set_transform(drum, {{16, 0.45, 0}});
  EXPECT_EQ(faces(), std::pair(0, 0));
  stage.set_transform(crate, {{-1.2, 0.45, 0}});
  EXPECT_EQ(faces(), std::pair(1, 1));
  stage.set(lamp, PointLight{.position = {0, 4, 0}, .intensity = 5, .range = 6});
  EXPECT_EQ(faces(), std::pair(0, 0));
  stage.set(lamp, PointLight{.position = {0, 4.1, 0}, .range = 6});
  EXPECT_EQ(faces(), std::pair(6, 6));

  // A stale face waits until the camera needs it.
  const Camera home = *std::exchange(stage.shot.camera, Camera::looking_at({0, 2, 9}, {0, 2, 20}));
  stage.set_transform(crate, {{-1.4, 0.45, 0}});
  EXPECT_EQ(faces(), std::pair(0, 0));
  stage.shot.camera = home;
  EXPECT_EQ(faces(), std::pair(1, 1));
}

/// Makes one random change to a scene of shapes and lights.
struct RandomEditor {
  Stage& stage;
  Random random{11};
  std::vector<ObjectId> objects = scatter_shapes(stage, random, 14, 3);
  std::vector<LightId> lights;
  MaterialId changing = stage.add(chequered_mask(stage));

  Light any_light() {
    const Point position = random_point(random, 4);
    const float radius = random.chance(0.5f) ? 0.1f : 0;
    if (random.chance(0.5f)) return PointLight{.position = position, .range = random.between(3, 8), .radius = radius};
    return SpotLight{.position = position,
                     .direction = random_direction(random),
                     .outer_angle = random.between(0.4f, 1.5f),
                     .radius = radius};
  }

  void edit() {
    ObjectId& id = objects[random.below(objects.size())];
    Object object = stage.get(id);
    Material material = stage.get(changing);
    switch (random.below(10)) {
      case 0:
      case 1: object.transform.position = random_point(random, 3); break;
      case 2: stage.remove(std::exchange(id, scatter_shapes(stage, random, 1, 3)[0])); return;
      case 3: object.visible = !object.visible; break;
      case 4: object.cast_shadows = static_cast<CastShadows>(random.below(3)); break;
      case 5: object.material = changing; break;
      case 6:
        material.alpha_mode = static_cast<AlphaMode>(random.below(3));
        material.base_color_map.offset.x += 0.1f;
        stage.set(changing, material);
        return;
      case 7: stage.set(lights[random.below(lights.size())], any_light()); return;
      case 8: stage.shot.camera = Camera::looking_at(random_point(random, 7), random_point(random, 2)); return;
      default: stage.remove(std::exchange(lights[random.below(lights.size())], stage.add(any_light()))); return;
    }
    stage.set(id, object);
  }
};

TEST_P(Rasterizers, EveryCachedFrameEqualsTheUncachedOne) {
  Stage stage = Stage::matte_floor(0.5f, {0, -3, 0});
  RandomEditor editor{stage};
  for (std::size_t i = 0; i < editor.objects.size(); i += 2) {
    Object object = stage.get(editor.objects[i]);
    object.cast_shadows = CastShadows::dynamic_caster;
    if (i % 6 == 0) object.material = editor.changing;
    stage.set(editor.objects[i], object);
  }
  for (int light = 0; light < 5; ++light) editor.lights.push_back(stage.add(editor.any_light()));
  stage.add(DirectionalLight{.direction = {0.3f, -1, 0.2f}, .intensity = 5});
  apply(shadowed(GetParam()), stage);
  stage.shot = {{48, 36}, Camera::looking_at({0, 2, 8}, {}), {"light"}};
  Renderer cached, uncached;
  int saved = 0;
  for (int frame = 0; frame < 36; ++frame) {
    editor.edit();
    // A long lens asks for more than the atlas holds.
    if (frame == 28) stage.shot.camera = Camera::looking_at({0, 0, 6}, {}, Perspective{0.06f});
    for (int more = 0; frame == 28 && more < 14; ++more) editor.lights.push_back(stage.add(editor.any_light()));
    if (frame == 30) stage.shot.camera = Camera::looking_at({0, 2, 8}, {});
    stage.settings().set("shadows.cache", "on");
    const Frame kept = cached.render_frame(stage, stage.shot);
    stage.settings().set("shadows.cache", "off");
    const Frame redrawn = uncached.render_frame(stage, stage.shot);
    ASSERT_EQ(share_differing<float>(kept.image("light"), redrawn.image("light")), 0) << "frame " << frame;
    saved += redrawn.stats().shadow_faces_static - kept.stats().shadow_faces_static;
  }
  EXPECT_GT(saved, 200);
}

}  // namespace
}  // namespace rushlight
