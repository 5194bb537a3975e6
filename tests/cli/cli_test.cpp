// Runs the program as a user does, with the renderer that needs no device and no noise.
#include <sys/wait.h>

#include "formats/reading/json.hpp"
#include "rushlight/image.hpp"
#include "rushlight/settings.hpp"
#include "support/errors.hpp"
#include "support/options.hpp"
#include "support/program.hpp"
#include "support/scratch_folder.hpp"

namespace rushlight {
namespace {

const std::filesystem::path project = path_from_utf8(PROJECT_FOLDER);

std::string text_of(const std::filesystem::path& file) {
  return std::string(as_text(read_file(file)));
}

class Cli : public testing::Test {
 protected:
  Cli() {
    folder.write("floor.json", R"({"rushlight": 1,
      "objects": [{"shape": "quad", "size": [9, 9], "id": 42, "material": {"base_color": [0.5, 0.5, 0.5], "specular": 0}}],
      "lights": [{"type": "directional", "intensity": 100}],
      "cameras": [{"eye": [0, 2, 0], "target": [0, 0, 0]}, {"name": "high", "eye": [0, 5, 0], "target": [0, 0, 0]}]})");
    std::filesystem::copy(project / "tests/formats/samples/sail.gltf", folder.path());
  }

  int run(const std::string& words) {
    const int status =
        std::system(fmt::format("cd '{}' && '{}' {} >log 2>&1", to_utf8(folder.path()), program(), words).c_str());
    output = text_of(folder / "log");
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }
  int render(const std::string& words) { return run("render --renderer whitted --size 9x9 " + words); }

  /// A channel of the middle pixel.
  float middle(const std::string& words, int channel = 0) {
    const std::string name = RUSHLIGHT_OPENEXR ? "out.exr" : "out.pfm";
    EXPECT_EQ(render(words + " -o " + name), 0) << output;
    return read_image(folder / name).values<float>()[40 * 4 + channel];
  }

  testing::AssertionResult says(std::string_view part) const {
    return testing::AssertionResult(output.find(part) != std::string::npos) << "no \"" << part << "\" in: " << output;
  }

  ScratchFolder folder;
  std::string output;
};

TEST_F(Cli, AnExrHoldsLightAndAPngThePicture) {
  EXPECT_NEAR(middle("floor.json"), 50 / pi, 0.01);
  EXPECT_NEAR(middle("floor.json --set lights.scale=9 exposure=3 --set lights.scale=2"), 100 / pi, 0.01);
  ASSERT_EQ(render("floor.json -o out.png --set tonemap=none exposure=5"), 0) << output;
  // 15.9 cd/m² is 0.414 of white at 1.2 * 32, which sRGB writes as 172.
  EXPECT_NEAR(read_image(folder / "out.png").values<std::uint8_t>()[40 * 4], 172, 1);
}

TEST_F(Cli, BuffersAndCameras) {
  EXPECT_EQ(middle("floor.json --show id"), 42);
  EXPECT_NEAR(middle("floor.json --show normal", 1), 1, 1e-5);
  EXPECT_NEAR(middle("floor.json --show depth"), 2, 1e-4);
  EXPECT_NEAR(middle("floor.json --show depth --camera high"), 5, 1e-4);
  EXPECT_NEAR(middle("floor.json --show depth --camera 1"), 5, 1e-4);
  EXPECT_NEAR(middle("floor.json --show depth --eye -3,4,0 --target 0,0,0 --fov 20"), 5, 1e-4);
}

TEST_F(Cli, FrameKShowsTimeKOverFps) {
  const std::string sail = "sail.gltf --show normal --eye 0.1,0.2,3 --target 0.1,0.2,0 ";
  EXPECT_NEAR(middle(sail + "--time 0.5"), std::sqrt(0.5), 1e-4);
  EXPECT_NEAR(middle(sail + "--time 0.5 --animation none"), 0, 1e-4);
  ASSERT_EQ(render(sail + "--frames 1-2 --fps 6 --animation turn -o 'f_###.pfm' --stats stats.json"), 0) << output;
  EXPECT_NEAR(read_image(folder / "f_002.pfm").values<float>()[40 * 4], 0.5, 1e-4);
  EXPECT_TRUE(exists(folder / "f_001.pfm") && !exists(folder / "f_000.pfm") && !exists(folder / "f_003.pfm"));
  const JsonDocument stats(read_file(folder / "stats.json"));
  EXPECT_EQ(stats.root()["frames"].size(), 2u);
  EXPECT_TRUE(stats.root()["device"].is_string() && stats.root()["frames"].item(1)["cpu_ms"].is_number());
}

TEST_F(Cli, AVariantIsListedAndChosenByName) {
  std::filesystem::copy(project / "tests/formats/samples/flag.gltf", folder.path());
  ASSERT_EQ(run("info flag.gltf"), 0) << output;
  EXPECT_TRUE(says("variants    2\n  Sea green\n  Navy\n"));
  const std::string flag = "flag.gltf --show albedo --eye 0,0,3 --target 0,0,0 ";
  EXPECT_NEAR(middle(flag + "--variant 'Sea green'", 1), 0.5, 1e-3);
  EXPECT_EQ(render(flag + "-o a.png --variant Pink"), 2);
  EXPECT_TRUE(says(R"(--variant: the scene has no variant "Pink"; it has "Sea green", "Navy")"));
}

TEST_F(Cli, AWrongCallExitsWithTwoAndSaysWhy) {
  const std::vector<std::array<std::string, 2>> calls{
      {"floor.json", "--output is required"},
      {"floor.json -o a.gif", "must end in .png"},
      {"floor.json -o a.png --szie 1x1", "did you mean \"--size\""},
      {"floor.json -o a.png --size 0x9", "--size: must be"},
      {"floor.json -o a.png --fov 22,5", "with a point"},
      {"floor.json -o a.png --set tonmap=agx", "did you mean \"tonemap\""},
      {"floor.json -o a.png --show dept", "did you mean \"depth\""},
      {"floor.json -o a.png --camera 2", "scene's 2 cameras"},
      {"floor.json -o a.png --frames 0-9", "needs ####"},
      {"sail.gltf -o a.png --animation trun", "did you mean \"turn\""},
      {"demo:cornel -o a.png", "did you mean \"cornell\""}};
  for (const auto& [words, message] : calls) {
    EXPECT_EQ(render(words), 2) << words;
    EXPECT_TRUE(says(message));
  }
  EXPECT_EQ(run("rendr"), 2);
  EXPECT_TRUE(says("did you mean \"render\""));
  EXPECT_EQ(run("bench chequerboard --case 204"), 2) << "it is only the start of 2048";
  EXPECT_TRUE(says("no case has \"204\""));
  EXPECT_FALSE(exists(folder / "a.png"));
}

TEST_F(Cli, ABadFileExitsWithOneAndKeepsTheEarlierOutput) {
  folder.write("out.png", "earlier");
  folder.write("cut.gltf", text_of(folder / "sail.gltf").substr(0, 200));
  folder.write("cycle.gltf", R"({"asset": {}, "nodes": [{"children": [0]}]})");
  folder.write("range.json", R"({"rushlight": 1, "lights": [{"type": "point", "range": -2}]})");
  folder.write("sky.json", R"({"rushlight": 1, "settings": {"environment.map": "sky.json"}})");
  for (const std::string name : {"cut.gltf", "cycle.gltf", "range.json", "sky.json", "absent.glb"}) {
    EXPECT_EQ(render(name + " -o out.png"), 1) << name;
    EXPECT_TRUE(says(name + ": "));
    EXPECT_EQ(text_of(folder / "out.png"), "earlier");
  }
  EXPECT_EQ(render("floor.json -o absent/out.png"), 1);
}

TEST_F(Cli, WithoutOpenExrAnExrIsRefusedBeforeTheSceneIsRead) {
  SKIP_WITH(RUSHLIGHT_OPENEXR);
  for (const std::string outputs : {"-o a.exr", "-o a.png --also depth=a.exr"}) {
    EXPECT_NE(render("missing.json " + outputs), 0);
    EXPECT_TRUE(says("a.exr: ") && says("-DRUSHLIGHT_OPENEXR=ON")) << output;
  }
}

TEST_F(Cli, WithoutTheViewerItsOptionIsNamed) {
  SKIP_WITH(RUSHLIGHT_VIEWER);
  EXPECT_EQ(run("view floor.json"), 1);
  EXPECT_TRUE(says("-DRUSHLIGHT_VIEWER=ON"));
}

TEST_F(Cli, InfoTellsWhatASceneHolds) {
  ASSERT_EQ(run("info sail.gltf"), 0);
  EXPECT_TRUE(says("triangles   1\n"));
  EXPECT_TRUE(says("0,0,0 to 1,1,0"));
  EXPECT_TRUE(says("turn, 2 s"));
}

TEST_F(Cli, TheManualNamesEveryOption) {
  ASSERT_EQ(run("render --help"), 0);
  const std::string manual = text_of(project / "docs/command-line.md");
  int options = 0;
  for (std::size_t at = output.find("--"); at != std::string::npos; at = output.find("--", at + 2), ++options) {
    const std::string option = output.substr(at, output.find_first_of(" ,;\n", at) - at);
    EXPECT_NE(manual.find(option), std::string::npos) << option;
  }
  EXPECT_GT(options, 15);
}

TEST_F(Cli, TheSettingsPageIsWhatTheProgramPrints) {
  ASSERT_EQ(run("info --settings"), 0);
  for (const SettingInfo& setting : list_settings()) EXPECT_TRUE(says("| `" + setting.key + "` |"));
  EXPECT_EQ(text_of(project / "docs/settings.md"), output) << "Run: build/rushlight info --settings > docs/settings.md";
}

}  // namespace
}  // namespace rushlight
