// Culling and the two rasterisers, against each other and against the ray tracer's labels.
#include "realtime/rig.hpp"

namespace rushlight {
namespace {

class EachRasterizer : public testing::TestWithParam<RendererChoice> {};
INSTANTIATE_TEST_SUITE_P(, EachRasterizer, testing::Values(hardware, compute), testing::PrintToStringParamName());

Lens any_lens(int index) {
  if (index % 4 == 1) return Orthographic{.height = 9, .near_plane = -1, .far_plane = 6};
  if (index % 4 == 2) return Calibrated{.fx = 150, .fy = 110, .cx = 60, .cy = 90};
  return Perspective{radians(index % 4 == 0 ? 60 : 140)};
}

TEST(Rasterizers, AgreeOnAllButAThousandthOfPixels) {
  Random random(1);
  Stage stage = Stage::matte_floor(0.5f, {0, -5, 0});
  scatter_shapes(stage, random, 200, 5);
  stage.shot.size = {250, 190};
  for (int view = 0; view < 12; ++view) {
    stage.shot.camera = Camera::looking_at(random_point(random, 5), {}, any_lens(view));
    const Frame drawn = stage.render(hardware, {"meshlets"});
    const Frame computed = stage.render(compute, {"meshlets"});
    EXPECT_LT(share_differing<std::uint32_t>(drawn.image("meshlets"), computed.image("meshlets")), 0.001) << view;
  }
}

TEST_P(EachRasterizer, SeesWhatTheRayTracerSees) {
  Random random(2);
  Stage stage = Stage::matte_floor(0.5f, {0, -5, 0});
  scatter_shapes(stage, random, 150, 5);
  for (const MeshId mesh : stage.meshes()) stage.set(mesh, Mesh(stage.get(mesh)));  // Triangles, not exact shapes.
  stage.shot = {.size = {161, 121}, .samples = 1};
  for (int view = 0; view < 8; ++view) {
    stage.shot.camera = Camera::looking_at(random_point(random, 5), {}, any_lens(view));
    const Frame traced = stage.render(whitted, {"id", "depth", "normal"});
    const Frame drawn = stage.render(GetParam(), {"id", "depth", "normal"});
    EXPECT_LT(share_differing<std::uint32_t>(drawn.image("id"), traced.image("id")), 0.003) << view;
    EXPECT_LT(share_differing<float>(drawn.image("depth"), traced.image("depth"), 1e-3), 0.003) << view;
    EXPECT_LT(share_differing<float>(drawn.image("normal"), traced.image("normal"), 2e-3), 0.01) << view;
  }
}

TEST(ComputeRasterizer, LeavesNoCrackInsideAClosedMesh) {
  Random random(3);
  for (const int segments : {5, 40, 160}) {
    Mesh shell = tessellate(Sphere{1, segments});
    for (Vec3& p : shell.positions) p = to_vec3(to_glm(p) * (10 + std::sin(9 * p.x) * std::cos(7 * p.y + 5 * p.z)));
    for (std::size_t i = 0; i < shell.indices.size(); i += 3) std::swap(shell.indices[i], shell.indices[i + 1]);
    Stage stage;
    stage.add(Object{.mesh = stage.add(shell), .transform = {.rotation = random_rotation(random)}});
    stage.shot.size = {97, 71};
    for (int view = 0; view < 20; ++view) {
      const Perspective lens{radians(view % 3 == 0 ? 0.2f : random.between(20, 170)), view % 2 ? 1e-5f : 0.01f};
      stage.shot.camera =
          Camera{.position = random_point(random, 3), .rotation = random_rotation(random), .lens = lens};
      const Frame frame = stage.render(compute, {"id"});
      EXPECT_EQ(std::ranges::count(frame.image("id").values<std::uint32_t>(), 0u), 0) << segments << ", " << view;
    }
  }
}

TEST_P(EachRasterizer, OneTriangleCoversMorePixelsThanALoopMayRun) {
  Stage stage;
  stage.add(Object{.mesh = stage.add(Mesh{{{-1e4f, -1e4f, -1}, {1e4f, -1e4f, -1}, {0, 1e4f, -1}}}), .id = 7});
  stage.shot = {.size = {400, 300}, .camera = Camera{}};
  const Frame frame = stage.render(GetParam(), {"id"});
  EXPECT_EQ(std::ranges::count(frame.image("id").values<std::uint32_t>(), 7u), 400 * 300);
}

TEST(ComputeRasterizer, DrawsWhatItsQueueHasNoRoomFor) {
  // More large triangles than the queue's 65,536. The last drawn, in the right half, is the only one there.
  Mesh mesh;
  for (int layer = 0; layer <= 70000; ++layer) {
    const float x = layer == 70000 ? 0 : -1;
    mesh.positions.insert(mesh.positions.end(), {{x, -1, -1}, {x + 1, -1, -1}, {x, 1, -1}});
  }
  Stage stage;
  stage.add(Object{.mesh = stage.add(mesh), .id = 7});
  stage.shot = {.size = {24, 24}, .camera = Camera{.lens = Orthographic{}}};
  const Frame frame = stage.render(compute, {"id"});
  EXPECT_EQ(std::ranges::count(frame.image("id").values<std::uint32_t>(), 7u), 24 * 24 / 2);
}

TEST(ComputeRasterizer, AHeapOfLeavesLeavesRoomInItsQueueForAWall) {
  Stage stage;
  Mesh leaves;
  for (int leaf = 0; leaf < 70000; ++leaf)
    leaves.positions.insert(leaves.positions.end(), {{0, 0, -1}, {4, 0, -1}, {0, 4, -1}});
  stage.add(Object{.mesh = stage.add(leaves), .material = stage.add(Material{.alpha_mode = AlphaMode::mask})});
  stage.add(Object{.mesh = stage.add(Mesh{{{-900, -900, -2}, {2000, -900, -2}, {-900, 2000, -2}}})});
  stage.shot = {{300, 300}, Camera{.lens = Orthographic{.height = 300}}};
  const Frame frame = stage.render(compute, {"depth"});
  EXPECT_EQ(std::ranges::count(frame.image("depth").values<float>(), 0.0f), 0);
}

TEST_P(EachRasterizer, OcclusionCullingNeverChangesAFrame) {
  Random random(4);
  Stage stage;
  std::vector<ObjectId> objects = scatter_shapes(stage, random, 300, 6);
  const ObjectId wall = stage.place(Box{{9, 9, 0.2f}}, matte(0.5f));
  apply(GetParam(), stage);
  stage.shot = {.size = {150, 110}, .buffers = {"id"}};
  Renderer sequence;
  for (int frame = 0; frame < 24; ++frame) {
    const double turn = frame * 0.2;
    stage.shot.camera = Camera::looking_at({9 * std::sin(turn), 1, 9 * std::cos(turn)}, {}, any_lens(frame / 6));
    stage.set_transform(
        wall, {{4 * std::sin(turn), random.between(-2, 2), 4 * std::cos(turn)}, Rotation::about({0, 1, 0}, turn)});
    stage.set_transform(objects[random.below(objects.size())], {random_point(random, 6)});
    stage.remove(objects.back());
    objects.pop_back();
    const Frame culled = sequence.render_frame(stage, stage.shot);
    EXPECT_EQ(share_differing<std::uint32_t>(culled.image("id"), stage.render(GetParam(), {"id"}).image("id")), 0)
        << frame;
  }
}

TEST_P(EachRasterizer, ATieInDepthGoesToTheLaterObjectWhateverCameBefore) {
  Stage stage;
  const MeshId quad = stage.add(Quad{{9, 9}});
  std::vector<ObjectId> objects;
  for (std::uint32_t id = 1; id <= 200; ++id)
    objects.push_back(stage.add(Object{.mesh = quad, .visible = id > 1, .id = id}));
  stage.shot.camera = Camera::looking_at({0, 2, 1}, {});
  for (int edit = 0; edit < 2; ++edit) {
    const Frame frame = stage.render(GetParam(), {"id"});
    EXPECT_EQ(std::ranges::count(frame.image("id").values<std::uint32_t>(), 200u), 32 * 24);
    stage.set(objects[0], Object{.mesh = quad, .id = 1});
  }
}

}  // namespace
}  // namespace rushlight
