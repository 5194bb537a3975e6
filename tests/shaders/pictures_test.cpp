// Every part of a picture runs a material's own code.
#include "gpu_scene/world.hpp"
#include "realtime/rig.hpp"
#include "shaders/realtime.hpp"

namespace rushlight {
namespace {

// Its names are also the engine's, and the other shader's.
const MaterialShader paint_code{R"(
  uniform vec3 color = vec3(0.5, 0.25, 0.125);
  uniform float edge = -1e9;
  struct Hit { float edge; };
  const float PI = 0.0;
  Hit saturate(Point at) { return Hit(edge + at.time); }
  void surface(Point at, inout Surface s) {
    s.base_color = color * s.base_color.r;
    s.alpha = at.position.x > saturate(at).edge ? 1.0 : PI;
    s.normal = at.position.z > 0.0 ? vec3(3, 4, 0) : s.normal;
  })"};
const MaterialShader glow_code{R"(
  uniform float edge;
  void surface(Point at, inout Surface s) { s.emission = at.local_position.x > edge ? vec3(800, 400, 0) : vec3(0); })"};
const MaterialShader slide_code{R"(
  uniform vec3 velocity;
  void vertex(Point at, inout Vertex v) { v.offset = velocity * at.time; })"};

/// All tests have the same code, so that it is compiled once.
struct CodedStage : Stage {
  CodedStage() {
    shot.size = {8, 8};
    shot.camera =
        Camera{.position = {0, 5, 0}, .rotation = Rotation::about({1, 0, 0}, -pi / 2), .lens = Orthographic{8}};
  }

  ObjectId put(Vec2 size, MaterialId material, const Transform& transform = {}) {
    return add(Object{add(Quad{size}), material, transform});
  }
  MaterialId sliding(std::vector<float> velocity) {
    return add(Material{.shader = slide, .parameters = {{"velocity", std::move(velocity)}}, .max_displacement = 2});
  }
  Frame next_frame(const RendererChoice& renderer, double time, const char* buffer) {
    set_time(time);
    apply(renderer, *this);
    shot.buffers = {buffer};
    return shared_renderer(renderer).render_frame(*this, shot, 1);
  }

  ShaderId paint = add(paint_code), glow = add(glow_code), slide = add(slide_code);
  MaterialId shutter = add(Material{.alpha_mode = AlphaMode::mask, .shader = paint, .parameters = {{"edge", {0}}}});
};

// The camera looks down, and pixel (x, y) shows the point (x - 3.5, y - 3.5).
class CodedLabels : public testing::TestWithParam<RendererChoice> {};
INSTANTIATE_TEST_SUITE_P(, CodedLabels, testing::Values(compute, hardware, path_tracer),
                         testing::PrintToStringParamName());

TEST_P(CodedLabels, TheyHaveItsColoursNormalsHolesAndVertices) {
  CodedStage stage;
  stage.put({8, 8}, stage.shutter);
  stage.put({1, 1}, stage.sliding({0, 1, 0}), {.position = {3.5, 1, -3.5}, .scale = {1, 4, 1}});
  for (const double time : {1, 3}) {
    stage.set_time(time);
    const Frame frame = stage.render(GetParam(), {"depth", "normal", "albedo"});
    for (int x = 0; x < 8; ++x) EXPECT_NEAR(red_at(frame.image("depth"), x, 4), x - 3.5 > time ? 5 : 0, 1e-4) << x;
    EXPECT_NEAR(red_at(frame.image("depth"), 7, 0), 4 - std::min(time, 2.0), 1e-4);
    EXPECT_TRUE(is_near(color_at(frame.image("albedo"), 7, 4), {0.4f, 0.2f, 0.1f}, 1e-3f));
    EXPECT_NEAR(red_at(frame.image("normal"), 7, 4), 0.6, 1e-3);
    EXPECT_NEAR(red_at(frame.image("normal"), 7, 3), 0, 1e-3);
  }
}

/// A software driver takes most of a minute over the shaders that sample lights.
bool can_afford_slow_shaders() {
  return std::getenv("RUSHLIGHT_TEST_SLOW_SHADERS") || gpu::open_real_gpu("auto");
}

class CodedLight : public testing::TestWithParam<RendererChoice> {};
const RendererChoice with_maps = with({{"shadows", "on"}, {"shadows.method", "maps"}});
const RendererChoice with_rays{"rays", RendererKind::realtime, with({{"shadows", "on"}}).settings};
INSTANTIATE_TEST_SUITE_P(, CodedLight, testing::Values(with_maps, with_rays, path_tracer),
                         testing::PrintToStringParamName());

TEST_P(CodedLight, ShadowsFollowHolesAndVerticesFromFrameToFrame) {
  if (GetParam().kind == RendererKind::path && !can_afford_slow_shaders()) GTEST_SKIP();
  CodedStage stage;
  stage.shot.samples = 4;
  stage.shot.bounces = 0;
  stage.put({8, 8}, stage.add(matte(0.5f)));
  // Both are behind the camera.
  stage.put({8, 4}, stage.shutter, {.position = {0, 6, -2}});
  const ObjectId slider = stage.put({2, 4}, stage.sliding({1, 0, 0}), {.position = {-3, 6, 2}});
  stage.add(DirectionalLight{.direction = {0, -1, 0}, .intensity = 2 * pi});
  const auto expect_shadow = [&](double time, int row, double left, double right) {
    const Frame frame = stage.next_frame(GetParam(), time, "light");
    for (int x = 0; x < 8; ++x)
      EXPECT_NEAR(red_at(frame.image("light"), x, row), x > left && x < right ? 0 : 1, 0.02) << x << " at " << time;
  };
  for (const double time : {0, 2}) expect_shadow(time, 6, time - 0.5, time + 1.5);
  stage.remove(slider);  // Nothing moves now.
  for (const double time : {2, -1}) expect_shadow(time, 1, time + 3.5, 8);
}

TEST_P(CodedLight, ItsEmissionLightsTheSceneThoughTheMaterialHasNone) {
  if (!can_afford_slow_shaders()) GTEST_SKIP();
  CodedStage stage;
  stage.shot.bounces = 0;
  stage.put({8, 8}, stage.add(matte(0.5f)));
  stage.put({2, 1}, stage.add(Material{.shader = stage.glow}), {{-0.5, 2, 0}, Rotation::about({1, 0, 0}, pi)});
  // The half that glows is a metre square, two metres up: four times Lambert's form factor for a corner.
  const float side = 0.25f / std::hypot(1.0f, 0.25f), share = 4 * side * std::atan(side) / pi;
  stage.shot.size = {32, 32};
  stage.shot.camera = Camera::looking_at({0, 1, 1}, {}, Perspective{0.002f});
  EXPECT_TRUE(is_near(mean_color(stage.render(GetParam()).image("light")), {400 * share, 200 * share, 0}, 0.05f));
}

TEST(CodedMotion, ItIsHowFarTheCodeHasMovedTheVertices) {
  CodedStage stage;
  stage.put({8, 8}, stage.sliding({0.5f, 0, 0.25f}));
  stage.next_frame(compute, 1, "motion");
  const Frame frame = stage.next_frame(compute, 3, "motion");
  const std::span<const float> pixels = frame.image("motion").values<float>().subspan(2 * (4 * 8 + 4));
  EXPECT_NEAR(pixels[0], 1, 1e-3);
  EXPECT_NEAR(pixels[1], 0.5, 1e-3);
}

TEST(CodedPasses, OnlyNewCodeIsCompiledAndOnlyIntoThePassesThatRunIt) {
  CodedStage stage;
  gpu::FrameGraph graph(gpu::open_device("auto"));
  gpu_scene::WorldCopy copy;
  gpu_scene::WorldCursor cursor;
  const auto versions = [&] {
    const auto code = copy.update(graph, SceneData::of(stage), cursor, false).code;
    return std::pair(code->version_of(shaders::surfaces), code->version_of(shaders::trace_shadow_rays));
  };
  const auto first = versions();
  stage.set_time(5);
  stage.set(stage.shutter,
            {.alpha_mode = AlphaMode::mask, .shader = stage.paint, .parameters = {{"color", {1, 1, 1}}}});
  stage.set(stage.slide, {"void vertex(Point at, inout Vertex v) {}"});
  EXPECT_EQ(versions(), first);
  EXPECT_NE(first.second, 0u);
  stage.remove(stage.shutter);
  EXPECT_EQ(versions(), std::pair(first.first, std::uint64_t{0}));
  stage.set(stage.glow, paint_code);
  EXPECT_NE(versions().first, first.first);
}

}  // namespace
}  // namespace rushlight
