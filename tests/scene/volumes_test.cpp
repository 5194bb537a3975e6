#include "rushlight/volumes.hpp"

#include <algorithm>

#include "scene/scene_data.hpp"
#include "support/errors.hpp"
#include "support/geometry.hpp"

namespace rushlight {
namespace {

using Ids = std::vector<ObjectId>;

ObjectId add(Scene& scene, const Shape& shape, const Transform& transform = {}) {
  return scene.add(Object{.mesh = scene.add(shape), .transform = transform});
}

bool holds(const Volume& volume, Point point) {
  Scene scene;
  add(scene, Box{{0.002f, 0.002f, 0.002f}}, {point});
  return !objects_in(scene, volume).empty();
}

TEST(Volumes, EachShapeEndsWhereItShould) {
  const Volume box{Box{{2, 2, 2}}, {.position = {10, 0, 0}, .rotation = Rotation::about({0, 1, 0}, pi / 4)}};
  EXPECT_TRUE(holds(box, {11.4, 0, 0}));
  EXPECT_FALSE(holds(box, {10.72, 0, 0.72}));
  EXPECT_TRUE(holds({Sphere{1}}, {0.57, 0.57, 0.57}));
  EXPECT_FALSE(holds({Sphere{1}}, {0.59, 0.59, 0.59}));
  const Volume cone{Cone{.radius = 1, .height = 4}};
  EXPECT_TRUE(holds(cone, {0.49, 0, 0}));
  EXPECT_FALSE(holds(cone, {0.51, 0, 0}));
  EXPECT_TRUE(holds(cone, {0, -1.99, 0.98}));
  EXPECT_FALSE(holds(cone, {0, -2.01, 0}));
  const Volume corner{ConvexHull{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}};
  EXPECT_TRUE(holds(corner, {0.33, 0.33, 0.33}));
  EXPECT_FALSE(holds(corner, {0.34, 0.34, 0.34}));
}

TEST(Volumes, AnObjectsBoxTurnsWithIt) {
  Scene scene;
  const ObjectId plank = add(scene, Box{{10, 0.1f, 0.1f}}, {.rotation = Rotation::about({0, 0, 1}, pi / 4)});
  EXPECT_EQ(objects_in(scene, {Sphere{}, {{3, 3, 0}}}), Ids{plank});
  EXPECT_EQ(objects_in(scene, {Sphere{}, {{3, -3, 0}}}), Ids{});
  EXPECT_EQ(objects_in(scene, {Sphere{}, {{4.5, 0, 0}}, plank}), Ids{plank});
}

TEST(Volumes, TheIndexFollowsEveryKindOfEdit) {
  Random random(1);
  Scene scene;
  const std::array meshes{scene.add(Shape(Box{})), scene.add(Shape(Box{}))};
  std::size_t hits = 0;
  for (int step = 0; step < 1500; ++step) {
    const Ids all = scene.objects();
    const ObjectId any = all.empty() ? ObjectId{} : all[random.below(all.size())];
    const Transform place{to_point(random_point(random, -4, 4))};
    switch (any ? random.below(8) : 0) {
      case 0: scene.add(Object{.mesh = meshes[random.below(2)], .transform = place, .parent = any}); break;
      case 1:
      case 2: scene.add(Object{.mesh = meshes[random.below(2)], .transform = place}); break;
      case 3:
      case 4: scene.remove(any); break;
      case 5: scene.set(meshes[random.below(2)], Box{to_vec3(random_point(random, 0.1f, 4))}); break;
      case 6: scene.set(any, {.mesh = meshes[random.below(2)], .visible = random.chance(0.5f)}); break;
      default: scene.set_transform(any, place);
    }
    if (random.chance(0.5f)) continue;
    const SceneData& data = SceneData::of(scene);
    const dvec3 center = random_point(random, -4, 4);
    Ids wanted;
    data.objects.for_each([&](ObjectId id, const ObjectRecord& record) {
      const Aabb box = record.world * data.local_bounds(record);
      if (record.shown && glm::distance(glm::clamp(center, box.min, box.max), center) <= 2) wanted.push_back(id);
    });
    ASSERT_EQ(objects_in(scene, {Sphere{2}, {to_point(center)}}), wanted) << "step " << step;
    hits += wanted.size();
  }
  EXPECT_GT(hits, 500u);
}

TEST(Volumes, LightsOverlapByRangeAndCone) {
  Scene scene;
  const ObjectId lamp = scene.add(Object{});
  const LightId point = scene.add(PointLight{.range = 5, .parent = lamp});
  const LightId spot = scene.add(SpotLight{.direction = {1, 0, 0}, .outer_angle = pi / 4});
  const LightId panel = scene.add(RectangleLight{.direction = {0, -1, 0}, .range = 20});
  const LightId sun = scene.add(DirectionalLight{});
  const auto at = [&](Point where) { return lights_in(scene, {Sphere{0.1f}, {where}}); };
  EXPECT_EQ(at({0, 5.09, 0}), (std::vector{point, sun}));
  EXPECT_EQ(at({0, 3.7, 3.7}), (std::vector{sun}));
  EXPECT_EQ(at({1000, 1000.1, 0}), (std::vector{spot, sun}));
  EXPECT_EQ(at({1000, 1000.2, 0}), (std::vector{sun}));
  EXPECT_EQ(at({0, -19, 0}), (std::vector{panel, sun}));
  scene.remove(sun);
  scene.set_transform(lamp, {{0, 50, 0}});
  EXPECT_EQ(at({0, 50, 0}), std::vector{point});
  scene.set(lamp, {.transform = {{0, 50, 0}}, .visible = false});
  EXPECT_TRUE(at({0, 50, 0}).empty());
}

TEST(Volumes, ATriggerTellsOfEachEntryAndExitOnce) {
  Scene scene;
  const ObjectId drum = add(scene, Cylinder{}, {{-5, 0, 0}});
  Trigger door({Box{{2, 2, 2}}});
  std::string story;
  for (int x = -3; x <= 3; ++x) {
    scene.set_transform(drum, {{static_cast<double>(x), 0, 0}});
    const auto [entered, left] = door.update(scene);
    story += entered == Ids{drum} ? 'E' : left == Ids{drum} ? 'L' : door.inside().empty() ? '.' : 'i';
  }
  EXPECT_EQ(story, "..EiiL.");

  door.volume.transform.position.x = 3;
  EXPECT_EQ(door.update(scene).entered, Ids{drum});
  scene.remove(drum);
  const ObjectId heir = add(scene, Box{}, {{3, 0, 0}});
  ASSERT_EQ(heir.index, drum.index);
  const TriggerEvents events = door.update(scene);
  EXPECT_EQ(events.entered, Ids{heir});
  EXPECT_EQ(events.left, Ids{drum});
}

TEST(Volumes, ABallSinksAsItsCapGrows) {
  Scene scene;
  const ObjectId ball = add(scene, Sphere{1});
  const Volume sea{Box{{100, 100, 100}}, {{1e4, -50, 0}}};
  Random random(2);
  for (const double depth : {-0.5, 0.1, 0.5, 1.0, 1.3, 1.9, 2.5}) {
    scene.set_transform(ball, {{1e4, 1 - depth, 0}, random_rotation(random), {1, 1, -1}});
    const double cap = std::clamp(depth, 0.0, 2.0);
    EXPECT_NEAR(submerged_share(scene, ball, sea), cap * cap * (3 - cap) / 4, 0.005) << depth;
  }
}

TEST(Volumes, FluidOfAnyShapeFillsItsOwnVolumeOfABox) {
  Scene scene;
  const ObjectId box = add(scene, Box{{2, 2, 2}});
  EXPECT_NEAR(submerged_share(scene, box, {Sphere{1}}), pi / 6, 0.01);
  EXPECT_NEAR(submerged_share(scene, box, {Cone{1, 2}}), pi / 12, 0.01);
  for (const float angle : {0.3f, pi / 2, pi}) {
    const Volume cone{Cone{0.7f, 1.4f}, {.rotation = Rotation::about({1, 0, 0}, angle)}};
    EXPECT_NEAR(submerged_share(scene, box, cone), pi * 0.7 * 0.7 * 1.4 / 3 / 8, 0.003) << angle;
  }
  EXPECT_NEAR(submerged_share(scene, box, {Box{{2, 4, 4}}, {{1.4, 0, 0}}}), 0.3, 0.01);
  EXPECT_NEAR(submerged_share(scene, box, {ConvexHull{{{1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}}}}), 1 / 3.0,
              0.01);
  EXPECT_EQ(submerged_share(scene, box, {Box{}, {.scale = {1, 0, 1}}}), 0);
}

TEST(Volumes, AClosedMeshCountsAsItselfAndAnOpenOneAsItsBox) {
  Scene scene;
  const Volume sea{Box{{100, 100, 100}}, {{0, -50, 0}}};
  EXPECT_NEAR(submerged_share(scene, add(scene, Cone{}), sea), 7 / 8.0, 0.005);
  const ObjectId sheet = add(scene, Quad{}, {{0, 0.25, 0}, Rotation::about({1, 0, 0}, pi / 2)});
  EXPECT_NEAR(submerged_share(scene, sheet, sea), 0.25, 0.005);
  Mesh tub = tessellate(Box{});
  for (std::uint32_t& index : tub.indices) index = tub.normals[index].y > 0 ? 0 : index;
  EXPECT_NEAR(submerged_share(scene, scene.add(Object{scene.add(tub), {}, {{0, 0.1, 0}}}), sea), 0.4, 0.005);
}

TEST(Volumes, BadOnesAreNamed) {
  const Scene scene;
  EXPECT_TRUE(fails_with("radius: must be above 0", [&] { objects_in(scene, {Sphere{-1}}); }));
  EXPECT_TRUE(fails_with("points: must be from 1 to 64", [&] { lights_in(scene, {ConvexHull{}}); }));
  EXPECT_TRUE(fails_with("parent: object 3", [&] { objects_in(scene, {Box{}, {}, {3, 1}}); }));
}

}  // namespace
}  // namespace rushlight
