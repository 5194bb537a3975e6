// Ray queries beside the compute back end. scripts/check-ray-queries runs these on a driver that has them.
#include "gpu_scene/ray_caster.hpp"
#include "realtime/rig.hpp"
#include "support/errors.hpp"

namespace rushlight::gpu_scene {
namespace {

bool has_ray_queries() {
  return RayCaster().capabilities().ray_queries;
}

/// Follows one scene with each back end.
class BothBackEnds : public testing::Test {
 protected:
  void SetUp() override {
    if (!has_ray_queries() && scene.settings().get("rays") != "hardware") GTEST_SKIP() << "no VK_KHR_ray_query";
  }

  /// Returns the hits.
  std::vector<StreamedHit> expect_same_hits(const std::vector<TestRay>& rays,
                                            std::uint32_t mask = RAY_OPAQUE | RAY_TRANSLUCENT) {
    scene.settings().set("rays", "compute");
    std::vector<StreamedHit> expected = by_compute.stream(scene, rays, mask);
    scene.settings().set("rays", "hardware");
    const std::vector<StreamedHit> closest = by_queries.stream(scene, rays, mask);
    const std::vector<StreamedHit> any = by_queries.stream(scene, rays, mask, true);
    for (std::size_t i = 0; i < rays.size() && !HasFailure(); ++i) {
      SCOPED_TRACE(i);
      EXPECT_EQ(closest[i].triangle_id, expected[i].triangle_id);
      EXPECT_EQ(any[i].object == ABSENT, expected[i].object == ABSENT);
      if (expected[i].object == ABSENT) continue;
      EXPECT_EQ(closest[i].object, expected[i].object);
      EXPECT_EQ(closest[i].from_behind, expected[i].from_behind);
      EXPECT_NEAR(closest[i].t, expected[i].t, 1e-5 * (1 + expected[i].t));
      EXPECT_LT(glm::distance(closest[i].uv, expected[i].uv), 0.01);
    }
    return expected;
  }

  std::vector<TestRay> rays_within(float reach, int count) {
    std::vector<TestRay> rays;
    for (int i = 0; i < count; ++i)
      rays.push_back({to_glm(random_point(random, reach)), to_glm(random_direction(random))});
    return rays;
  }

  static std::ptrdiff_t count_on(const std::vector<StreamedHit>& hits, ObjectId object) {
    return std::ranges::count(hits, object.index, &StreamedHit::object);
  }

  Stage scene;
  Random random{7};
  RayCaster by_compute, by_queries;
};

TEST_F(BothBackEnds, FindTheSameHitsAndTheSameOnesBehindThose) {
  scatter_shapes(scene, random, 300, 5);
  std::vector<TestRay> rays = rays_within(5, 2000);
  for (const std::uint32_t mask : {RAY_OPAQUE | RAY_SKIPS_BACKS, RAY_OPAQUE_CASTERS}) {
    const std::vector<StreamedHit> hits = expect_same_hits(rays, mask);
    ASSERT_LT(std::ranges::count(hits, ABSENT, &StreamedHit::object), 1200);
    for (std::size_t i = 0; i < rays.size(); ++i) rays[i].leaving = hits[i].triangle_id;
    expect_same_hits(rays, mask);
  }
}

TEST_F(BothBackEnds, RankFacesInOnePlaneAlike) {
  Material cut_out = chequered_mask(scene);
  const ObjectId first_wall = scene.place(Quad{{8, 8}}, matte(1));
  // A little under the walls, where a driver would never choose it.
  const ObjectId decal = scene.place(Quad{{4, 4}}, cut_out, {{0, -1e-5, 0}});
  const ObjectId last_wall = scene.place(Quad{{8, 8}}, matte(1));
  const ObjectId ceiling = scene.place(Quad{{8, 8}}, matte(1), {{0, 5e-6, 0}, Rotation::about({1, 0, 0}, pi)});
  std::vector<TestRay> rays = rays_within(3, 1000);
  for (TestRay& ray : rays) ray = {{ray.origin.x, 2, ray.origin.z}, {0, -1, 0}};
  const std::vector<StreamedHit> hits = expect_same_hits(rays);
  EXPECT_GT(count_on(hits, decal), 150);
  EXPECT_EQ(count_on(hits, decal) + count_on(hits, last_wall), 1000);
  EXPECT_EQ(count_on(hits, first_wall) + count_on(hits, ceiling), 0);
}

TEST_F(BothBackEnds, FollowPosesAndChangedMeshes) {
  Mesh sheet = tessellate(Torus{1, 0.4f, 12});
  sheet.morph_targets.push_back({});
  for (const Vec3 position : sheet.positions) sheet.morph_targets[0].positions.push_back({0, 2 * position.x, 1});
  const MeshId mesh = scene.add(sheet);
  const ObjectId posed = scene.add(Object{.mesh = mesh});
  scene.add(Object{.mesh = mesh, .transform = {{0, -1, 0}}});
  // Past a rebuild of the posed structure.
  for (int frame = 0; frame < 64; ++frame) {
    scene.set_morph_weights(posed, std::vector{frame % 2 == 0 ? 1.0f : -0.5f});
    if (frame == 2) {
      for (Vec3& position : sheet.positions) position.x *= 1.5f;
      scene.set(mesh, sheet);
    }
    const bool is_checked = frame < 5 || frame > 60;
    const std::vector<StreamedHit> hits = expect_same_hits(rays_within(2, is_checked ? 500 : 1));
    ASSERT_TRUE(!is_checked || count_on(hits, posed) > 20) << frame;
  }
}

TEST_F(BothBackEnds, FollowObjectsThatComeGoAndCollapse) {
  expect_same_hits(rays_within(3, 10));
  std::vector<ObjectId> objects;
  for (int frame = 0; frame < 12; ++frame) {
    if (frame % 4 == 0) std::ranges::copy(scatter_shapes(scene, random, 40, 3), std::back_inserter(objects));
    if (frame % 4 == 1) scene.set_transform(objects[frame], {random_point(random, 1), {}, {2, 2, 2}});
    if (frame % 4 == 2) scene.set_transform(objects[frame - 1], {.scale = {1, 0, 1}});
    for (int removed = 0; frame % 4 == 3 && removed < 10; ++removed) {
      scene.remove(objects.back());
      objects.pop_back();
    }
    const std::vector<StreamedHit> hits = expect_same_hits(rays_within(3, 500));
    ASSERT_LT(std::ranges::count(hits, ABSENT, &StreamedHit::object), 450) << frame;
  }
}

TEST_F(BothBackEnds, KeepTheirPrecisionFarFromTheOrigin) {
  for (const Point place : {Point{0, 0, 0}, Point{6.4e6, -3, 1e5}}) {
    const ObjectId box = scene.place(Box{{0.01f, 0.01f, 0.01f}}, matte(1), {place, random_rotation(random)});
    by_compute.origin = by_queries.origin = to_glm(place);
    EXPECT_GT(count_on(expect_same_hits(rays_within(0.01f, 500)), box), 50);
  }
}

TEST_F(BothBackEnds, MissWithARayThatVulkanLeavesUndefined) {
  scene.place(Box{{2, 2, 2}}, matte(1));
  scene.settings().set("rays", "hardware");
  const float nan = std::nanf(""), infinity = HUGE_VALF;
  const std::vector<StreamedHit> hits = by_queries.stream(scene, {{{}, {0, 0, 1}, infinity},
                                                                  {{}, {0, 0, 0}},
                                                                  {{nan, 0, 0}, {0, 0, 1}},
                                                                  {{}, {0, nan, 1}},
                                                                  {{}, {0, infinity, 1}},
                                                                  {{}, {0, 0, 1}, -1},
                                                                  {{}, {0, 0, 1}, 0.5f, 3}});
  EXPECT_EQ(hits[0].t, 1);
  EXPECT_EQ(std::ranges::count(hits, ABSENT, &StreamedHit::object), hits.size() - 1);
}

TEST_F(BothBackEnds, DrawTheSamePictures) {
  scatter_shapes(scene, random, 40, 2);
  scene.place(Quad{{9, 9}}, Material{.base_color = {0.9f, 0.9f, 0.9f}, .metallic = 1, .roughness = 0.1f}, {{0, -2, 0}});
  scene.place(Sphere{0.8f}, Material{.roughness = 0, .transmission = 1, .thickness = 1}, {{1, 0, 3}});
  scene.add(PointLight{.position = {1, 4, 3}, .intensity = 100});
  scene.shot = {.size = {48, 32}, .camera = Camera::looking_at({0, 1, 7}, {0, -1, 0}), .samples = 4};
  const RendererChoice path_on_gpu{"path", RendererKind::path, {{"tracer.backend", "vulkan"}}};
  const RendererChoice whitted_on_gpu{"whitted", RendererKind::whitted, {{"tracer.backend", "vulkan"}}};
  const RendererChoice realtime = with({{"reflections", "on"}, {"indirect", "on"}});
  const auto still_by = [&](const RendererChoice& renderer, const char* rays) {
    scene.settings().set("rays", rays);
    return scene.render(renderer).image("light");
  };
  // A still's paths learn from earlier ones, so one that rounds differently changes the noise of the rest.
  EXPECT_TRUE(is_near(mean_color(still_by(realtime, "hardware")), mean_color(still_by(realtime, "compute")), 0.01f));
  // With no cache, those of a view's first frame do not.
  scene.settings().set("indirect.bounces", "1");
  for (const RendererChoice& renderer : {realtime, path_on_gpu, whitted_on_gpu}) {
    const auto light_by = [&](const char* rays) {
      if (renderer.kind != RendererKind::realtime) return still_by(renderer, rays);
      scene.settings().set("rays", rays);
      ++scene.shot.view;
      return shared_renderer(renderer).render_frame(scene, scene.shot).image("light");
    };
    const Image expected = light_by("compute");
    ASSERT_GT(mean_color(expected).g, 0.01f);
    EXPECT_LT(share_differing<float>(light_by("hardware"), expected, 0.01 * mean_color(expected).g), 0.005)
        << renderer.name;
  }
}

TEST(HardwareRays, AreRefusedByADeviceWithoutThem) {
  if (has_ray_queries()) GTEST_SKIP() << "it has VK_KHR_ray_query";
  Stage scene = Stage::matte_floor(1);
  scene.settings().set("rays", "hardware");
  EXPECT_TRUE(fails_with("needs VK_KHR_ray_query", [&] { RayCaster().stream(scene, {{{0, 1, 0}, {0, -1, 0}}}); }));
}

}  // namespace
}  // namespace rushlight::gpu_scene
