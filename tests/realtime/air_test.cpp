// Fog, dust and cookies.
#include "realtime/rig.hpp"
#include "rushlight/demos.hpp"
#include "rushlight/volumes.hpp"

namespace rushlight {
namespace {

const RendererChoice air_by_maps = with({{"shadows", "on"}, {"shadows.method", "maps"}});
const RendererChoice air_by_rays = with({{"shadows", "on"}, {"shadows.method", "rays"}});

/// Single scattering along -Z from the origin, from a lamp of 100 cd at (0, 1, -4), by the midpoint rule.
double scattered_from_lamp(double g, const std::function<double(dvec3)>& density) {
  const auto optical_depth = [&](dvec3 from, dvec3 to) {
    double sum = 0;
    for (int step = 0; step < 400; ++step) sum += density(glm::mix(from, to, (step + 0.5) / 400));
    return sum * glm::distance(from, to) / 400;
  };
  const dvec3 lamp(0, 1, -4);
  double sum = 0;
  for (int step = 0; step < 2000; ++step) {
    const dvec3 point(0, 0, -(step + 0.5) / 100);
    const double cosine = glm::normalize(point - lamp).z;
    const double phase = (1 - g * g) / (4 * pi * std::pow(1 + g * g - 2 * g * cosine, 1.5));
    sum += density(point) * phase * std::exp(-optical_depth(lamp, point) - optical_depth(point, dvec3(0))) /
           glm::dot(point - lamp, point - lamp);
  }
  return sum;
}

Stage lamp_in_air() {
  Stage stage;
  stage.add(PointLight{.position = {0, 1, -4}});
  stage.settings().set("fog.distance", "20");
  stage.eye_offset = {0, 0, 1};
  return stage;
}

TEST(Fog, ScattersALampAsTheIntegralSays) {
  for (const double g : {0.0, 0.6}) {
    Stage stage = lamp_in_air();
    stage.settings().set("fog.density", "0.1");
    stage.settings().set("fog.anisotropy", std::to_string(g));
    const double expected = scattered_from_lamp(g, [](dvec3) { return 0.1; });
    for (const RendererChoice& choice : {compute, air_by_rays})
      EXPECT_NEAR(stage.luminance_at({0, 0, -1}, choice) / expected, 1, 0.05);
  }
}

TEST(Fog, ThinsWithHeightAndFillsVolumes) {
  Stage stage = lamp_in_air();
  for (const auto& [key, value] : {std::pair{"fog.density", "0.3"}, {"fog.height", "-1"}, {"fog.falloff", "0.8"}})
    stage.settings().set(key, value);
  stage.add(Fog{.volume = {Sphere{1.5f}, {{0, 0, -3}}}, .density = 0.5f});
  const double expected = scattered_from_lamp(0, [](dvec3 p) {
    return 0.3 * std::exp(-0.8 * (p.y + 1)) + (glm::distance(p, dvec3(0, 0, -3)) < 1.5 ? 0.5 : 0);
  });
  for (const RendererChoice& choice : {compute, air_by_rays})
    EXPECT_NEAR(stage.luminance_at({0, 0, -1}, choice) / expected, 1, 0.05);
}

TEST(Fog, EachOfManyVolumesCounts) {
  Stage stage = lamp_in_air();
  // Forty slabs along the ray, with gaps between them, among many that it misses.
  for (int slab = 0; slab < 40; ++slab) {
    stage.add(Fog{.volume = {Box{{1, 4, 0.1f}}, {{0, 0, -0.15 - 0.2 * slab}}}, .density = 0.3f});
    for (const double x : {-2, 2, 4}) stage.add(Fog{.volume = {Sphere{0.1f}, {{x, 0, -0.2 * slab}}}, .density = 9});
  }
  const double expected =
      scattered_from_lamp(0, [](dvec3 p) { return p.z > -8 && std::fmod(-p.z, 0.2) > 0.1 ? 0.3 : 0; });
  stage.shot = {{12, 12}, Camera::looking_at({}, {0, 0, -1}, Orthographic{0.01f})};
  for (const RendererChoice& choice : {compute, air_by_rays})
    EXPECT_NEAR(mean_color(stage.render(choice).image("light")).r / expected, 1, 0.05);
}

TEST(Fog, ASoftVolumeThinsTowardsItsSurface) {
  Stage stage = lamp_in_air();
  stage.add(Fog{.volume = {Box{{4, 2, 4}}, {{0, 0.3, -3}}}, .density = 0.8f, .softness = 0.9f});
  const double expected = scattered_from_lamp(0, [](dvec3 p) {
    return 0.8 * glm::smoothstep(0.0, 0.9, 1 - std::max(std::abs(p.y - 0.3), std::abs(p.z + 3) / 2));
  });
  stage.shot = {{12, 12}, Camera::looking_at({}, {0, 0, -1}, Orthographic{0.01f})};
  EXPECT_NEAR(mean_color(stage.render(compute).image("light")).r / expected, 1, 0.03);
}

TEST(Fog, ScattersAnEmitterAsALampOfItsIntensity) {
  Stage stage;
  const float radius = 0.02f, luminance = 100 / (pi * radius * radius);
  stage.place(Sphere{radius, 32}, glowing({luminance, luminance, luminance}), {{0, 1, -4}});
  stage.settings().set("fog.distance", "20");
  stage.settings().set("fog.density", "0.1");
  stage.shot = {{24, 24}, Camera::looking_at({}, {0, 0, -1}, Orthographic{0.01f})};
  const double expected = scattered_from_lamp(0, [](dvec3) { return 0.1; });
  for (const RendererChoice& choice : {compute, air_by_rays})
    EXPECT_NEAR(mean_color(stage.render(choice).image("light")).r / expected, 1, 0.04);
}

TEST(Fog, EachOfManySunsLightsItUnlessItIsHidden) {
  Stage stage;
  // Three shine down on to a roof, and three up.
  for (int sun = 0; sun < 6; ++sun)
    stage.add(DirectionalLight{.direction = {0.1f * sun, sun < 3 ? -1.0f : 1.0f, 0}, .intensity = 1.0f + sun});
  stage.place(Box{{99, 1, 99}}, matte(0), {{0, 4, 0}});
  stage.settings().set("fog.density", "0.1");
  stage.settings().set("fog.distance", "5");
  stage.shot = {{16, 16}, Camera::looking_at({}, {0, 0, -1}, Orthographic{1})};
  const double expected = (4 + 5 + 6) * (1 - std::exp(-0.5)) / (4 * pi);
  EXPECT_NEAR(mean_color(stage.render(air_by_rays).image("light")).r / expected, 1, 0.02);
}

TEST(Fog, DimsALampOnItsWayInButNotTheSun) {
  Stage stage = Stage::matte_floor(0.5f);
  stage.add(PointLight{.position = {0, 3, 0}, .intensity = 18 * pi, .color = {1, 0, 0}});
  stage.add(DirectionalLight{.intensity = 2 * pi, .color = {0, 1, 0}});
  stage.settings().set("fog.density", "0.2");
  stage.settings().set("fog.albedo", "0,0,0");
  const float to_eye = std::exp(-0.2f * std::sqrt(2.0f));
  EXPECT_TRUE(is_near(stage.color_at({}, compute), {to_eye * std::exp(-0.6f), to_eye, 0}, 0.01f));
  stage.place(Quad{}, {.base_color = {0, 0, 1}, .alpha_mode = AlphaMode::blend, .unlit = true}, {{0, 0.5, 0.5}});
  EXPECT_TRUE(is_near(stage.color_at({}, compute), {0, 0, std::sqrt(to_eye)}, 0.01f));
}

/// A narrow beam that shines down, just in front of a camera that looks along -Z, on to a board over x > 0.
Stage beam_in_air() {
  Stage stage;
  stage.add(SpotLight{
      .position = {0, 8, -2}, .direction = {0, -1, 0}, .intensity = 1e4f, .inner_angle = 0.1f, .outer_angle = 0.1f});
  stage.place(Quad{{4, 4}}, matte(0), {{2, 4, -2}});
  stage.settings().set("exposure", "-6");
  stage.shot = {{64, 32}, Camera::looking_at({}, {0, 0, -1}, Orthographic{2})};
  return stage;
}

// At 16 pixels a metre, the lit half of the beam spans x from 17.5 to 32.
void expect_light_only_in_the_beam(const Image& light) {
  EXPECT_GT(mean_red(light, {22, 0}, {29, 32}), 1e-4);
  EXPECT_EQ(mean_red(light, {0, 0}, {13, 32}), 0);
  EXPECT_EQ(mean_red(light, {36, 0}, {64, 32}), 0);
}

TEST(Fog, ABeamHasACrispEdgeAndAShadow) {
  Stage stage = beam_in_air();
  stage.settings().set("fog.density", "0.02");
  for (const RendererChoice& choice : {air_by_maps, air_by_rays})
    expect_light_only_in_the_beam(stage.render(choice).image("light"));
}

TEST(Fog, TakesTheTintOfGlassThatALampOrTheSunShinesThrough) {
  for (const Light& light :
       {Light(PointLight{.position = {0, 8, -2}}), Light(DirectionalLight{.direction = {0, -1, 0}})}) {
    Stage stage;
    stage.add(light);
    stage.place(Quad{{40, 40}}, {.base_color = {1, 0.25f, 0}, .metallic = 0, .transmission = 1}, {{0, 4, -2}});
    stage.settings().set("fog.density", "0.02");
    stage.settings().set("fog.distance", "4");
    stage.shot = {{16, 16}, Camera::looking_at({}, {0, 0, -1}, Orthographic{2})};
    const Color clear = mean_color(stage.render(compute).image("light"));
    for (const RendererChoice& choice : {air_by_maps, air_by_rays})
      EXPECT_TRUE(is_near(mean_color(stage.render(choice).image("light")), {clear.r, 0.25f * clear.g, 0}, 0.01f));
  }
}

TEST(Dust, NoMoteIsLitOutsideTheConeOrInShadow) {
  Stage stage = beam_in_air();
  stage.settings().set("particles.count", "100000");
  for (const RendererChoice& choice : {air_by_maps, air_by_rays})
    expect_light_only_in_the_beam(stage.render(choice).image("light"));
}

TEST(Dust, IsAsDenseAKilometreOnAndHidesBehindAWall) {
  const auto dust_at = [](double x, bool walled) {
    Stage stage;
    stage.add(DirectionalLight{.intensity = 1e5f});
    if (walled) stage.place(Quad{{9, 9}}, matte(0), {{x, 0, -0.08}, upright});
    stage.settings().set("particles.count", "400000");
    stage.settings().set("exposure", "0");
    stage.shot = {{48, 48}, Camera::looking_at({x, 0, 0}, {x, 0, -1}, Perspective{1.5f})};
    return mean_color(stage.render(compute).image("light")).r;
  };
  EXPECT_NEAR(dust_at(1003.7, false) / dust_at(0, false), 1, 0.1);
  EXPECT_EQ(dust_at(0, true), 0);
}

/// Each of the things that lie between the eye and the opaque surfaces.
enum class Air { fog, dust, sheet };

void PrintTo(Air air, std::ostream* out) {
  *out << (air == Air::fog ? "fog" : air == Air::dust ? "dust" : "sheet");
}

class TracedAir : public testing::TestWithParam<Air> {
 protected:
  TracedAir() {
    if (GetParam() == Air::fog) stage.settings().set("fog.density", "0.02");
    if (GetParam() == Air::dust) stage.settings().set("particles.count", "20000");
    if (GetParam() == Air::sheet)
      stage.place(Quad{{9, 9}}, {.base_color = {0.8f, 0.8f, 0.8f}, .alpha = 0.5f, .alpha_mode = AlphaMode::blend},
                  {{0, 0, -4}, upright});
    stage.settings().set("fog.distance", "5");
    stage.settings().set("exposure", "-6");
    stage.shot = {{32, 32}, Camera::looking_at({}, {0, 0, -1}, Perspective{0.6f})};
  }

  /// Lamps of all kinds, to one side of the view.
  void add_lamps(int count, float side, Color color, float candela) {
    for (int index = 0; index < count; ++index) {
      const Point place{side * random.between(3, 6), random.between(-3, 3), random.between(-3.5f, 1)};
      if (index % 3 == 0) stage.add(PointLight{.position = place, .intensity = candela, .color = color, .range = 12});
      if (index % 3 == 1)
        stage.add(SpotLight{.position = place, .direction = {-side, 0, -0.5f}, .intensity = candela, .color = color});
      if (index % 3 == 2)
        stage.add(SphereLight{.position = place, .radius = 0.05f, .luminance = 100 * candela, .color = color});
    }
  }

  /// It hides all on the right.
  void add_wall() { stage.place(Box{{0.1f, 99, 99}}, matte(0), {{2.5, 0, 0}}); }

  Image light(const RendererChoice& choice) { return stage.render(choice).image("light"); }

  Stage stage;
  Random random{5};
};

TEST_P(TracedAir, NoLightPassesAWallWhenNoneHasAMap) {
  add_lamps(40, 1, {1, 1, 1}, 100);
  stage.place(Box{{1, 1, 1}}, glowing({100, 100, 100}), {{4, 0, -2}});
  stage.add(DirectionalLight{.direction = {-1, 0, -0.5f}, .intensity = 100});
  const RendererChoice no_maps = with({{"shadows", "on"}, {"shadows.budget", "0"}});
  EXPECT_GT(mean_color(light(no_maps)).r, 1e-4);
  add_wall();
  EXPECT_EQ(mean_color(light(no_maps)).r, 0);
}

TEST_P(TracedAir, ManyLampsGiveWhatTheyDoOneByOne) {
  add_lamps(200, -1, {1, 1, 1}, 100);
  const float one_by_one = mean_color(light(compute)).r;
  add_lamps(200, 1, {1, 1, 1}, 100);
  add_wall();
  EXPECT_NEAR(mean_color(light(air_by_rays)).r / one_by_one, 1, 0.04);
}

TEST_P(TracedAir, BrightHiddenLightsDoNotTakeTheSamples) {
  add_lamps(3, -1, {1, 1, 1}, 100);
  const Image alone = light(compute);
  add_lamps(3, 1, {1, 1, 1}, 1e6f);
  stage.add(DirectionalLight{.direction = {-1, 0, -0.5f}, .intensity = 1e5f});
  add_wall();
  const Image found = light(air_by_rays);
  for (int block = 0; block < 16; ++block) {
    const ivec2 corner = 8 * ivec2(block % 4, block / 4);
    EXPECT_NEAR(mean_red(found, corner, corner + 8) / mean_red(alone, corner, corner + 8), 1, 0.05);
  }
}

TEST_P(TracedAir, ASwitchedLampShowsWithinThreeFrames) {
  add_lamps(30, -1, {1, 1, 1}, 10);
  apply(air_by_rays, stage);
  stage.settings().set("antialiasing", "taa");
  stage.settings().set("quality", "medium");
  stage.shot.buffers = {"light"};
  Renderer& renderer = shared_renderer(air_by_rays);
  const auto after = [&](int frames) {
    for (int frame = 1; frame < frames; ++frame) renderer.render_frame(stage, stage.shot, 0);
    return mean_color(renderer.render_frame(stage, stage.shot, 0).image("light")).r;
  };
  const LightId lamp = stage.add(PointLight{.position = {3, 0, -1}, .intensity = 300});
  renderer.render_still(stage, stage.shot);
  const float on = after(8);
  stage.remove(lamp);
  const float soon_off = after(3);
  const float off = after(16);
  EXPECT_GT(on, 1.5f * off);
  EXPECT_NEAR(soon_off, off, 0.1f * (on - off));
  stage.add(PointLight{.position = {3, 0, -1}, .intensity = 300});
  EXPECT_NEAR(after(3), on, 0.1f * (on - off));
}

INSTANTIATE_TEST_SUITE_P(, TracedAir, testing::Values(Air::fog, Air::dust, Air::sheet),
                         testing::PrintToStringParamName());

TEST(TracedLayers, EachSheetOfAStackIsLitThroughThoseAboveIt) {
  Stage stage;
  Material sheet = matte(0.8f);
  sheet.alpha = 0.25f;
  sheet.alpha_mode = AlphaMode::blend;
  double expected = 0;
  for (int layer = 0; layer < 10; ++layer) {
    stage.place(Quad{{4, 4}}, sheet, {{0, -0.1 * layer, 0}});
    expected += std::pow(0.75, 2 * layer) * 0.25 * 0.8 / pi * 100 / std::pow(3 + 0.1 * layer, 2);
  }
  stage.add(PointLight{.position = {0, 3, 0}, .intensity = 100});
  stage.shot = {{16, 16}, Camera::looking_at({0, 2, 0.01}, {}, Orthographic{0.01f})};
  EXPECT_NEAR(mean_color(stage.render(air_by_rays).image("light")).r / expected, 1, 0.02);
}

TEST(TracedLayers, APanelLightsASheetByItsFormFactor) {
  Stage stage;
  Material sheet = matte(0.8f);
  sheet.alpha = 0.5f;
  sheet.alpha_mode = AlphaMode::blend;
  stage.place(Quad{{4, 4}}, sheet);
  stage.place(Quad{{2, 2}}, glowing({10, 10, 10}), {{0, 1, 0}, Rotation::about({1, 0, 0}, pi)});
  stage.shot = {{16, 16}, Camera::looking_at({0, 0.5, 0.1}, {}, Orthographic{0.01f})};
  const double form_factor = 4 / pi * std::sqrt(0.5) * std::atan(std::sqrt(0.5));
  for (const RendererChoice& choice : {compute, air_by_rays})
    EXPECT_NEAR(mean_color(stage.render(choice).image("light")).r / (0.5 * 0.8 * 10 * form_factor), 1, 0.02);
}

/// A clear pane in front of the eye, and thousands of dim lamps that it does not mirror.
Stage pane_among_lamps(float roughness) {
  Stage stage;
  stage.place(Quad{{4, 4}}, {.metallic = 0, .roughness = roughness, .transmission = 1}, {{0, 0, -2}, upright});
  Random random(3);
  for (int lamp = 0; lamp < 2000; ++lamp) {
    const Point place = random_point(random, 10);
    stage.add(PointLight{.position = {place.x + (place.x > 0 ? 4 : -4), place.y, place.z + 11}, .intensity = 1e-3f});
  }
  stage.shot = {{16, 16}, Camera::looking_at({}, {0, 0, -1}, Perspective{0.03f})};
  return stage;
}

TEST(TracedLayers, APaneMirrorsAnEmitterButNotOneBehindIt) {
  Stage stage = pane_among_lamps(0);
  const Rotation to_pane = Rotation::about({1, 0, 0}, -pi / 2);
  stage.place(Quad{{2, 2}}, glowing({50, 0, 0}), {{0, 0, 3}, to_pane});
  stage.place(Quad{{2, 2}}, glowing({0, 50, 0}), {{0, 0, 6}, to_pane});
  const Image light = stage.render(air_by_rays).image("light");
  for (int y = 0; y < 16; ++y) EXPECT_TRUE(is_near(color_at(light, 5, y), {0.04f * 50, 0, 0}, 0.02f));
}

TEST(TracedLayers, AHighlightIsFoundAmongThousandsOfLamps) {
  Stage stage = pane_among_lamps(0.1f);
  stage.add(PointLight{.position = {0, 0, 3}, .intensity = 100});
  const Image one_by_one = stage.render(compute).image("light");
  const Image found = stage.render(air_by_rays).image("light");
  for (int x = 0; x < 16; ++x) EXPECT_NEAR(red_at(found, x, 8) / red_at(one_by_one, x, 8), 1, 0.01);
}

TEST(Flashlight, NoOldBeamRemainsAfterAQuarterTurn) {
  Stage stage = Stage::matte_floor(0.5f, {0, -1.5, 0});
  stage.place(Quad{{7, 6}}, {.base_color = {0.8f, 0, 0}, .specular = 0}, {{0, 0, -4}, upright});
  stage.place(Quad{{5, 6}}, matte(0.5f), {{-4, 0, 0}, Rotation::about({0, 0, 1}, -pi / 2)});
  add_flashlight(stage);
  stage.settings().set("quality", "low");
  stage.settings().set("particles.count", "0");
  Renderer& renderer = shared_renderer(compute);
  // A reflective shadow map has the new beam's light at once. Paths need a few frames to find it.
  for (const auto& [bounces, frames] : {std::pair{"1", 1}, {"many", 12}}) {
    stage.settings().set("indirect.bounces", bounces);
    Shot shot{{64, 32}, Camera::looking_at({}, {0, 0, -1}, Perspective{2}), {"light"}};
    renderer.render_still(stage, shot);
    renderer.render_frame(stage, shot);
    shot.camera = Camera::looking_at({}, {-1, 0, 0}, Perspective{2});
    for (int frame = 1; frame < frames; ++frame) renderer.render_frame(stage, shot);
    const Image turned = renderer.render_frame(stage, shot).image("light");
    const Image settled = renderer.render_still(stage, shot).image("light");
    // The right of the picture shows the red wall that was lit a frame ago.
    EXPECT_NEAR(mean_red(turned, {56, 6}, {64, 16}) / mean_red(settled, {56, 6}, {64, 16}), 1, 0.2) << bounces;
  }
}

TEST(Cookies, ShapeTheLightAsInTheTracer) {
  Stage stage = Stage::matte_floor(0.5f);
  stage.add(SpotLight{.position = {0, 2, 0},
                      .direction = {0, -1, 0},
                      .inner_angle = 0.7f,
                      .cookie = chequered_mask(stage).base_color_map.texture,
                      .up = {1, 0, 0.2f}});
  int lit = 0;
  for (const Point point : {Point{0.3, 0, 0.5}, {-0.4, 0, 0.4}, {0.5, 0, -0.4}, {1.3, 0, 0.6}}) {
    const Color expected = stage.color_at(point, whitted);
    lit += expected.r > 0;
    EXPECT_TRUE(is_near(stage.color_at(point, compute), expected, 0.01f));
  }
  EXPECT_TRUE(lit > 0 && lit < 4);
}

}  // namespace
}  // namespace rushlight
