// Clustered shading against a plain loop over all lights.
#include "realtime/rig.hpp"
#include "scene/scene_data.hpp"
#include "view/projection.hpp"

namespace rushlight {
namespace {

/// A point light is one whose cone is all round.
struct PlainLight {
  dvec3 position, direction;
  double candela, range, cos_inner, cos_outer;
};

double lux_from(const PlainLight& light, dvec3 point, dvec3 normal) {
  const double x = light.position.x - point.x, y = light.position.y - point.y, z = light.position.z - point.z;
  const double distance = std::sqrt(x * x + y * y + z * z);
  if (distance >= light.range) return 0;
  const dvec3 to_light = dvec3(x, y, z) / distance;
  const double ramp = std::clamp(
      (-glm::dot(to_light, light.direction) - light.cos_outer) / (light.cos_inner - light.cos_outer), 0.0, 1.0);
  return light.candela * (1 - std::pow(distance / light.range, 4)) * ramp * ramp *
         std::max(glm::dot(normal, to_light), 0.0) / (distance * distance);
}

std::vector<PlainLight> scatter_lights(Scene& scene, Random& random, int count, float reach, float longest_range) {
  std::vector<PlainLight> lights;
  for (int index = 0; index < count; ++index) {
    const Point position = random_point(random, reach);
    const float range = index % 97 == 0 ? unlimited_range : random.between(0.1f, 1) * longest_range;
    if (random.chance(0.5f)) {
      scene.add(PointLight{.position = position, .intensity = 1, .range = range});
      lights.push_back({to_glm(position), dvec3(0), 1, range, 0, -1});
      continue;
    }
    const Vec3 direction = random_direction(random);
    const float outer = random.between(0.2f, pi / 2);
    scene.add(SpotLight{.position = position,
                        .direction = direction,
                        .intensity = 1,
                        .range = range,
                        .inner_angle = outer / 2,
                        .outer_angle = outer});
    lights.push_back(
        {to_glm(position), glm::normalize(to_glm(direction)), 1, range, std::cos(outer / 2), std::cos(outer)});
  }
  return lights;
}

/// Checks every `step`th pixel. The surfaces must be matte, with an albedo of 0.5.
void expect_plain_sum(Stage& stage, const std::vector<PlainLight>& lights, int step) {
  const Frame frame = stage.render(compute, {"light", "depth", "normal", "id"});
  const Size size = stage.shot.size;
  const Projection projection = make_projection(SceneData::of(stage), *stage.shot.camera, size);
  int lit = 0;
  for (int index = 0; index < size.width * size.height; index += step) {
    if (frame.image("id").values<std::uint32_t>()[index] == 0) continue;
    const ivec2 pixel(index % size.width, index / size.width);
    const Projection::Ray ray = projection.ray_through(dvec2(pixel) + 0.5);
    const dvec3 point = ray.origin + ray.direction * double{color_at(frame.image("depth"), pixel.x, pixel.y).r};
    const dvec3 normal = to_glm(color_at(frame.image("normal"), pixel.x, pixel.y));
    double expected = 0;
    for (const PlainLight& light : lights) expected += 0.5 / pi * lux_from(light, point, normal);
    ASSERT_NEAR(color_at(frame.image("light"), pixel.x, pixel.y).r, expected, 0.002 * expected + 1e-4) << index;
    lit += expected > 0;
  }
  EXPECT_GT(lit, 3);
}

TEST(Clusters, EqualALoopOverAllLights) {
  Random random(1);
  Stage stage = Stage::matte_floor(0.5f, {0, -4, 0});
  scatter_shapes(stage, random, 80, 5);
  const std::vector<PlainLight> lights = scatter_lights(stage, random, 600, 6, 3);
  stage.shot.size = {200, 140};
  for (const Lens& lens :
       std::vector<Lens>{Perspective{}, Perspective{radians(165)}, Perspective{radians(4)},
                         Orthographic{.height = 9, .near_plane = -20}, Calibrated{90, 140, 10, 130}}) {
    stage.shot.camera = Camera::looking_at({random.between(-4, 4), 2, 4}, {0, -3, 0}, lens);
    expect_plain_sum(stage, lights, 13);
  }
}

// They fill the pool, need several batches, and pass lavapipe's 65,535 iterations.
TEST(Clusters, DropNoneOfAHundredAndFiftyThousandLightsOnOnePatch) {
  Random random(2);
  Stage stage = Stage::matte_floor(0.5f, {0, -1.5, 0});
  const std::vector<PlainLight> lights = scatter_lights(stage, random, 150000, 1, 90);
  stage.shot.size = {8, 2};
  stage.shot.camera = Camera::looking_at({0, 2, 1}, {0, -1.5, 0});
  expect_plain_sum(stage, lights, 3);
}

TEST(Clusters, ListFewLightsThatCannotReach) {
  Stage stage = Stage::matte_floor(0.5f);
  for (int x = -15; x <= 15; ++x) {
    for (int z = -15; z <= 15; ++z) stage.add(PointLight{.position = {x * 1.0, 0.2, z * 1.0}, .range = 0.5f});
  }
  stage.shot = {.size = {256, 256}, .camera = Camera::looking_at({0, 4, 4}, {})};
  const Frame frame = stage.render(compute, {"lights"});
  const std::uint32_t most = std::ranges::max(frame.image("lights").values<std::uint32_t>());
  EXPECT_GE(most, 1u);
  EXPECT_LE(most, 12u);
}

TEST(Clusters, TheCameraSeesTheNearestOfThousandsOfSphereLights) {
  // More than a group takes at a time, over several coarse tiles.
  Stage stage;
  Random random(3);
  for (int lamp = 0; lamp < 9000; ++lamp)
    stage.add(SphereLight{.position = random_point(random, 6), .radius = 0.06f, .range = 0.1f});
  stage.shot = {{160, 136}, Camera::looking_at({0, 0, 12}, {})};
  stage.shot.samples = 1;
  const Frame frame = stage.render(compute, {"id", "light"});
  EXPECT_LT(share_differing<std::uint32_t>(frame.image("id"), stage.render(whitted, {"id"}).image("id")), 0.001);
  int seen = 0, wrong = 0;
  for (int pixel = 0; pixel < 160 * 136; ++pixel) {
    const bool is_lamp = frame.image("id").values<std::uint32_t>()[pixel] != 0;
    seen += is_lamp;
    wrong += is_lamp != (red_at(frame.image("light"), pixel % 160, pixel / 160) > 0);
  }
  EXPECT_GT(seen, 5000);
  EXPECT_EQ(wrong, 0);
}

}  // namespace
}  // namespace rushlight
