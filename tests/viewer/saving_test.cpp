// save_scene(): what is saved must load to the same picture.
#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "rushlight/demos.hpp"
#include "rushlight/load.hpp"
#include "rushlight/renderer.hpp"
#include "support/errors.hpp"
#include "support/scratch_folder.hpp"

namespace rushlight {
namespace {

const std::filesystem::path samples = path_from_utf8(PROJECT_FOLDER) / "tests/formats/samples";

class Saving : public testing::Test {
 protected:
  /// Returns the file's text.
  std::string expect_round_trip(const Scene& scene) {
    save_scene(scene, file);
    const Scene loaded = load_scene(file);
    EXPECT_EQ(loaded.objects().size(), scene.objects().size());
    EXPECT_EQ(loaded.lights().size(), scene.lights().size());
    EXPECT_EQ(loaded.fogs().size(), scene.fogs().size());
    EXPECT_EQ(loaded.cameras().size(), scene.cameras().size());
    EXPECT_TRUE(loaded.settings() == scene.settings());
    for (std::size_t index = 0; index < std::min(scene.cameras().size(), loaded.cameras().size()); ++index) {
      const auto render = [&](const Scene& which) {
        const Shot shot{.size = {32, 24},
                        .camera = which.get(which.cameras()[index]),
                        .buffers = {"light", "id"},
                        .samples = 1,
                        .bounces = 3};
        return Renderer(RendererKind::whitted).render_still(which, shot);
      };
      const Frame before = render(scene), after = render(loaded);
      EXPECT_TRUE(std::ranges::equal(before.image("id").bytes(), after.image("id").bytes())) << index;
      const auto close = [](float a, float b) { return std::abs(a - b) <= 1e-3f * a + 1e-6f; };
      EXPECT_TRUE(
          std::ranges::equal(before.image("light").values<float>(), after.image("light").values<float>(), close))
          << "camera " << index;
    }
    return std::string(as_text(read_file(file)));
  }

  ScratchFolder folder;
#ifdef _WIN32  // It allows no quotes in a name.
  const std::filesystem::path file = folder / "a scène.json";
#else
  const std::filesystem::path file = folder / "a \"scène\".json";
#endif
};

TEST_F(Saving, KeepsEveryKeyOfASceneFileAndTheMomentOfItsAnimation) {
  Scene scene = load_scene(samples / "version-1.json");
  scene.set_time(0.2);
  const std::string text = expect_round_trip(scene);
  for (const char* name : {"samples/checker.png", "samples/sail.gltf", R"("cookie": "lens")", R"("outer_angle": 30)"})
    EXPECT_NE(text.find(name), std::string::npos) << name;
}

TEST_F(Saving, KeepsLensesAndApertures) {
  Scene scene = make_demo("cornell").scene;
  const std::vector<double> all{-0.2, 0.06, 0.01, -0.02, 0.03, 0.03, 0.01, 0.02, 0.05, -0.02, -0.04, 0.01, 0.04, -0.03};
  for (const Lens& lens :
       {Lens(Equirectangular{1.5f}), Lens(Calibrated{.fx = 20, .fy = 21, .cx = 15, .cy = 12, .distortion = all}),
        Lens(Calibrated{.fx = 9, .fy = 9, .cx = 15, .cy = 12, .distortion = {-0.1, 0.01, 0, 0}, .fisheye = true})})
    scene.add(Camera::looking_at({0, 1, 0.9}, {0, 1, 0}, lens));
  Camera blurred = Camera::looking_at({0, 1, 3}, {0, 1, 0});
  blurred.f_stop = 0.1f, blurred.focus_distance = 1, blurred.sensor_height = 0.036f;
  scene.add(blurred);
  expect_round_trip(scene);
}

TEST_F(Saving, KeepsADemoWithItsMeshesAndTextures) {
  for (const char* name : {"glass", "warehouse"}) expect_round_trip(make_demo(name).scene);
}

TEST_F(Saving, KeepsChangesWithinAModel) {
  Scene scene = load_scene(samples / "features.gltf");
  EXPECT_EQ(expect_round_trip(scene).find("lights"), std::string::npos) << "the model keeps what has not changed";

  auto light = std::get<SpotLight>(scene.get(scene.lights().front()));
  light.color = {1, 0, 0};
  scene.set(scene.lights().front(), light);
  Object holder = scene.get(light.parent);
  holder.transform.rotation = Rotation::about({0, 0, 1}, 0.5f);
  holder.cast_shadows = CastShadows::disabled;
  scene.set(light.parent, holder);
  scene.add(Object{scene.add(Sphere{0.1f}), {}, {{0, 0, -1}}, light.parent});
  expect_round_trip(scene);
  const Scene loaded = load_scene(file);
  const ObjectId moved = std::get<SpotLight>(loaded.get(loaded.lights().front())).parent;
  EXPECT_EQ(loaded.get(moved).transform, holder.transform);
  EXPECT_EQ(loaded.get(moved).cast_shadows, CastShadows::disabled);
}

TEST_F(Saving, KeepsChangesToAModelsMaterialsAndMeshes) {
  const std::function<void(Scene&)> changes[] = {
      [](Scene& scene) {
        scene.set(scene.materials().at(0), Material{.base_color = {0, 1, 0}});
      },
      [](Scene& scene) { scene.set(scene.meshes().at(0), Box{}); },
      [](Scene& scene) {
        Object sail = scene.get(scene.find("sail"));
        sail.mesh = scene.add(Sphere{});
        scene.set(scene.find("sail"), sail);
      }};
  for (const auto& change : changes) {
    const WarningLog warnings;
    Scene scene = load_scene(samples / "sail.gltf");
    scene.add(Camera::looking_at({0, 0, 3}, {}));
    change(scene);
    expect_round_trip(scene);
  }
}

TEST_F(Saving, ANameThatIsNotUtf8IsSavedAsTheTextThatItMeans) {
  std::filesystem::copy(samples / "sail.gltf", folder.path() / "h\xE9lice.gltf");
  Scene scene = load_scene(folder.path() / "h\xE9lice.gltf");
  const MaterialId paint = scene.add(Material{.name = "\x80 vert"});
  const ObjectId old = scene.add(Object{.mesh = scene.add(Box{}), .material = paint, .name = "caf\xE9"});
  scene.add(Object{.name = "café"});
  scene.add(PointLight{.parent = old});
  EXPECT_NE(expect_round_trip(scene).find("€ vert"), std::string::npos);
  const Scene loaded = load_scene(file);
  EXPECT_EQ(std::get<PointLight>(loaded.get(loaded.lights().at(0))).parent, loaded.find("café"));
}

TEST_F(Saving, KeepsWhatWasTyped) {
  const std::string from = to_utf8(samples);
  std::filesystem::create_directory_symlink(samples, folder / "assets");
  const std::string typed = fmt::format(R"({{"rushlight": 1, "$schema": "s.json", // Mine.
    "materials": {{"spare": {{"base_color_map": "assets/checker.png"}}}}, "objects": [{{"model": "{0}/sail.gltf"}}],
    "lights": [{{"type": "point", "ies": "{0}/downlight.ies"}}], "settings": {{"environment.map": "{0}/sky.hdr"}}}})",
                                        from);
  const std::filesystem::path scene_file = folder.write("typed.json", typed);
  const WarningLog warnings;
  for (int time = 0; time < 2; ++time) save_scene(load_scene(scene_file), scene_file);
  const std::string text(as_text(read_file(scene_file)));
  for (const std::string& kept : {from + "/sail.gltf", from + "/downlight.ies", from + "/sky.hdr",
                                  std::string("assets/checker.png"), std::string("s.json"), std::string("spare")}) {
    EXPECT_NE(text.find('"' + kept + '"'), std::string::npos) << kept << " in " << text;
  }
  EXPECT_EQ(as_text(read_file(folder / "typed.json.old")), typed);
  EXPECT_FALSE(exists(folder / "typed.json.old.2"));
}

TEST_F(Saving, NoFrameOrFilmReplacesAFileOfItsScene) {
  std::filesystem::copy(samples, folder.path());
  const Scene scene = load_scene(folder / "version-1.json");
  Renderer renderer(RendererKind::path);
  Shot shot{.size = {4, 4}, .samples = 1};
  const Frame frame = renderer.render_still(scene, shot);
  EXPECT_TRUE(fails_with("the scene's own files", [&] { frame.save(folder / "checker.png"); }));
  frame.save(folder / "picture.png");
  EXPECT_EQ(read_image(folder / "picture.png").size(), shot.size);
  shot.film.keep = folder / "sail.gltf";
  EXPECT_TRUE(fails_with("the scene's own files", [&] { renderer.render_still(scene, shot); }));
}

TEST_F(Saving, NeverWritesOverAModel) {
  std::filesystem::copy(samples / "sail.gltf", folder / "model.json");
  const Scene scene = load_scene(folder / "model.json");
  EXPECT_TRUE(fails_with("that the scene needs", [&] { save_scene(scene, folder / "model.json"); }));
  EXPECT_TRUE(fails_with("must end in .json", [&] { save_scene(scene, folder / "model.gltf"); }));
}

}  // namespace
}  // namespace rushlight
