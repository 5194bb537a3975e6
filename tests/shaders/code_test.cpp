// What a scene makes of users' GLSL, with no GPU.
#include "rushlight/picker.hpp"
#include "rushlight/renderer.hpp"
#include "scene/scene_data.hpp"
#include "support/errors.hpp"
#include "trace/film/fingerprint.hpp"

namespace rushlight {
namespace {

const std::string red = "void surface(Point at, inout Surface s) { s.base_color = vec3(1, 0, 0); }\n";
const std::string swaying =
    "uniform vec2 wind; void vertex(Point at, inout Vertex v) { v.offset.xz = wind * at.time; }";

testing::AssertionResult is_refused(const std::string& source, std::string_view message) {
  return fails_with(message, [&] { Scene().add(MaterialShader{source, "mine.glsl"}); });
}

TEST(ShaderCode, ErrorsGiveTheUsersFileLineAndNames) {
  EXPECT_TRUE(
      is_refused("/* two\nlines */\n#define HALF 0.5\nvoid surface(Point at, inout Surface s) {\n"
                 "  s.alpha = HALF * SPED;\n}",
                 "mine.glsl:5: 'SPED' : undeclared"));
  EXPECT_TRUE(is_refused("\nvoid surface(Point at, inout Surface s) { s.alpha = noise(1); }", "mine.glsl:2: 'noise'"));
  EXPECT_TRUE(
      is_refused("\nvoid surface(Point at, Surface s) {}", "mine.glsl:2: must be void surface(Point at, inout"));
  EXPECT_TRUE(is_refused(red + "void other() {\n if (true) {\n}", "mine.glsl:2: what starts here never ends"));
  EXPECT_TRUE(is_refused(red + "}", "mine.glsl:2: this } closes nothing"));
  EXPECT_TRUE(is_refused(red + "#if 1", "mine.glsl:2:"));
  EXPECT_TRUE(is_refused("", "mine.glsl: needs void surface"));
}

TEST(ShaderCode, ItReachesNothingButItsPoint) {
  EXPECT_TRUE(is_refused(red + "float calls = 0.0;", "mine.glsl:2: calls is outside a function"));
  EXPECT_TRUE(
      is_refused(red + "layout(binding = 0) buffer B { float b; };", "mine.glsl:2: a material's shader cannot"));
  EXPECT_TRUE(is_refused(red + "uniform sampler2D image;", "mine.glsl:2: a uniform is one float"));
  EXPECT_TRUE(
      is_refused(red + "#extension GL_EXT_buffer_reference : enable\n", "mine.glsl:2: a shader cannot turn on"));
  EXPECT_TRUE(is_refused(red + "#include \"gpu/pass.glsl\"\n", "only code that is loaded from a file can include"));
  EXPECT_TRUE(is_refused(red + "float f() { return code_float(0u); }", "mine.glsl:2: 'code_float'"));
  EXPECT_TRUE(is_refused("void vertex(Point at, inout Vertex v) { v.offset = normal_map(at.uv).xyz; }",
                         "vertex() cannot read maps"));
}

TEST(ShaderCode, ParametersMustFitTheUniformsAndAnErrorChangesNothing) {
  Scene scene;
  const ShaderId shader = scene.add(MaterialShader{swaying});
  const auto add = [&](const char* name, const std::vector<float>& values) {
    return [&, name, values] { scene.add(Material{.name = "reed", .shader = shader, .parameters = {{name, values}}}); };
  };
  EXPECT_TRUE(fails_with("did you mean \"wind\"", add("wynd", {1, 2})));
  EXPECT_TRUE(fails_with("parameters.wind: is a vec2, so it takes 2 numbers, got 1", add("wind", {1})));
  EXPECT_TRUE(fails_with("parameters.wind: must be", add("wind", {1, NAN})));
  EXPECT_TRUE(scene.materials().empty());

  add("wind", {1, 2})();
  EXPECT_TRUE(fails_with("material reed: parameters", [&] { scene.set(shader, {red}); }));
  EXPECT_TRUE(fails_with("shader:1:", [&] { scene.set(shader, {swaying + " x;"}); }));
  EXPECT_EQ(scene.get(shader).source, swaying);
  EXPECT_TRUE(fails_with("still used", [&] { scene.remove(shader); }));
  scene.remove(scene.materials()[0]);
  scene.remove(shader);
  EXPECT_TRUE(fails_with("shader: shader 0 was removed", add("wind", {1, 2})));
}

TEST(ShaderCode, BoundsAllowForTheDisplacementInMetresForAsLongAsThereIsOne) {
  Scene scene;
  const ShaderId shader = scene.add(MaterialShader{swaying});
  const MaterialId material = scene.add(Material{.shader = shader, .max_displacement = 0.25f});
  const MeshId mesh = scene.add(Box{});
  const ObjectId box = scene.add(Object{mesh, material, {.scale = {10, 1, 1}}});
  const auto reach = [&] { return SceneData::of(scene).bounds().max.x; };
  EXPECT_NEAR(reach(), 5.25, 1e-3);
  scene.set_transform(box, {.scale = {2, 1, 1}});
  EXPECT_NEAR(reach(), 1.25, 1e-3);
  scene.set(mesh, Box{{3, 1, 1}});
  EXPECT_NEAR(reach(), 3.25, 1e-3);
  scene.set(material, {.shader = shader, .max_displacement = 1});
  EXPECT_NEAR(reach(), 4, 1e-3);
  scene.set(shader, {red});
  EXPECT_EQ(reach(), 3);
}

TEST(ShaderCode, AFilmKnowsTheCodeItsParametersAndItsTimeButNotItsComments) {
  Scene scene;
  const ShaderId shader = scene.add(MaterialShader{swaying});
  const MaterialId material = scene.add(Material{.shader = shader});
  std::uint32_t last = 0;
  const auto has_changed = [&] {
    const std::uint32_t now = trace::fingerprint_of_materials(SceneData::of(scene), 1);
    return std::exchange(last, now) != now;
  };
  has_changed();
  scene.set(shader, {"// A reed.\n" + swaying, "elsewhere.glsl"});
  EXPECT_FALSE(has_changed());
  scene.set_time(1);
  EXPECT_TRUE(has_changed());
  scene.set(material, {.shader = shader, .parameters = {{"wind", {0, 1}}}});
  EXPECT_TRUE(has_changed());
  scene.set(shader, {swaying + red});
  EXPECT_TRUE(has_changed());
}

TEST(ShaderCode, WhatRunsOnTheCpuSaysThatItCannot) {
  Scene scene;
  scene.add(Object{scene.add(Box{}), scene.add(Material{.shader = scene.add(MaterialShader{swaying, "reed.glsl"})})});
  scene.settings().set("tracer.backend", "cpu");
  Shot shot{.size = {4, 4}, .camera = Camera::looking_at({0, 0, 3}, {})};
  EXPECT_TRUE(fails_with("tracer.backend=cpu cannot run a material's shader, such as reed.glsl",
                         [&] { Renderer(RendererKind::path).render_still(scene, shot); }));
  shot.buffers = {"flow"};
  shot.next_seconds = 1;
  EXPECT_TRUE(fails_with("cannot run reed.glsl", [&] { Renderer(RendererKind::realtime).render_still(scene, shot); }));

  const WarningLog log;
  Picker picker;
  for (int pick = 0; pick < 2; ++pick) EXPECT_TRUE(picker.pick(scene, *shot.camera, shot.size, {2, 2}));
  ASSERT_EQ(log.messages.size(), 1u);
  EXPECT_TRUE(log.messages[0].starts_with("picking cannot run reed.glsl"));
}

}  // namespace
}  // namespace rushlight
