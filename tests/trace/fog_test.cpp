// Fog, cookies and profiles in the ray tracers, against closed forms and numerical integrals.
#include "rushlight/volumes.hpp"
#include "support/geometry.hpp"
#include "trace/tracers.hpp"

namespace rushlight {
namespace {

double henyey_greenstein(double cosine, double g) {
  return (1 - g * g) / (4 * pi * std::pow(1 + g * g - 2 * g * cosine, 1.5));
}

/// The camera stands at (0, 0, 10), looks along -Z, and sees fog up to 20 m away.
Stage foggy(double density) {
  Stage stage;
  stage.settings().set("fog.density", density);
  stage.settings().set("fog.distance", 20);
  stage.shot = {.size = {8, 8},
                .camera = Camera::looking_at({0, 0, 10}, {}, Perspective{1e-4f, 1e-3f}),
                .samples = 128,
                .bounces = 0};
  return stage;
}

Color seen(Stage& stage, const RendererChoice& renderer) {
  return mean_color(stage.render(renderer).image("light"));
}

/// Single scattering along the camera's ray in even fog. `candela` is of the unit direction from the light.
double scattered_from(dvec3 light, double density, double g, const std::function<double(dvec3)>& candela) {
  constexpr int steps = 4000;
  double sum = 0;
  for (int step = 0; step < steps; ++step) {
    const double metres = 20 * (step + 0.5) / steps;
    const dvec3 way = dvec3(0, 0, 10 - metres) - light;
    const double distance = glm::length(way);
    sum += candela(way / distance) / (distance * distance) * std::exp(-density * (distance + metres)) * density *
           henyey_greenstein(way.z / distance, g);
  }
  return sum * 20 / steps;
}

TEST_P(BothTracers, FogScattersAPointLightOnce) {
  for (const double g : {0.0, 0.7, -0.4}) {
    Stage stage = foggy(0.1);
    stage.settings().set("fog.anisotropy", g);
    stage.settings().set("fog.albedo", "1,0.5,0.25");
    stage.add(PointLight{.position = {0.3, 0.2, 4}, .intensity = 100});
    const auto white = static_cast<float>(scattered_from({0.3, 0.2, 4}, 0.1, g, [](dvec3) { return 100; }));
    EXPECT_TRUE(is_near(seen(stage, GetParam()), {white, white / 2, white / 4}, 0.01f)) << "g " << g;
  }
}

/// Each takes a point of a volume's own space to the scale at which the shape, about its centre, would just reach it.
const std::pair<decltype(Volume::shape), double (*)(dvec3)> gauged_shapes[] = {
    {Box{{2, 2, 2}},
     [](dvec3 p) {
       return std::max({std::abs(p.x), std::abs(p.y), std::abs(p.z)});
     }},
    {Sphere{1}, [](dvec3 p) { return glm::length(p); }},
    {Cone{1, 2}, [](dvec3 p) { return std::max(-2 * p.y - 1, (2 * std::hypot(p.x, p.z) + p.y + 0.5) / 1.5); }},
    {ConvexHull{{{1.5f, 0, 0}, {-0.5f, 0, 0}, {0.5f, 1, 0}, {0.5f, -1, 0}, {0.5f, 0, 1}, {0.5f, 0, -1}}},
     [](dvec3 p) { return std::abs(p.x - 0.5) + std::abs(p.y) + std::abs(p.z); }}};

TEST(SoftFog, DimsAndScattersAsTheIntegralsSay) {
  if (std::string_view(tested_backend) == "vulkan" && std::ranges::all_of(list_devices(), &DeviceInfo::software))
    GTEST_SKIP() << "a software driver takes too long to compile one more variant";
  for (const auto& [shape, gauge] : gauged_shapes) {
    for (const float softness : {0.15f, 0.6f, 1.0f}) {
      const Rotation turn = Rotation::about({1, 2, 0.5f}, 3 * softness),
                     back = Rotation::about({1, 2, 0.5f}, -3 * softness);
      const auto density = [&, gauge = gauge](dvec3 p) {
        const dvec3 own = dvec3(to_glm(back * to_vec3(p - dvec3(0.3, 0.5, 0)))) / dvec3(2, 3, 4);
        return 0.4 * glm::smoothstep(0.0, double{softness}, 1 - gauge(own));
      };
      const auto depth = [&](dvec3 from, dvec3 to, int steps) {
        double sum = 0;
        for (int step = 0; step < steps; ++step) sum += density(glm::mix(from, to, (step + 0.5) / steps));
        return sum * glm::distance(from, to) / steps;
      };
      Stage stage = foggy(0);
      Fog fog{{shape, {{0.3, 0.5, 0}, turn, {2, 3, 4}}}, 0.4f, {0, 0, 0}, 0, softness};
      const FogId id = stage.add(fog);
      stage.settings().set("environment.color", "1,1,1");
      EXPECT_NEAR(-std::log(seen(stage, whitted_tracer).g) / depth({0, 0, 10}, {0, 0, -10}, 4000), 1, 0.01)
          << shape.index() << " " << softness;
      if (softness != 0.6f) continue;

      const dvec3 lamp(0.6, 0.2, 0.5);
      double expected = 0, before = 0;
      for (double z = 6; z > -6; z -= 0.02) {
        const dvec3 point(0, 0, z);
        const double here = 0.02 * density(point);
        if (here == 0) continue;
        expected += 100 / (4 * pi) * here * std::exp(-before - here / 2 - depth(lamp, point, 60)) /
                    glm::dot(lamp - point, lamp - point);
        before += here;
      }
      fog.albedo = {1, 1, 1};
      stage.set(id, fog);
      stage.settings().set("environment.color", "0,0,0");
      stage.add(PointLight{.position = to_point(lamp), .intensity = 100});
      EXPECT_NEAR(seen(stage, whitted_tracer).g / expected, 1, 0.015) << shape.index();
    }
  }
}

TEST_P(BothTracers, FogShowsASpotLightsCone) {
  // Across the view, along it and against it.
  for (const dvec3 axis : {dvec3(0, -1, 0), dvec3(0, -0.28, -0.96), dvec3(0, -0.28, 0.96)}) {
    Stage stage = foggy(0.05);
    stage.add(SpotLight{.position = {0.1, 1, 2}, .direction = to_vec3(axis), .inner_angle = 0.2f, .outer_angle = 0.4f});
    const double expected = scattered_from({0.1, 1, 2}, 0.05, 0, [&](dvec3 away) {
      return 100 *
             std::pow(std::clamp((glm::dot(away, axis) - std::cos(0.4)) / (std::cos(0.2) - std::cos(0.4)), 0.0, 1.0),
                      2);
    });
    EXPECT_NEAR(seen(stage, GetParam()).g / expected, 1, 0.01) << axis.z;
  }
}

TEST_P(BothTracers, FogScattersManyLightsAndSmallLamps) {
  Stage stage = foggy(0.05);
  Random random(4);
  double expected = 0;
  for (int light = 0; light < 12; ++light) {
    const dvec3 place = random_point(random, -1, 1) * dvec3(3, 3, 9);
    stage.add(light % 3 ? Light(PointLight{to_point(place), 100})
                        : SphereLight{to_point(place), 0.02f, 100 / (pi * 0.0004f)});
    expected += scattered_from(place, 0.05, 0, [](dvec3) { return 100; });
  }
  EXPECT_NEAR(seen(stage, GetParam()).g / expected, 1, 0.015);
}

TEST_P(BothTracers, SunIsDimmedOnlyOnTheWayToTheEyeAndOccludersCutShafts) {
  Stage stage = foggy(0.1);
  stage.add(DirectionalLight{.intensity = 4 * pi});
  EXPECT_NEAR(seen(stage, GetParam()).g, 1 - std::exp(-2), 0.002);
  stage.place(Quad{{4, 4}}, matte(0), {{0, 1, 5}});
  EXPECT_NEAR(seen(stage, GetParam()).g, 1 - std::exp(-2) - (std::exp(-0.3) - std::exp(-0.7)), 0.005);
}

TEST_P(BothTracers, FogDimsAPointLightOnItsWayToASurfaceButNotTheSun) {
  Stage stage = Stage::matte_floor(0.5f);
  stage.settings().set("fog.density", 0.2);
  stage.settings().set("fog.albedo", "0,0,0");
  stage.eye_offset = {0, 3, 4};
  stage.add(PointLight{.position = {0, 2, 0}, .intensity = 8 * pi, .color = {1, 0, 0}});
  stage.add(DirectionalLight{.intensity = 2 * pi, .color = {0, 1, 0}});
  // Fog starts at the near plane, 0.25 m from the eye.
  EXPECT_TRUE(is_near(stage.color_at({}, GetParam()), {std::exp(-0.2f * 6.75f), std::exp(-0.2f * 4.75f), 0}, 0.01f));
}

TEST_P(BothTracers, HeightFogAndVolumesAddTheirDepths) {
  for (const double way : {1.0, -1.0}) {
    Stage stage = foggy(0.1);
    stage.settings().set("fog.falloff", 0.5);
    stage.settings().set("fog.height", -2);
    stage.settings().set("background", "transparent");
    stage.add(DirectionalLight{.direction = {1, 0, 0}, .intensity = 4 * pi});
    stage.add(Fog{.volume = {Sphere{1}, {{0, 3, 0}}}, .density = 0.25f});
    stage.shot.camera = Camera::looking_at({0, 10 * way, 0}, {}, Perspective{1e-4f, 1e-3f}, {0, 0, 1});
    const double stopped = 1 - std::exp(-(0.1 * 8 + 0.1 / 0.5 * (1 - std::exp(-0.5 * 12)) + 0.25 * 2));
    const Frame frame = stage.render(GetParam());
    EXPECT_NEAR(mean_color(frame.image("light")).g, stopped, 0.002);
    EXPECT_NEAR(frame.image("light").values<float>()[3], stopped, 0.002);
  }
}

TEST_P(BothTracers, EachVolumeScattersInItsOwnColor) {
  Stage stage = foggy(0);
  stage.add(DirectionalLight{.intensity = 4 * pi});
  stage.add(Fog{.volume = {Box{}, {{0, 0, 5}}}, .density = 0.5f, .albedo = {1, 0, 0}});
  stage.add(Fog{.volume = {Box{}}, .density = 2, .albedo = {0, 1, 0}});
  EXPECT_TRUE(
      is_near(seen(stage, GetParam()), {1 - std::exp(-0.5f), std::exp(-0.5f) * (1 - std::exp(-2.0f)), 0}, 0.01f));
}

TEST(Furnace, WhiteFogVanishesUnderAnEvenSkyAndInAGlowingRoom) {
  for (const bool indoors : {false, true}) {
    Stage stage = foggy(0.1);
    stage.settings().set("fog.anisotropy", 0.5);
    stage.shot.bounces = 200;
    stage.shot.samples = 512;
    stage.place(Sphere{2}, matte(1));
    Material walls = glowing(1);
    walls.double_sided = true;
    indoors ? void(stage.place(Sphere{14}, walls)) : stage.settings().set("environment.color", "1,1,1");
    EXPECT_NEAR(seen(stage, path_tracer).g, 1, 0.015) << (indoors ? "indoors" : "outdoors");
  }
}

TEST_P(BothTracers, CookieColorsTheBeamOnSurfacesAndInFog) {
  Texture slide{.image = Image({2, 1}, 4, PixelType::uint8), .filter = Filter::nearest};
  std::ranges::copy(std::array<std::uint8_t, 8>{255, 0, 0, 255, 0, 255, 0, 255},
                    slide.image.values<std::uint8_t>().begin());
  const auto add_projector = [&](Stage& stage) {
    stage.add(SpotLight{.position = {0, 4, 0},
                        .direction = {0, -1, 0},
                        .inner_angle = 0.6f,
                        .outer_angle = 0.6f,
                        .cookie = stage.add(slide),
                        .up = {0, 0, -1}});
  };
  Stage floor = Stage::matte_floor(0.5f);
  add_projector(floor);
  const float lit = 0.5f / pi * 100 * 4 / std::pow(20.0f, 1.5f);
  EXPECT_TRUE(is_near(floor.color_at({-2, 0, 0}, GetParam()), {lit, 0, 0}, 0.005f));
  EXPECT_TRUE(is_near(floor.color_at({2, 0, 0}, GetParam()), {0, lit, 0}, 0.005f));

  Stage fog = foggy(0.05);
  add_projector(fog);
  fog.shot.camera->position.x = 2;
  const double beam = scattered_from({-2, 4, 0}, 0.05, 0, [](dvec3 away) { return -away.y > std::cos(0.6) ? 100 : 0; });
  EXPECT_TRUE(is_near(seen(fog, GetParam()), {0, static_cast<float>(beam), 0}, 0.01f));
}

TEST_P(BothTracers, LightOnTheCameraMovesWithIt) {
  Stage stage = Stage::matte_floor(0.5f);
  stage.add(SpotLight{.intensity = 2 * pi, .inner_angle = 0.1f, .on_camera = true});
  for (const float height : {1.0f, 2.0f}) {
    stage.eye_offset = {0, height, 0};
    EXPECT_NEAR(stage.luminance_at({3, 0, height}, GetParam()), 1 / (height * height), 0.002);
  }
}

TEST_P(BothTracers, ProfileShapesAPointLight) {
  Stage stage = Stage::matte_floor(0.5f);
  const ProfileId profile = stage.add(LightProfile{.polar_angles = {0, pi / 2}, .candela = {80, 0}});
  stage.add(PointLight{.position = {0, 1, 0}, .intensity = 2 * pi, .profile = profile});
  EXPECT_NEAR(stage.luminance_at({1, 0, 0}, GetParam()), 0.5 / std::pow(2, 1.5), 0.002);
}

}  // namespace
}  // namespace rushlight
