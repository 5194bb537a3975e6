// The GPU's ray service, beside the CPU's tracer and closed forms.
#include "gpu_scene/ray_caster.hpp"
#include "realtime/rig.hpp"
#include "trace/world/visibility.hpp"

namespace rushlight::gpu_scene {
namespace {

std::vector<TestRay> random_rays(Random& random, int count, float reach) {
  std::vector<TestRay> rays;
  for (int index = 0; index < count; ++index) {
    const vec3 from = to_glm(random_point(random, reach)), to = to_glm(random_point(random, reach));
    rays.push_back({from, to - from, index % 2 == 0 ? 1 : bvh::infinity, index % 3 == 0 ? 0.1f : 0});
  }
  return rays;
}

struct Counts {
  int hits = 0, dimmed = 0, most_steps = 0;
};

Counts expect_as_on_the_cpu(RayCaster& caster, const Scene& scene, const std::vector<TestRay>& rays) {
  const std::vector<Answer> answers = caster.cast(scene, rays);
  trace::World world;
  world.update(SceneData::of(scene), 1, true);
  Counts counts;
  for (std::size_t index = 0; index < rays.size() && !testing::Test::HasFailure(); ++index) {
    SCOPED_TRACE(index);
    const auto& [origin, direction, reach, start, leaving, unseen_layers] = rays[index];
    const bvh::Ray ray{origin, direction, start, reach == 1 ? 1 : bvh::infinity, {}, trace::scattered_traits};
    const bvh::Hit hit = trace::first_surface(world, ray);
    const Answer& answer = answers[index];
    EXPECT_EQ(answer.closest, hit.primitive.object);
    EXPECT_EQ(answer.any < unfinished, static_cast<bool>(hit));
    EXPECT_NEAR(hit ? answer.t : 0, hit ? hit.t : 0, 1e-4);
    const vec3 light = trace::transmittance_along(world, ray).light;
    EXPECT_TRUE(answer.has_transmittance);
    EXPECT_LT(glm::distance(answer.transmittance, light), 1e-3);
    counts.hits += static_cast<bool>(hit);
    counts.dimmed += light != vec3(0) && light != vec3(1);
    counts.most_steps = std::max(counts.most_steps, answer.steps);
  }
  return counts;
}

/// Opaque, cut-out, blended and glass shapes, of which some cast no shadow.
class Clutter : public Stage {
 public:
  Clutter() = default;
  Clutter(Random& random, int count) {
    for (int index = 0; index < count; ++index) add_one(random);
  }

  ObjectId add_one(Random& random) {
    const Vec3 scale{random.chance(0.3f) ? -1.0f : 1.0f, random.chance(0.3f) ? 2.5f : 1, 1};
    return add(Object{.mesh = meshes_[random.below(meshes_.size())],
                      .material = any_material(random),
                      .transform = {random_point(random, 5), random_rotation(random), scale},
                      .cast_shadows = random.chance(0.1f) ? CastShadows::disabled : CastShadows::dynamic_caster});
  }
  MaterialId any_material(Random& random) { return materials_[random.below(materials_.size())]; }

 private:
  std::array<MeshId, 5> meshes_{add(Sphere{}), add(Box{}), add(Torus{.segments = 20}), add(Quad{{2, 2}}),
                                add(Cone{.segments = 9})};
  std::array<MaterialId, 5> materials_{add(matte(0.5f)), add(chequered_mask(*this)),
                                       add(Material{.alpha = 0.4f, .alpha_mode = AlphaMode::blend}),
                                       add(Material{.base_color = {0.9f, 0.5f, 0.7f}, .transmission = 0.9f}),
                                       add(Material{.base_color = {1, 1, 1},
                                                    .transmission = 1,
                                                    .thickness = 1,
                                                    .attenuation_color = {0.2f, 0.6f, 0.9f},
                                                    .attenuation_distance = 2})};
};

TEST(RayService, AnswersAsTheCpuDoesWhileTheSceneChanges) {
  Clutter scene;
  Random random(1);
  std::vector<ObjectId> objects;
  for (int index = 0; index < 250; ++index) objects.push_back(scene.add_one(random));
  RayCaster caster;
  // Long enough for what has moved to settle, and with frames between that ask for no rays.
  for (int frame = 0; frame < 100; ++frame) {
    if (frame % 33 == 0) {
      const Counts counts = expect_as_on_the_cpu(caster, scene, random_rays(random, 2000, 5));
      ASSERT_GT(counts.hits, 1000);
      ASSERT_GT(counts.dimmed, 200);
    } else if (frame % 3 == 1) {
      caster.skip(scene);
    } else {
      caster.cast(scene, random_rays(random, 1, 5));
    }
    for (int edit = 0; edit < (frame < 10 ? 20 : 1); ++edit) {
      ObjectId& id = objects[random.below(objects.size())];
      Object object = scene.get(id);
      object.transform.position.x += 0.1;
      object.material = scene.any_material(random);
      random.chance(0.8f) ? scene.set(id, object) : scene.remove(std::exchange(id, scene.add_one(random)));
    }
  }
}

TEST(RayService, AnswersAsTheCpuDoesWhileDraftsGiveWayToBetterTrees) {
  Stage scene;
  Random random(3);
  const auto shards = [&](int count) {
    Mesh mesh;
    for (int shard = 0; shard < count; ++shard) {
      const vec3 middle = to_glm(random_point(random, 3));
      for (int corner = 0; corner < 3; ++corner)
        mesh.positions.push_back(to_vec3(middle + to_glm(random_direction(random)) / 2.0f));
    }
    return mesh;
  };
  const MeshId copied = scene.add(Box{});
  const MaterialId holed = scene.add(chequered_mask(scene));
  for (const double x : {-2, 2}) scene.add(Object{copied, holed, {{x, 0, 0}, random_rotation(random)}});
  RayCaster caster(RayService::Spheres::tessellated);
  caster.hurry(true);
  caster.cast(scene, random_rays(random, 1, 4));

  // The two new ones are an assembly.
  scene.set(copied, tessellate(Torus{2, 0.7f, 24}));
  const MeshId part = scene.add(shards(300));
  for (const MeshId mesh : {part, scene.add(shards(513))}) scene.add(Object{mesh});
  const std::vector<TestRay> rays = random_rays(random, 300, 4);
  const auto steps_in_frame = [&] {
    EXPECT_GT(expect_as_on_the_cpu(caster, scene, rays).hits, 100);
    int steps = 0;
    for (const Answer& answer : caster.cast(scene, rays)) steps += answer.steps;
    return steps;
  };
  const int in_drafts = steps_in_frame();
  EXPECT_TRUE(caster.has_draft_of(part));
  int in_the_end = 0;
  for (int frames = 0; frames < 44; ++frames) in_the_end = steps_in_frame();
  EXPECT_FALSE(caster.has_draft_of(part));
  // A driver's trees have no drafts.
  if (scene.settings().get("rays") != "hardware") {
    EXPECT_LT(in_the_end, in_drafts);
  }
  EXPECT_LT(in_drafts, 2 * in_the_end);
  RecordProperty("steps", fmt::format("{} in drafts, then {}", in_drafts, in_the_end));

  // Each is replaced at another stage of the last one's building.
  for (const int frames : {1, 7, 31, 37}) {
    scene.set(part, shards(200 + frames));
    for (int frame = 0; frame < frames; ++frame) steps_in_frame();
  }
  scene.set(part, shards(100));
  steps_in_frame();
  caster.hurry(false);
  expect_as_on_the_cpu(caster, scene, rays);
  EXPECT_FALSE(caster.has_draft_of(part));
}

TEST(RayService, AnswersAsTheCpuDoesThroughDenseFoliage) {
  Stage scene;
  Random random(2);
  // Each card is a hole but for one texel in 64, so that rays cross dozens.
  Image image({8, 8}, 4, PixelType::uint8);
  std::ranges::fill(image.values<std::uint8_t>(), 0);
  image.values<std::uint8_t>()[4 * 27 + 3] = 255;
  Material leaf{.alpha_mode = AlphaMode::mask};
  leaf.base_color_map.texture = scene.add(Texture{.image = image, .filter = Filter::nearest});
  Mesh bush;
  for (std::uint32_t corner = 0; corner < 3 * 1500; corner += 3) {
    const dvec3 middle = to_glm(random_point(random, 1));
    for (const Vec2 uv : {Vec2{0, 0}, Vec2{1, 0}, Vec2{0, 1}}) {
      bush.positions.push_back(to_vec3(middle + to_glm(random_point(random, 0.3f))));
      bush.uvs[0].push_back(uv);
    }
  }
  const Object plant{.mesh = scene.add(bush), .material = scene.add(leaf)};
  for (int copy = 0; copy < 20; ++copy)
    scene.set_transform(scene.add(plant), {random_point(random, 2), random_rotation(random)});
  RayCaster caster;
  const Counts counts = expect_as_on_the_cpu(caster, scene, random_rays(random, 1000, 3));
  EXPECT_GT(counts.hits, 200);
  EXPECT_LT(counts.hits, 900);
  // A ray query's steps are only the cards that it meets.
  EXPECT_GT(counts.most_steps, caster.stack_size > 0 ? 400 : 40);
}

TEST(RayService, NoRayEscapesAClosedMeshByAnEdgeOrAVertex) {
  Random random(3);
  // A crumpled ball, which is a star round its middle.
  constexpr std::uint32_t rings = 12, turns = 20;
  Mesh ball{.positions = {{0, 1, 0}, {0, -1, 0}}};
  const auto vertex = [](std::uint32_t ring, std::uint32_t turn) {
    return ring == 0 ? 0 : ring == rings ? 1 : 2 + (ring - 1) * turns + turn % turns;
  };
  for (std::uint32_t ring = 0; ring < rings; ++ring) {
    for (std::uint32_t turn = 0; turn < turns; ++turn) {
      const float down = pi * static_cast<float>(ring) / rings, round = 2 * pi * static_cast<float>(turn) / turns;
      const vec3 out(std::sin(down) * std::cos(round), std::cos(down), std::sin(down) * std::sin(round));
      if (ring > 0) ball.positions.push_back(to_vec3(out * random.between(0.8f, 1.2f)));
      ball.indices.insert(ball.indices.end(), {vertex(ring, turn), vertex(ring, turn + 1), vertex(ring + 1, turn + 1),
                                               vertex(ring, turn), vertex(ring + 1, turn + 1), vertex(ring + 1, turn)});
    }
  }
  for (const float scale : {1.0f, 1e-3f, 700.0f}) {
    Stage scene;
    const Transform transform{random_point(random, scale == 1 ? 0 : 9 * scale),
                              scale == 1 ? Rotation{} : random_rotation(random),
                              {scale, scale, scale}};
    const ObjectId id = scene.add(Object{.mesh = scene.add(ball), .transform = transform});
    const Affine to_world = SceneData::of(scene).objects[id].world;
    std::vector<TestRay> rays;
    for (std::size_t corner = 0; corner < ball.indices.size(); ++corner) {
      const dvec3 one = to_glm(ball.positions[ball.indices[corner]]);
      const dvec3 other = to_glm(ball.positions[ball.indices[corner / 3 * 3 + (corner + 1) % 3]]);
      for (const double along : {0.0, 0.0, 0.5, double{random.between(0, 1)}}) {
        const vec3 from = to_world * (rays.size() % 4 == 0 ? dvec3(0) : to_glm(random_point(random, 0.3f)));
        rays.push_back({from, vec3(to_world * glm::mix(one, other, along)) - from});
      }
    }
    const std::vector<Answer> answers = RayCaster().cast(scene, rays);
    EXPECT_EQ(std::ranges::count(answers, id.index, &Answer::closest), rays.size()) << scale;
    const std::vector<StreamedHit> hits = RayCaster().specialize().stream(scene, rays);
    EXPECT_EQ(std::ranges::count(hits, id.index, &StreamedHit::object), rays.size()) << scale;
    EXPECT_EQ(std::ranges::count(answers, vec3(0), &Answer::transmittance), rays.size()) << scale;
  }
}

TEST(RayService, AStreamFindsWhatCameraRaysDoOnTheCpu) {
  Random random(5);
  const Clutter scene(random, 250);
  const std::vector<TestRay> rays = random_rays(random, 5001, 5);
  RayCaster caster;
  caster.specialize();
  const std::uint32_t mask = RAY_OPAQUE | RAY_TRANSLUCENT | RAY_SKIPS_BACKS;
  const std::vector<StreamedHit> closest = caster.stream(scene, rays, mask),
                                 any = caster.stream(scene, rays, mask, true);
  trace::World world;
  world.update(SceneData::of(scene), 1, true);
  for (std::size_t index = 0; index < rays.size(); ++index) {
    const auto& [origin, direction, reach, start, leaving, unseen_layers] = rays[index];
    const bvh::Hit hit = trace::first_surface(world, {origin, direction, start, reach, {}, trace::camera_traits});
    ASSERT_EQ(closest[index].object, hit.primitive.object) << index;
    ASSERT_NEAR(hit ? closest[index].t : 0, hit ? hit.t : 0, 1e-4) << index;
    ASSERT_EQ(any[index].object < unfinished, static_cast<bool>(hit)) << index;
    ASSERT_EQ(uvec2(closest[index].times_finished, any[index].times_finished), uvec2(1)) << index;
  }
}

/// The object and distance of each hit are the CPU's, and so is the point that its weights give.
void expect_streamed_as_on_the_cpu(RayCaster& caster, const Scene& scene, const std::vector<TestRay>& rays,
                                   int least_hits) {
  const std::vector<StreamedHit> found = caster.stream(scene, rays);
  trace::World world;
  world.update(SceneData::of(scene), 1, true);
  for (std::size_t index = 0; index < rays.size(); ++index) {
    const auto& [origin, direction, reach, start, leaving, unseen_layers] = rays[index];
    const bvh::Hit hit = trace::first_surface(world, {origin, direction, start, reach, {}, trace::scattered_traits});
    ASSERT_EQ(found[index].object, hit.primitive.object) << index;
    if (!hit) continue;
    --least_hits;
    ASSERT_NEAR(found[index].t, hit.t, 1e-4) << index;
    ASSERT_LT(glm::distance(found[index].uv, hit.barycentrics), 0.01) << index;
  }
  EXPECT_LE(least_hits, 0);
}

TEST(RayService, PosedMeshesAreHitWhereTheCpuPosesThem) {
  Stage scene;
  Random random(6);
  std::vector<ObjectId> posed;
  // Trees of different depths, one of them in two copies.
  for (const int segments : {6, 70}) {
    Mesh ring = tessellate(Torus{1, 0.4f, segments});
    ring.morph_targets.resize(1);
    for (const Vec3 at : ring.positions) ring.morph_targets[0].positions.push_back({1, 2 * at.x * at.z, -at.z / 2});
    const MeshId mesh = scene.add(ring);
    for (int copy = 0; copy < (segments == 6 ? 1 : 2); ++copy)
      posed.push_back(scene.add(Object{.mesh = mesh, .transform = {random_point(random, 1), random_rotation(random)}}));
  }
  RayCaster caster;
  for (int frame = 0; frame < 6; ++frame) {
    for (const ObjectId id : posed) {
      if (frame == 0 || random.chance(0.7f)) scene.set_morph_weights(id, std::vector{random.between(-1.5f, 1.5f)});
    }
    frame == 3 ? caster.skip(scene)
               : expect_streamed_as_on_the_cpu(caster, scene, random_rays(random, 1500, 2.5f), 200);
  }
}

TEST(RayService, PartsWithOneTransformNeedNoInstancesUntilOneLeaves) {
  Stage scene;
  Random random(7);
  const Transform place{random_point(random, 1), random_rotation(random), {1, -1.5f, 1}};
  std::vector<ObjectId> parts;
  // Long, slanting triangles among small ones, which the builder cuts.
  for (const Material& material : {matte(1), matte(0.5f), Material{.transmission = 1}}) {
    Mesh sticks = tessellate(Torus{random.between(1, 2), 0.2f, 30});
    sticks = {.positions = sticks.positions, .indices = sticks.indices};
    for (int stick = 0; stick < 60; ++stick) {
      const dvec3 end = to_glm(random_point(random, 3));
      for (const dvec3 corner : {end, end + to_glm(random_point(random, 0.3f)), to_glm(random_point(random, 3))}) {
        sticks.indices.push_back(static_cast<std::uint32_t>(sticks.positions.size()));
        sticks.positions.push_back(to_vec3(corner));
      }
    }
    parts.push_back(scene.add(Object{.mesh = scene.add(sticks), .material = scene.add(material), .transform = place}));
  }
  RayCaster caster;
  caster.specialize();
  const auto check = [&](bool has_instances) {
    expect_streamed_as_on_the_cpu(caster, scene, random_rays(random, 2000, 3), 500);
    EXPECT_EQ((caster.features & TREES_HAVE_INSTANCES) != 0, has_instances);
  };
  check(false);
  for (const ObjectId id : parts) scene.set_transform(id, {{0.5, 0, 0}});
  check(false);
  scene.remove(parts[0]);
  check(true);
}

TEST(RayService, AnyHitIsOnGlassOnlyIfNothingOpaqueIsInTheWay) {
  Stage scene;
  Random random(9);
  for (const float size : {2.0f, 6.0f}) scene.place(Box{{size, size, size}}, Material{.transmission = 1});
  const ObjectId wall = scene.place(Box{{4, 4, 4}}, matte(1));
  std::vector<TestRay> rays(64);
  for (TestRay& ray : rays) ray.direction = to_glm(random_direction(random));
  const std::vector<StreamedHit> hits =
      RayCaster().specialize().stream(scene, rays, RAY_OPAQUE | RAY_TRANSLUCENT, true);
  EXPECT_EQ(std::ranges::count(hits, wall.index, &StreamedHit::object), rays.size());
}

TEST(RayService, GlassThatStandsOnAFloorIsNoDecal) {
  Stage scene;
  const ObjectId floor = scene.place(Quad{{4, 4}}, matte(1));
  scene.place(Box{{1, 1, 1}}, Material{.transmission = 1}, {{0, 0.5, 0}});
  EXPECT_EQ(RayCaster().stream(scene, {{{0.1f, 0.5f, 0.2f}, {0, -1, 0}}})[0].object, floor.index);
}

TEST(RayService, HitsLieAfterTheStartAndUpToTheReachOffTheTriangleLeft) {
  Stage scene;
  scene.place(Box{{2, 2, 2}}, matte(1), {{0, 0, -3}});
  RayCaster caster;
  const auto hit_of = [&](float reach, float start, std::uint32_t leaving) {
    return caster.stream(scene, {{{0.25f, 0.5f, 0}, {0, 0, -2}, reach, start, leaving}})[0];
  };
  const StreamedHit front = hit_of(1, 0, ABSENT);
  EXPECT_EQ(front.t, 1);
  EXPECT_TRUE(front.object == 0 && !front.from_behind);
  EXPECT_EQ(hit_of(0.99999f, 0, ABSENT).object, ABSENT);
  for (const StreamedHit& back : {hit_of(9, 1, ABSENT), hit_of(9, 0, front.triangle_id)}) {
    EXPECT_EQ(back.t, 2);
    EXPECT_TRUE(back.from_behind);
  }
}

TEST(RayService, ASphereIsExactFromAfarAndFromWithin) {
  Stage scene;
  scene.place(Sphere{.radius = 0.01f}, matte(1), {{0, 0, -100}});
  const std::vector<TestRay> rays{
      {{0.00999f, 0, 0}, {0, 0, -1}}, {{0.01001f, 0, 0}, {0, 0, -1}}, {{0.006f, 0, -100}, {0, 4, 0}}};
  const std::vector<StreamedHit> hits = RayCaster().stream(scene, rays);
  EXPECT_NEAR(hits[0].t, 100 - std::sqrt(0.01 * 0.01 - 0.00999 * 0.00999), 2e-5);
  EXPECT_EQ(hits[1].object, ABSENT);
  EXPECT_NEAR(hits[2].t, 0.002, 1e-8);
  EXPECT_TRUE(hits[2].from_behind && !hits[0].from_behind);
  EXPECT_LT(RayCaster(RayService::Spheres::tessellated).stream(scene, rays)[2].t, 0.002 - 1e-6);
}

TEST(RayService, ARayThatIsNotFiniteEndsAndSparesItsNeighbours) {
  Stage scene;
  scene.place(Torus{1, 0.4f, 20}, matte(1));
  const TestRay good{{1, 2, 0}, {0, -1, 0}};
  const std::vector<StreamedHit> hits = RayCaster().stream(
      scene, {{{}, {}}, good, {{std::nanf(""), 0, 0}, {0, 0, 1}}, {{}, {0, HUGE_VALF, 1}}, {{}, {0, 0, 1}, -1}, good});
  EXPECT_EQ(std::ranges::count(hits, 1, &StreamedHit::times_finished), hits.size());
  EXPECT_EQ(std::ranges::count(hits, ABSENT, &StreamedHit::object), hits.size() - 2);
  EXPECT_NEAR(hits.back().t, 1.6, 0.02);
}

TEST(RayService, MasksChooseWhatIsHit) {
  Stage scene;
  const Material glass{.transmission = 1};
  const auto wall = [&](double z, const Material& material, CastShadows casts) {
    return scene
        .add(Object{.mesh = scene.add(Quad{{9, 9}}),
                    .material = scene.add(material),
                    .transform = {{0, 0, z}, upright},
                    .cast_shadows = casts})
        .index;
  };
  const std::pair<std::uint32_t, std::uint32_t> cases[] = {
      {RAY_TRANSLUCENT, wall(-1, glass, CastShadows::disabled)},
      {RAY_OPAQUE, wall(-2, matte(1), CastShadows::disabled)},
      {RAY_TRANSLUCENT_CASTERS | RAY_OPAQUE_CASTERS, wall(-3, glass, CastShadows::static_caster)},
      {RAY_OPAQUE_CASTERS, wall(-4, matte(1), CastShadows::static_caster)},
      {0, ABSENT}};
  RayCaster caster;
  for (const auto& [mask, slot] : cases) EXPECT_EQ(caster.cast(scene, {{{}, {0, 0, -1}}}, mask)[0].closest, slot);
}

TEST(RayService, GlassThatHasMovedDimsOnceByBeersLaw) {
  Stage scene;
  const Material glass{.base_color = {0.5f, 1, 1},
                       .transmission = 1,
                       .thickness = 1,
                       .attenuation_color = {1, 0.25f, 1},
                       .attenuation_distance = 1};
  const ObjectId slab = scene.place(Box{{4, 4, 0.5f}}, glass, {{0, 0, -2}});
  RayCaster caster;
  // Along the diagonal that the faces' triangles share.
  const std::vector<TestRay> ray{{{}, {0, 0, -1}}};
  const Answer before = caster.cast(scene, ray)[0];
  scene.set_transform(slab, {{0, 0, -2.1}});
  const Answer after = caster.cast(scene, ray)[0];
  for (const Answer& answer : {before, after}) EXPECT_LT(glm::distance(answer.transmittance, {0.25, 0.5, 1}), 1e-5);
}

TEST(RayService, AnInstanceThatHasMovedIsSearchedOnce) {
  Stage scene;
  const ObjectId ring = scene.place(Torus{1, 0.1f, 200}, matte(1));
  // It skims the tube.
  const std::vector<TestRay> ray{{{-2, 0.08f, 1.065f}, {1, 0, 0}}};
  RayCaster caster(RayService::Spheres::tessellated);
  const int before = caster.cast(scene, ray)[0].steps;
  ASSERT_GT(before, 6);
  scene.set_transform(ring, {{1e-4, 0, 0}});
  // Its old leaf costs the root of that tree, and the leaf itself.
  EXPECT_LE(caster.cast(scene, ray)[0].steps, before + 2);
}

TEST(RayService, ARayThatRunsOutOfStepsSaysSo) {
  Random random(4);
  const Clutter scene(random, 250);
  const std::vector<TestRay> rays = random_rays(random, 1000, 5);
  RayCaster caster;
  const std::vector<Answer> whole = caster.cast(scene, rays);
  caster.most_steps = 18;
  const std::vector<Answer> cut = caster.cast(scene, rays);
  EXPECT_GT(std::ranges::count(cut, unfinished, &Answer::closest), 100);
  EXPECT_LT(std::ranges::count(cut, unfinished, &Answer::closest), 900);
  for (std::size_t index = 0; index < rays.size(); ++index) {
    EXPECT_EQ(cut[index].closest, whole[index].steps <= 18 ? whole[index].closest : unfinished);
    EXPECT_TRUE(cut[index].any == unfinished || cut[index].any == whole[index].any);
    EXPECT_TRUE(!cut[index].has_transmittance || cut[index].transmittance == whole[index].transmittance);
  }
}

TEST(RayService, DeepTreesDropNoHit) {
  // Rows of ever larger things, of instances and in the smallest of them of triangles. A ray from the small end goes
  // down both trees first, while something at every level waits.
  Stage scene;
  Mesh row;
  std::vector<float> sizes;
  for (float size = 1e-11f; size < 1e9f; size *= 1.01f) sizes.push_back(size);
  for (const float size : sizes) {
    // Each has a narrow wedge of the directions to itself.
    const float y = static_cast<float>(row.positions.size()) / static_cast<float>(3 * sizes.size());
    row.positions.insert(row.positions.end(),
                         {{size, size * y, 0}, {size, size * y, size}, {size, size * (y + 2e-4f), size}});
  }
  const ObjectId nest = scene.add(Object{.mesh = scene.add(row), .transform = {.scale = {1e-9f, 1e-9f, 1e-9f}}});
  const MeshId box = scene.add(Box{{0.01f, 4, 4}});
  for (float size = 2; size < 2e14f; size *= 1.01f)
    scene.add(Object{.mesh = box, .transform = {{size, 0, 0}, {}, {size, size, size}}});
  std::vector<TestRay> rays;
  for (std::size_t corner = 0; corner < row.positions.size(); corner += 3) {
    const std::span<const Vec3> corners(&row.positions[corner], 3);
    rays.push_back({{}, (to_glm(corners[0]) + to_glm(corners[1]) + to_glm(corners[2])) / (3 * corners[0].x)});
  }
  RayCaster caster;
  const std::vector<Answer> answers = caster.cast(scene, rays);
  for (std::size_t index = 0; index < rays.size(); ++index) {
    ASSERT_EQ(answers[index].closest, nest.index) << index;
    ASSERT_NEAR(answers[index].t / sizes[index] * 1e9f, 1, 1e-3) << index;
  }
  EXPECT_GT(caster.stack_size, 32);
}

}  // namespace
}  // namespace rushlight::gpu_scene
