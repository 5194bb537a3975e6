// Drives the real window with real key and mouse events, under Vulkan's validation.
#include "rushlight/flat.hpp"
#include "rushlight/load.hpp"
#include "support/program.hpp"
#include "support/scratch_folder.hpp"
// X11's macros must come after all else.
#include "desktop.hpp"

namespace rushlight {
namespace {

constexpr std::string_view yard = R"({"rushlight": 1,
  "objects": [{"shape": "quad", "size": [9, 9], "material": {"base_color": [0.6, 0.5, 0.3]}},
              {"name": "crate", "shape": "box", "position": [-1.5, 0.5, 0], "material": {"base_color": [0.1, 0.3, 0.8]}}],
  "lights": [{"type": "point", "position": [0, 1, 0], "intensity": 10}],
  "cameras": [{"eye": [0, 3, 5], "target": [0, 1, 0]}],
  "settings": {"exposure": 0, "quality": "low", "ao": false, "reflections": false, "indirect": false, "bloom": false,
               "antialiasing": "none"}})";

/// In levels of 255.
double mean_difference(const Image& a, const Image& b) {
  if (a.size() != b.size()) return 255;
  const std::uint8_t *first = a.values<std::uint8_t>().data(), *second = b.values<std::uint8_t>().data();
  const std::size_t count = a.bytes().size();
  long sum = 0;
  for (std::size_t at = 0; at < count; ++at) sum += std::abs(first[at] - second[at]);
  return static_cast<double>(sum) / static_cast<double>(count);
}

class Viewer : public testing::Test {
 protected:
  std::string command(const std::string& setting_up, const std::string& words,
                      const std::string& file = program()) const {
    return fmt::format("cd '{}' && {} exec '{}' {}", to_utf8(folder.path()), setting_up, file, words);
  }

  void open(const std::string& name, const std::string& more_environment = "", const std::string& more_words = "") {
    const std::string environment = more_environment + " DISPLAY=" + desktop.name +
                                    " VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation VK_LOADER_DEBUG=layer"
                                    " VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT";
    viewer.emplace(command(environment, fmt::format("view {} {} --set device=cpu --size {}x{} >log 2>&1", name,
                                                    more_words, size.width, size.height)));
    ASSERT_TRUE(eventually([&] { return desktop.focus_window() || viewer->has_ended(); }));
    ASSERT_FALSE(viewer->has_ended()) << log();
    ASSERT_TRUE(has_title(name));
  }

  void expect_a_clean_end() {
    ASSERT_TRUE(eventually([&] { return viewer->has_ended(); })) << log();
    EXPECT_EQ(viewer->status, 0) << log();
    EXPECT_NE(log().find("Insert instance layer \"VK_LAYER_KHRONOS_validation"), std::string::npos) << log();
    for (const char* fault : {"Validation Error", "Validation Warning"})
      EXPECT_EQ(log().find(fault), std::string::npos) << log();
  }

  /// By this build's program, also when the viewer is another platform's.
  Image rendered(const std::string& words) {
    const std::string all =
        fmt::format("render {} --size {}x{} -o out.png 2>/dev/null", words, size.width, size.height);
    EXPECT_EQ(std::system(command("", all, PROGRAM).c_str()), 0) << all;
    return read_image(folder / "out.png");
  }

  bool shows(const Image& wanted, double levels = 0.25) {
    return eventually([&] { return mean_difference(desktop.grab(size), wanted) < levels; });
  }
  bool has_title(const std::string& name) {
    return eventually([&] { return desktop.title() == name + " - Rushlight"; });
  }
  bool logs(std::string_view part) {
    return eventually([&] { return log().find(part) != std::string::npos; });
  }
  std::string log() const { return std::string(as_text(read_file(folder / "log"))); }

  ScratchFolder folder;
  Desktop desktop;
  std::optional<Process> viewer;
  Size size{320, 200};
};

TEST_F(Viewer, ShowsEditsAndSavesAScene) {
  folder.write("yard.json", yard);
  ASSERT_NO_FATAL_FAILURE(open("yard.json"));
  desktop.press({"Tab"});
  const Image first = rendered("yard.json --set device=cpu");
  ASSERT_TRUE(shows(first));
  desktop.press({"b"});
  desktop.press({"b"});
  ASSERT_TRUE(shows(rendered("yard.json --set device=cpu --show depth")));
  desktop.press({"Shift_L", "b"});
  desktop.press({"Shift_L", "b"});
  desktop.press({"2"});
  ASSERT_TRUE(shows(rendered("yard.json --renderer whitted")));
  desktop.press({"m"});
  ASSERT_TRUE(shows(rendered("yard.json --set device=cpu --show shadow.map")));
  for (const char* key : {"2", "1", "Escape"}) desktop.press({key});
  desktop.press({"Tab"});

  // The light is in the middle of the picture, which the panel and two bars leave at 192x146, from 0,19.
  desktop.drag(96, 92, 126, 82);
  ASSERT_TRUE(has_title("*yard.json"));
  desktop.press({"Control_L", "z"});
  ASSERT_TRUE(has_title("yard.json"));
  desktop.press({"Control_L", "y"});
  desktop.drag(20, 40, 40, 45);
  desktop.press({"Control_L", "s"});
  desktop.press({"Return"});
  ASSERT_TRUE(logs("Saved yard.json"));

  const Scene saved = load_scene(folder / "yard.json");
  const double metres_a_pixel = 2 * std::tan(radians(25)) * std::hypot(2, 5) / 146;
  EXPECT_NEAR(std::get<PointLight>(saved.get(saved.lights().at(0))).position.x, 30 * metres_a_pixel, 1e-3);
  EXPECT_LT(saved.get(saved.cameras().at(0)).position.x, -1) << "the camera has orbited to the left";

  desktop.resize(size = {400, 240});
  desktop.press({"Tab"});
  const Image edited = rendered("yard.json --set device=cpu");
  ASSERT_TRUE(shows(edited));
  desktop.press({"F12"});
  ASSERT_TRUE(logs("Wrote yard.png"));
  EXPECT_LT(mean_difference(read_image(folder / "yard.png"), edited), 0.01);

  // A bad file leaves the old scene, and a good one replaces it.
  const std::string text(as_text(read_file(folder / "yard.json")));
  folder.write("yard.json", R"({"rushlight": 1, "ligths": []})");
  ASSERT_TRUE(logs("did you mean \"lights\""));
  ASSERT_TRUE(shows(edited));
  folder.write("yard.json", std::string(text).replace(text.find("\"intensity\": 10"), 15, "\"intensity\": 30"));
  const Image brighter = rendered("yard.json --set device=cpu");
  EXPECT_GT(mean_difference(brighter, edited), 5);
  ASSERT_TRUE(shows(brighter));

  // Both renderers at once, while a light is added. Quitting then asks, and discards.
  for (const char* key : {"Tab", "5", "4", "r", "x", "v", "h", "l"}) desktop.press({key});
  ASSERT_TRUE(has_title("*yard.json"));
  desktop.press({"Control_L", "q"});
  desktop.press({"Escape"});
  desktop.press({"Control_L", "z"});
  ASSERT_TRUE(has_title("yard.json")) << "it is still open";
  desktop.press({"Control_L", "y"});
  desktop.press({"Control_L", "q"});
  desktop.press({"d"});
  expect_a_clean_end();
  EXPECT_EQ(load_scene(folder / "yard.json").lights().size(), 1u);
}

class PathTracingViewer : public Viewer, public testing::WithParamInterface<std::string> {};

TEST_P(PathTracingViewer, GoesOnToThePictureThatRenderGives) {
  folder.write("yard.json", yard);
  size = {136, 24};  // Windows has no window under about 120 pixels wide.
  const std::string words = "--renderer path --set limit.noise=0.02 tracer.backend=";
  // The CPU's picture stands for both, since shaders are slow to compile here. The other has other noise.
  const auto shows_what_render_gives = [&] {
    return shows(rendered("yard.json " + words + "cpu"), GetParam() == "cpu" ? 1e-9 : 0.1);
  };
  ASSERT_NO_FATAL_FAILURE(open("yard.json", "", words + GetParam()));
  desktop.press({"Tab"});
  ASSERT_TRUE(shows_what_render_gives()) << log();
  // Each of these cancels a still, and the last takes a new swap chain beside the tracer's own instance of Vulkan.
  desktop.drag(10, 10, 30, 12);
  desktop.press({"c"});
  desktop.resize(size = {128, 20});
  ASSERT_TRUE(shows_what_render_gives()) << log();
  desktop.press({"Control_L", "q"});
  expect_a_clean_end();
}

INSTANTIATE_TEST_SUITE_P(On, PathTracingViewer, testing::Values("cpu", "vulkan"));

TEST_F(Viewer, ALostDeviceKeepsTheEditsAndNotTheViewersOwnQuality) {
  std::string text(yard);
  const std::string_view quality = R"("quality": "low",)";
  folder.write("yard.json", text.erase(text.find(quality), quality.size()));
  ASSERT_NO_FATAL_FAILURE(open("yard.json", "LD_LIBRARY_PATH='" FAILING_LOADER_FOLDER "'"));
  desktop.press({"l"});
  ASSERT_TRUE(has_title("*yard.json"));
  folder.write("lose-device", "");
  desktop.point_at(50, 50);
  ASSERT_TRUE(eventually([&] { return viewer->has_ended(); })) << log();
  EXPECT_EQ(WEXITSTATUS(viewer->status), 1);
  EXPECT_TRUE(logs("the Vulkan device was lost") && logs("yard-recovered.json")) << log();
  const Scene saved = load_scene(folder / "yard-recovered.json");
  EXPECT_EQ(saved.lights().size(), 2u);
  EXPECT_EQ(saved.settings().get("quality"), "high");
  EXPECT_EQ(as_text(read_file(folder / "yard.json")), text);
}

TEST_F(Viewer, ARequestToTerminateKeepsTheEdits) {
  folder.write("yard.json", yard);
  ASSERT_NO_FATAL_FAILURE(open("yard.json"));
  desktop.press({"l"});
  ASSERT_TRUE(has_title("*yard.json"));
  viewer.reset();
  EXPECT_EQ(load_scene(folder / "yard-recovered.json").lights().size(), 2u);
}

TEST_F(Viewer, LightsAMap) {
  std::filesystem::copy(path_from_utf8(PROJECT_FOLDER) / "tests/flat/samples", folder.path());
  ASSERT_NO_FATAL_FAILURE(open("room.tmx"));
  // The map of 64x40 is at a zoom of 3, and its lamp is at 20.5,20.5.
  desktop.drag(61, 92, 31, 107);
  ASSERT_TRUE(has_title("*room.tmx"));
  desktop.press({"Control_L", "s"});
  desktop.press({"Return"});
  ASSERT_TRUE(has_title("room.json"));
  const flat::Level saved = flat::load_level(folder / "room.json");
  ASSERT_EQ(saved.scene.lights().size(), 1u);
  EXPECT_EQ(saved.scene.get(saved.scene.lights()[0]).position, (Vec2{10.5f, 25.5f}));

  desktop.press({"Tab"});
  ASSERT_EQ(std::system(command("", "render room.json --set upscale=5 -o out.png").c_str()), 0);
  EXPECT_TRUE(shows(read_image(folder / "out.png")));
  desktop.press({"Control_L", "q"});
  expect_a_clean_end();
}

TEST_F(Viewer, WithNoDisplayItPointsToRender) {
  const int status = std::system(command("unset DISPLAY WAYLAND_DISPLAY &&", "view demo:cornell >log 2>&1").c_str());
  EXPECT_EQ(WEXITSTATUS(status), 1);
  EXPECT_NE(log().find("`rushlight render"), std::string::npos) << log();
}

}  // namespace
}  // namespace rushlight
