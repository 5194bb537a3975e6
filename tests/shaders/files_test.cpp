// Shaders in files, and scene files that name them.
#include "formats/shader_files.hpp"
#include "support/errors.hpp"
#include "support/scratch_folder.hpp"

namespace rushlight {
namespace {

class ShaderFiles : public testing::Test {
 protected:
  ShaderFiles() {
    folder.write("scene/code/reed.glsl",
                 "#version 460\n#include \"wind.glsl\"\nvoid vertex(Point at, inout Vertex v) { v.offset.xz = wind; }");
    folder.write("scene/code/wind.glsl", "uniform vec2 wind;\r\nuniform bool is_dry;\r\n");
  }

  ScratchFolder folder;
  const std::filesystem::path scene_file = folder.write("scene/a.json", R"({"rushlight": 1, "objects": [
    {"shape": "box", "material": {"shader": "code/reed.glsl", "parameters": {"wind": [1, 2], "is_dry": true},
                                  "max_displacement": 3}},
    {"shape": "box", "material": {"shader": "./code/reed.glsl"}}]})");
};

TEST(ShaderSample, TheSampleOfVersion1Opens) {
  const Scene scene = load_scene(PROJECT_FOLDER "/tests/formats/samples/shader.json");
  EXPECT_EQ(scene.shaders().size(), 1u);
  EXPECT_EQ(scene.get(scene.materials().at(0)).max_displacement, 0.25f);
}

TEST_F(ShaderFiles, ASceneKeepsItsShadersWhenItIsSaved) {
  Scene scene = load_scene(scene_file);
  ASSERT_EQ(scene.shaders().size(), 1u);
  for (const bool is_from_file : {true, false}) {
    if (!is_from_file) scene.set(scene.shaders()[0], load_shader(folder / "scene/code/reed.glsl"));
    save_scene(scene, folder / "b.json");
    const std::string text(as_text(read_file(folder / "b.json")));
    EXPECT_EQ(text.find("\"scene/code/reed.glsl\"") != std::string::npos, is_from_file) << text;
    EXPECT_NE(text.find("\"box\""), std::string::npos);
    const Scene again = load_scene(folder / "b.json");
    const Material& material = again.get(again.materials()[0]);
    EXPECT_EQ(material.parameters, (decltype(material.parameters){{"wind", {1, 2}}, {"is_dry", {1}}}));
    EXPECT_EQ(material.max_displacement, 3);
  }
}

TEST_F(ShaderFiles, AnErrorInAnIncludeNamesThatFileAndAReloadKeepsTheLastGoodCode) {
  Scene scene = load_scene(scene_file);
  const auto source = [&] { return scene.get(scene.shaders()[0]).source; };
  const std::string good = source();
  folder.write("scene/code/wind.glsl", "uniform vec2 wind;\nuniform bool is_dry = wet;");
  EXPECT_TRUE(fails_with("code/wind.glsl:2: 'wet'", [&] { load_scene(scene_file); }));
  const WarningLog log;
  reload_shaders(scene, {});
  EXPECT_EQ(log.messages.size(), 1u);
  EXPECT_EQ(source(), good);

  folder.write("scene/code/wind.glsl", "uniform vec2 wind;\nuniform bool is_dry = false;");
  reload_shaders(scene, {});
  EXPECT_EQ(log.messages.size(), 1u);
  EXPECT_NE(source().find("false"), std::string::npos);

  folder.write("scene/code/wind.glsl", "#include \"wind.glsl\"\n#include \"wind.glsl\"");
  EXPECT_TRUE(fails_with("does a file include itself?", [&] { load_scene(scene_file); }));
}

TEST_F(ShaderFiles, AConfinedLoadRunsNoCodeUnaskedAndKeepsIncludesToItsFolder) {
  EXPECT_TRUE(fails_with("--trust-code", [&] { load_scene(scene_file, {.confined = true}); }));
  const LoadOptions trusting{.confined = true, .trust_code = true};
  EXPECT_EQ(load_scene(scene_file, trusting).shaders().size(), 1u);

  folder.write("outside.glsl", "uniform vec2 wind; uniform bool is_dry;");
  folder.write("scene/code/wind.glsl", "#include \"../../outside.glsl\"");
  EXPECT_TRUE(fails_with("outside.glsl lies outside the scene's folder", [&] { load_scene(scene_file, trusting); }));
  EXPECT_EQ(load_scene(scene_file).shaders().size(), 1u);
}

}  // namespace
}  // namespace rushlight
