// The hierarchy, on each instruction set that this processor has.
#include "bvh/simd.hpp"

#include <algorithm>

#include <hwy/targets.h>

#include "peers/no_filter.hpp"
#include "support/geometry.hpp"
#include "trace/integrators/fan_shapes.hpp"
#include "trace/world/visibility.hpp"

#ifndef _WIN32
#include "peers/embree_scene.hpp"
#endif

namespace rushlight::trace {
namespace {

class Bvh : public testing::TestWithParam<std::int64_t> {
 protected:
  Bvh() { hwy::SetSupportedTargetsForTest(GetParam()); }
  ~Bvh() override { hwy::SetSupportedTargetsForTest(0); }

  const SceneTree& build(bool still = true) {
    world.update(SceneData::of(scene), 1, still);
    return world.tree();
  }
  Hit nearest(const Ray& ray) { return nearest_hit(world.tree(), ray, filter); }
  vec3 any_direction() { return glm::normalize(random_point(random, -1, 1)); }

  /// Loose triangles, which are merged, and copies of a torus, which are instances.
  std::vector<ObjectId> add_clutter() {
    Mesh loose;
    for (int triangle = 0; triangle < 1500; ++triangle) {
      const dvec3 middle = random_point(random, -5, 5);
      for (int corner = 0; corner < 3; ++corner)
        loose.positions.push_back(to_vec3(middle + random_point(random, -0.5f, 0.5f)));
    }
    std::vector<ObjectId> objects{scene.add(Object{.mesh = scene.add(loose)})};
    const MeshId torus = scene.add(Torus{.segments = 12});
    for (int copy = 0; copy < 30; ++copy)
      objects.push_back(scene.add(Object{.mesh = torus, .transform = any_transform()}));
    return objects;
  }

  Transform any_transform() {
    return {
        to_point(random_point(random, -5, 5)), random_rotation(random), {random.chance(0.5f) ? 2.0f : -2.0f, 1, 1.5f}};
  }

#ifndef _WIN32
  void expect_embrees_hits() {
    const peers::EmbreeScene embree(SceneData::of(scene));
    int hits = 0;
    for (int index = 0; index < 4000; ++index) {
      const Ray ray{random_point(random, -6, 6), any_direction(), 0, random.between(1, 20)};
      const Hit ours = nearest(ray), theirs = embree.nearest_hit(ray);
      ASSERT_TRUE(ours.primitive == theirs.primitive) << "ray " << index;
      ASSERT_NEAR(ours.t, theirs.t, 1e-3);
      ASSERT_LT(glm::distance(ours.barycentrics, theirs.barycentrics), 5e-3);
      ASSERT_EQ(is_blocked(world.tree(), ray, filter), embree.is_blocked(ray));
      hits += ours ? 1 : 0;
    }
    EXPECT_GT(hits, 1000);
  }
#endif

  Scene scene;
  World world;
  Random random{7};
  peers::NoFilter filter;
};

#ifndef _WIN32
TEST_P(Bvh, HitsAgreeWithEmbree) {
  add_clutter();
  build();
  expect_embrees_hits();
}

TEST_P(Bvh, HitsAgreeWithEmbreeAfterObjectsMoveAndGo) {
  std::vector<ObjectId> objects = add_clutter();
  build();
  for (int frame = 0; frame < 3; ++frame) {
    scene.set_transform(objects.front(), {.rotation = random_rotation(random)});
    scene.set_transform(objects[1 + frame], any_transform());
    if (frame == 1) scene.remove(objects.back());
    build(false);
    expect_embrees_hits();
  }
}
#endif

TEST_P(Bvh, PacketsFindWhatSingleRaysDo) {
  add_clutter();
  scene.add(Object{.mesh = scene.add(Sphere{2})});
  build();
  for (int round = 0; round < 100; ++round) {
    Packet packet{random_point(random, -6, 6)};
    const vec3 axis = any_direction();
    for (int index = 0; index < Packet::size; ++index) {
      const vec3 way = axis + any_direction() * (round % 2 == 0 ? 0.05f : 2.0f);
      for (int part = 0; part < 3; ++part) packet.directions[part][index] = way[part];
    }
    PacketHits hits;
    nearest_hits(world.tree(), packet, filter, hits);
    for (int index = 0; index < Packet::size; ++index) {
      const Hit single = nearest(packet.ray(index));
      ASSERT_TRUE(hits.get(index).primitive == single.primitive);
      ASSERT_TRUE(!single || std::abs(hits.t[index] - single.t) < 1e-3f);
    }
  }
}

TEST_P(Bvh, StreamsFindWhatSingleRaysDo) {
  constexpr int count = 2000;
  std::vector<Ray> rays;
  for (int index = 0; index < count; ++index) rays.push_back({random_point(random, -6, 6), any_direction(), 0.1f, 9});
  const auto expect_same = [&] {
    std::vector<Hit> hits(count);
    bool blocked[count];
    nearest_hits(build(), rays, filter, hits);
    find_blocked(world.tree(), rays, filter, blocked);
    for (int index = 0; index < count; ++index) {
      const Hit single = nearest(rays[index]);
      ASSERT_TRUE(hits[index].primitive == single.primitive && hits[index].t == single.t);
      ASSERT_EQ(blocked[index], static_cast<bool>(single));
    }
  };
  expect_same();
  scene.add(Object{.mesh = scene.add(Torus{4, 1})});
  expect_same();
  add_clutter();
  scene.add(Object{.mesh = scene.add(Sphere{2})});
  expect_same();
}

TEST_P(Bvh, FansSeeWhatSingleRaysDo) {
  const MaterialId glass = scene.add(Material{.base_color = {1, 0.8f, 0.5f},
                                              .transmission = 1,
                                              .thickness = 1,
                                              .attenuation_color = {0.5f, 0.7f, 0.9f},
                                              .attenuation_distance = 1});
  const MeshId ball = scene.add(Sphere{1.5f});
  for (int copy = 0; copy < 12; ++copy) {
    const Transform round{to_point(random_point(random, -5, 5))};
    scene.add(Object{ball, copy % 3 == 0 ? MaterialId{} : glass, copy % 2 == 0 ? round : any_transform()});
  }
  scene.add(Object{.mesh = scene.add(Box{})});
  build();
  int tinted = 0;
  for (int round = 0; round < 300; ++round) {
    Fan fan{random_point(random, -7, 7)};
    const FanShape shape{static_cast<FanShape::Kind>(round % 3),
                         optics::basis_around(any_direction()) * (round % 3 ? 1.0f : 9.0f),
                         any_direction(),
                         any_direction(),
                         20,
                         8};
    spread_fan(shape, {1 + round % Fan::size, {random.between(0, 1), random.between(0, 1)}}, fan);
    const FanVerdict verdict = screen_fan(world.tree(), fan);
    vec3 seen(0);
    float weight = 0;
    bool starts_inside = false;
    for (const Instance& instance : world.tree().instances)
      starts_inside |= glm::length(instance.localize(fan.origin - instance.origin)) < 1;
    // Inside volumes that overlap, single rays only guess at the ones that they start in.
    if (starts_inside) continue;
    for (int index = 0; index < fan.count; ++index) {
      const vec3 way(fan.directions[0][index], fan.directions[1][index], fan.directions[2][index]);
      ASSERT_GE(glm::dot(way, shape.horizon), -1e-5f);
      weight += fan.weights[index];
      if (!(verdict.unsure >> index & 1))
        seen += fan.weights[index] * transmittance_along(world, {fan.origin, way, 0, fan.t_max[index]}).light;
    }
    ASSERT_TRUE(is_near(verdict.seen / verdict.weight, seen / weight, 1e-3)) << "round " << round;
    tinted += seen.r != seen.b ? 1 : 0;
  }
  EXPECT_GT(tinted, 30);
}

TEST_P(Bvh, NoRayAimedAtAVertexOrEdgeEscapesAClosedMesh) {
  // Each face of an octahedron is split, and its vertices are pushed out by a hash of their place, which faces share.
  constexpr int steps = 8;
  Mesh mesh;
  for (int face = 0; face < 8; ++face) {
    const auto add = [&](int x, int y) {
      const ivec3 place = ivec3(x, y, steps - x - y) * ivec3(face & 1 ? -1 : 1, face & 2 ? -1 : 1, face & 4 ? -1 : 1);
      const float radius = Random(place.x + 31 * place.y + 977 * place.z).between(0.9f, 1.1f);
      mesh.positions.push_back(to_vec3(glm::normalize(vec3(place)) * radius));
    };
    for (int x = 0; x < steps; ++x) {
      for (int y = 0; x + y < steps; ++y) {
        add(x, y), add(x + 1, y), add(x, y + 1);
        if (x + y + 1 < steps) add(x + 1, y), add(x + 1, y + 1), add(x, y + 1);
      }
    }
  }
  scene.add(Object{.mesh = scene.add(mesh)});
  build();
  for (std::size_t index = 0; index < mesh.positions.size(); ++index) {
    const dvec3 vertex = to_glm(mesh.positions[index]), next = to_glm(mesh.positions[index / 3 * 3 + (index + 1) % 3]);
    Packet packet{index % 2 == 0 ? dvec3(0) : random_point(random, -0.3f, 0.3f)};
    for (int step = 0; step < Packet::size; ++step) {
      const vec3 way = vertex + (next - vertex) * (step / 64.0) - packet.origin;
      for (int part = 0; part < 3; ++part) packet.directions[part][step] = way[part];
      if (step % 8 != 0) continue;
      ASSERT_TRUE(nearest({packet.origin, way}) && is_blocked(world.tree(), {packet.origin, way}, filter));
    }
    PacketHits hits;
    nearest_hits(world.tree(), packet, filter, hits);
    ASSERT_EQ(std::ranges::count(hits.objects, no_index), 0);
  }
}

TEST_P(Bvh, DirectionsMayHaveZerosOfEitherSign) {
  scene.add(Object{.mesh = scene.add(Box{{2, 2, 2}})});
  build();
  for (const float zero : {0.0f, -0.0f}) {
    for (const vec3 way : {vec3(1, zero, zero), vec3(zero, -1, -zero), vec3(zero, zero, -1)}) {
      EXPECT_FLOAT_EQ(nearest({dvec3(0), way}).t, 1);
      EXPECT_FLOAT_EQ(nearest({dvec3(way) * -3.0, way}).t, 2);
      EXPECT_TRUE(is_blocked(world.tree(), {dvec3(0), way}, filter));
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Trace, Bvh, testing::ValuesIn(hwy::SupportedAndGeneratedTargets()),
                         [](const auto& target) { return std::string(hwy::TargetName(target.param)); });

TEST(BvhBuild, TakesAHundredThousandTrianglesWithOneCentroid) {
  Mesh mesh;
  for (int index = 0; index < 100'000; ++index) {
    // Both its box and its corners have their middle at the origin.
    const float slant = static_cast<float>(index) / 100'000;
    mesh.positions.insert(mesh.positions.end(), {{-1, 0, -slant}, {1, -1, 0}, {0, 1, slant}});
  }
  Scene scene;
  scene.add(Object{.mesh = scene.add(mesh)});
  World world;
  world.update(SceneData::of(scene), 1, true);
  peers::NoFilter filter;
  // The steepest is in the plane z = x + y.
  const Hit hit = nearest_hit(world.tree(), {{0, 0.75, 5}, {0, 0, -1}}, filter);
  EXPECT_NEAR(hit.t, 5 - 0.75, 1e-4);
  EXPECT_GT(hit.primitive.triangle, 99'990u);
}

}  // namespace
}  // namespace rushlight::trace
