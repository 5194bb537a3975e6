// Scene::set_lights(), held to Scene::set() on each light.
#include <limits>

#include "core/random.hpp"
#include "support/errors.hpp"
#include "view/light_cursor.hpp"

namespace rushlight {
namespace {

/// One of each kind, alone and under a turned and a hidden parent, and two on the camera.
std::vector<LightId> add_every_light(Scene& scene) {
  const Transform turned{{1e7, 2, 3}, Rotation::about({1, 2, 3}, 1), {2, 2, 2}};
  for (const ObjectId parent :
       {ObjectId{}, scene.add(Object{.transform = turned}), scene.add(Object{.visible = false})}) {
    scene.add(PointLight{.parent = parent});
    scene.add(SpotLight{.parent = parent});
    scene.add(DirectionalLight{.parent = parent});
    scene.add(SphereLight{.parent = parent});
    scene.add(RectangleLight{.parent = parent});
  }
  scene.add(PointLight{.on_camera = true});
  scene.add(SpotLight{.on_camera = true});
  return scene.lights();
}

void set_one(Scene& scene, LightId id, const LightArrays& values, std::size_t index) {
  Light any = scene.get(id);
  const auto set = [&](auto& field, auto array) { field = array.empty() ? field : array[index]; };
  std::visit(
      [&](auto& light) {
        set(light.color, values.colors);
        if constexpr (requires { light.position; }) set(light.position, values.positions);
        if constexpr (requires { light.direction; }) set(light.direction, values.directions);
        if constexpr (requires { light.intensity; }) set(light.intensity, values.intensities);
        if constexpr (requires { light.luminance; }) set(light.luminance, values.intensities);
      },
      any);
  scene.set(id, any);
}

TEST(LightArrays, AReaderOfTheChangesHasWhatSettingEachLightGives) {
  Random random(1);
  const auto any = [&] { return random.between(0.1f, 2); };
  Scene scene, plain;
  const std::vector<LightId> ids = add_every_light(scene), plain_ids = add_every_light(plain);
  const Projection camera{.origin = {5, 6, 7}};
  LightCursor cursor;
  std::vector<WorldLight> heard(ids.size());
  for (int round = 0; round < 300; ++round) {
    std::vector<std::uint32_t> chosen(1 + random.below(12));
    std::vector<LightId> some;
    std::vector<Point> positions;
    std::vector<Vec3> directions;
    std::vector<Color> colors;
    std::vector<float> intensities;
    const std::uint32_t fields = random.chance(0.6f) ? 1 : random.below(16);
    for (std::uint32_t& light : chosen) {
      some.push_back(ids[light = random.below(ids.size())]);
      if (fields & 1) positions.push_back({any(), any(), any()});
      if (fields & 2) directions.push_back({any(), any(), any()});
      if (fields & 4) colors.push_back({any(), any(), any()});
      if (fields & 8) intensities.push_back(any());
    }
    const LightArrays values{positions, directions, colors, intensities};
    scene.set_lights(some, values);
    for (std::size_t index = 0; index < chosen.size(); ++index) set_one(plain, plain_ids[chosen[index]], values, index);

    // At times the reader falls behind the log.
    if (round % 100 > 50 && round % 100 < 99) continue;
    cursor.for_each_change(
        SceneData::of(scene), camera, [&](std::uint32_t slot, const WorldLight* light) { heard[slot] = *light; },
        [&](std::uint32_t slot, const dvec3& position) { heard[slot].position = position; });
    for (const LightId id : plain_ids) {
      const WorldLight expected = placed_for(camera, SceneData::of(plain).lights[id].world);
      const WorldLight& light = heard[id.index];
      ASSERT_TRUE(light.position == expected.position && light.direction == expected.direction &&
                  light.up == expected.up && light.strength == expected.strength)
          << "light " << id.index << " in round " << round;
    }
  }
}

TEST(LightArrays, AMoveIsAMinorChangeAndTheSameValuesAreNone) {
  Scene scene;
  const std::vector<LightId> ids{scene.add(PointLight{}), scene.add(SpotLight{}), scene.add(SpotLight{})};
  const auto& lights = SceneData::of(scene).lights;
  ChangeCursor all = lights.now(), major = all;
  scene.set_lights(
      ids, {.positions = std::vector<Point>{{}, {1, 2, 3}, {}}, .intensities = std::vector{100.0f, 100.0f, 5.0f}});
  EXPECT_EQ(std::get<SpotLight>(scene.get(ids[1])).position, (Point{1, 2, 3}));
  std::vector<std::uint32_t> changed, changed_more;
  lights.for_each_change(all, [&](std::uint32_t slot, auto) { changed.push_back(slot); });
  lights.for_each_major_change(major, [&](std::uint32_t slot, auto) { changed_more.push_back(slot); });
  EXPECT_EQ(changed, (std::vector{1u, 2u}));
  EXPECT_EQ(changed_more, std::vector{2u});
}

TEST(LightArrays, AVolumeFindsLightsWhereTheyWereMoved) {
  Scene scene;
  const std::vector<LightId> ids{scene.add(PointLight{.range = 1}),
                                 scene.add(PointLight{.position = {9, 0, 0}, .range = 1})};
  EXPECT_EQ(lights_in(scene, {Box{}}), std::vector{ids[0]});
  scene.set_lights(ids, {.positions = std::vector<Point>{{9, 0, 0}, {}}});
  EXPECT_EQ(lights_in(scene, {Box{}}), std::vector{ids[1]});
}

TEST(LightArrays, BadInputIsNamedByItsIndexAndChangesNothing) {
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  Scene scene;
  const std::vector<LightId> ids{scene.add(SpotLight{}), scene.add(SpotLight{})};
  const std::vector<LightId> stale{ids[0], scene.add(SpotLight{})};
  scene.remove(stale[1]);
  const ChangeCursor before = SceneData::of(scene).lights.now();
  const std::vector<Point> good{{1, 0, 0}, {2, 0, 0}};
  const auto refuses = [&](std::string_view message, const LightArrays& values) {
    return fails_with(message, [&] { scene.set_lights(ids, values); });
  };
  EXPECT_TRUE(fails_with("lights[1]: light 2 was removed", [&] { scene.set_lights(stale, {good}); }));
  EXPECT_TRUE(refuses("positions: has 1 values for 2 lights", {std::span(good).first(1)}));
  EXPECT_TRUE(refuses("positions[1]: must be finite", {std::vector<Point>{{1, 0, 0}, {0, nan, 0}}}));
  EXPECT_TRUE(refuses("directions[1]: must not be zero", {good, std::vector<Vec3>{{1, 0, 0}, {}}}));
  EXPECT_TRUE(refuses("colors[0]: must be at least 0", {good, {}, std::vector<Color>{{0, 0, -1}, {}}}));
  EXPECT_TRUE(refuses("intensities[1]: must be finite", {good, {}, {}, std::vector{1.0f, nan}}));
  EXPECT_FALSE(SceneData::of(scene).lights.changed_since(before));
  EXPECT_EQ(std::get<SpotLight>(scene.get(ids[0])).position, Point{});
}

}  // namespace
}  // namespace rushlight
