// A 3D scene in the viewer.
#include <algorithm>

#include "core/files.hpp"
#include "document.hpp"
#include "editor.hpp"
#include "formats/shader_files.hpp"
#include "pictures.hpp"
#include "rushlight/demos.hpp"
#include "scene/scene_data.hpp"
#include "view/framing.hpp"

namespace rushlight::viewer {
namespace {

double duration_of(const Demo& demo) {
  double longest = demo.animate || has_code_that_reads_time(SceneData::of(demo.scene)) ? Timeline::endless_duration : 0;
  for (const ObjectId copy : demo.scene.copies()) {
    for (const Playback& playback : demo.scene.playing(copy)) {
      const std::vector<ClipInfo> clips = demo.scene.clips(demo.scene.model_of(copy));
      for (std::size_t index = 0; index < clips.size() && playback.speed != 0; ++index) {
        if (playback.clip == clips[index].name || playback.clip == std::to_string(index))
          longest = std::max(longest, clips[index].duration / std::abs(playback.speed));
      }
    }
  }
  return longest;
}

class SceneDocument final : public Document {
 public:
  SceneDocument(Demo demo, Screen& screen, RendererKind kind, bool chooses_quality, LoadOptions loading)
      : demo_(std::move(demo)),
        loading_(std::move(loading)),
        pictures_(screen, kind),
        editor_(
            scene_, [this]() -> Scene& { return pause_and_edit(); }, history) {
    if (ignores_cameras(values_of(scene_.settings()))) controller_.frame_all();
    if (chooses_quality && screen.is_software()) {
      own_quality_ = scene_.settings().get("quality");
      demo_.scene.settings().set("quality", "low");
    }
    timeline.duration = duration_of(demo_);
    timeline.playing = !screen.is_software() && kind == RendererKind::realtime;
  }

  void list_commands(Menus& menus) override {
    const auto adding = [this](Light light) {
      return [=, this] { editor_.add_light(viewport(), light, pictures_.light()); };
    };
    const auto moving = [this](auto move) {
      return [=, this] {
        move();
        pictures_.restart();
      };
    };
    menus.edit.insert(menus.edit.end(),
                      {{"Add a point light", 'L', 0, adding(PointLight{})},
                       {"Add a spot light", 'L', GLFW_MOD_SHIFT, adding(SpotLight{.outer_angle = radians(30)})},
                       {"Add a sun", 0, 0, adding(DirectionalLight{.direction = {0.4f, -1, -0.3f}})},
                       {"Add a sphere light", 0, 0, adding(SphereLight{})},
                       {"Add a rectangle light", 0, 0, adding(RectangleLight{})},
                       {"Aim the light here", 'T', 0, [this] { editor_.aim_light(viewport()); }},
                       {"Delete the light", GLFW_KEY_DELETE, 0, [this] { editor_.delete_light(); }},
                       {"Select nothing", GLFW_KEY_ESCAPE, 0, [this] { editor_.select_nothing(); }},
                       {"Flashlight", 'F', 0, [this] { editor_.toggle_flashlight(viewport(), pictures_.light()); },
                        editor_.has_flashlight()}});
    pictures_.list_commands(menus.view);
    menus.view.push_back({"Next light's shadow map", 'M', 0, [this] {
                            editor_.select_next_light();
                            pictures_.show_shadow_map();
                          }});
    menus.view.insert(menus.view.end(),
                      {{"Light volumes", 'V', 0, [this] { editor_.shows_volumes ^= true; }, editor_.shows_volumes},
                       {"Frame all", GLFW_KEY_HOME, 0, moving([this] { controller_.frame_all(); })},
                       {"Next camera", 'C', 0, moving([this] { controller_.next_camera(scene_); })}});
  }

  void draw_panel() override {
    pictures_.draw_choices();
    editor_.draw_panel();
    pictures_.draw_timings();
    const auto get = [&](const std::string& key) { return scene_.settings().get(key); };
    draw_settings(list_settings(), get, [&](const std::string& key, const std::string& value) {
      const auto setting = [this, key](const std::string& to, const std::optional<std::string>& own_quality) {
        return [=, this] {
          edit().settings().set(key, to);
          if (key == "quality") own_quality_ = own_quality;
        };
      };
      history.apply(key, setting(value, std::nullopt), setting(get(key), own_quality_));
    });
  }

  void draw(const Area& area, bool bare) override {
    area_ = area;
    if (timeline.advance()) apply_time();
    const bool has_marks = !bare && pictures_.shows_the_scene();
    const bool held = pictures_.holds_mouse() || (has_marks && editor_.handle_mouse(viewport()));
    if (controller_.update(viewport(), !held)) pictures_.restart();
    pictures_.inspect(editor_.selected_id());
    pictures_.draw(scene_, viewport().camera, area, bare);
    if (has_marks) editor_.draw_marks(viewport());
  }

  std::string status(const Area& area) const override {
    return controller_.name(scene_) + " | " + pictures_.status(area);
  }

  std::span<const Hint> hints() const override {
    static constexpr Hint hints[] = {{"Drag", "Orbit"},
                                     {"Middle drag", "Pan; or Shift+drag"},
                                     {"Right drag", "Look round"},
                                     {"Wheel", "Move to the cursor"},
                                     {"W A S D Q E", "Fly; Shift is faster"},
                                     {"Click", "Select"},
                                     {"Drag a handle", "Move the selection"}};
    return hints;
  }

  std::optional<double> next_frame() const override {
    return timeline.playing && timeline.duration > 0 ? 0 : pictures_.next_frame();
  }

  Image screenshot() override { return pictures_.screenshot(scene_); }

  void save(const std::filesystem::path& path) override {
    Camera camera = viewport().camera;
    const bool is_first_already = controller_.is_first_camera(scene_) && !camera.parent;
    if (camera.name.empty()) camera.name = "viewer";
    const std::string shown_quality = scene_.settings().get("quality");
    const auto set_quality = [&](const std::string& quality) {
      if (own_quality_) edit().settings().set("quality", quality);
    };
    set_quality(own_quality_.value_or(""));
    try {
      save_scene(scene_, path, is_first_already ? std::nullopt : std::optional(camera));
    } catch (...) {
      set_quality(shown_quality);
      throw;
    }
    set_quality(shown_quality);
  }

  std::vector<std::filesystem::path> files() const override {
    const Origins& origins = SceneData::of(scene_).origins;
    std::vector<std::filesystem::path> paths = origins.inputs->list();
    std::erase(paths, origins.scene_file);  // It may have been saved under another name since.
    std::erase_if(paths, [&](const std::filesystem::path& path) { return origins.code_files.contains(path); });
    return paths;
  }

  std::vector<std::filesystem::path> code_files() const override {
    const std::set<std::filesystem::path>& paths = SceneData::of(scene_).origins.code_files;
    return {paths.begin(), paths.end()};
  }

  void reload_code() override {
    reload_shaders(edit(), loading_);
    timeline.duration = duration_of(demo_);
  }

  void keep_view_of(const Document& earlier) override {
    const auto* same = dynamic_cast<const SceneDocument*>(&earlier);
    if (!same) return;
    controller_ = same->controller_;
    pictures_.keep_choices_of(same->pictures_);
  }

 private:
  /// No ray tracer reads the scene while it changes.
  Scene& edit() {
    pictures_.stop();
    return demo_.scene;
  }

  Scene& pause_and_edit() {
    timeline.playing = false;
    return edit();
  }

  Viewport viewport() {
    const Camera camera = controller_.camera(scene_, area_.size);
    return {scene_, picker_, area_, camera, make_projection(SceneData::of(scene_), camera, area_.size)};
  }

  void apply_time() {
    edit().set_time(timeline.seconds);
    try {
      if (demo_.animate) demo_.animate(edit(), timeline.seconds);
    } catch (const Error&) {
      warn("the demo's motion has ended, since a light that it moves was deleted");
      demo_.animate = {};
    }
  }

  Demo demo_;
  LoadOptions loading_;
  const Scene& scene_ = demo_.scene;
  std::optional<std::string> own_quality_;  ///< The scene's, while the viewer has lowered it for a software driver.
  Pictures pictures_;
  Editor editor_;
  Picker picker_;
  CameraController controller_;
  Area area_{.size = {16, 9}};
};

}  // namespace

LoadedDocument read_scene(const std::string& name, const Options& options) {
  const auto demo = std::make_shared<Demo>(
      name.starts_with("demo:") ? make_demo(name.substr(5)) : Demo{load_scene(path_from_utf8(name), options.loading)});
  if (name == options.scene && !options.variant.empty())
    at_place("--variant", [&] { choose_variant(demo->scene, options.variant); });
  Settings& settings = demo->scene.settings();
  bool chooses_quality = settings.get("quality") == Settings().get("quality");
  for (const auto& setting : options.settings) {
    // One of a 2D scene that was open before.
    if (name != options.scene && std::ranges::count(list_settings(), setting.first, &SettingInfo::key) == 0) continue;
    at_place("--set", [&] { settings.set(setting.first, setting.second); });
    chooses_quality &= setting.first != "quality";
  }
  const auto make = [=, kind = options.renderer, loading = options.loading](Screen& screen) {
    return std::make_unique<SceneDocument>(std::move(*demo), screen, kind, chooses_quality, loading);
  };
  return {make, settings.get("device")};
}

}  // namespace rushlight::viewer
