// A 2D scene in the viewer.
#include <algorithm>
#include <array>
#include <cmath>

#include "core/files.hpp"
#include "document.hpp"
#include "rushlight/flat.hpp"

namespace rushlight::viewer {
namespace {

const std::array<std::string, 3> light_types{"point", "cone", "directional"};

bool edit_light(flat::Light& light) {
  const auto type = draw_choice("type", light_types, static_cast<std::size_t>(light.type));
  if (type) light.type = static_cast<flat::LightType>(*type);
  bool changed = type.has_value();
  changed |= edit_color("color", light.color);
  for (const auto& [name, value, step] : {std::tuple("intensity", &light.intensity, 0.005f),
                                          {"radius", &light.radius, 0.5f},
                                          {"radial_falloff", &light.radial_falloff, 0.02f},
                                          {"height", &light.height, 0.2f},
                                          {"normal_strength", &light.normal_strength, 0.01f},
                                          {"softness", &light.softness, 0.05f},
                                          {"glow", &light.glow, 0.002f}}) {
    changed |= edit_amount(name, *value, step);
  }
  changed |= ImGui::SliderFloat("flicker", &light.flicker, 0, 1, "%.2f", ImGuiSliderFlags_AlwaysClamp);
  if (light.type != flat::LightType::point) changed |= edit_angle("angle", light.angle, -180, 360);
  if (light.type == flat::LightType::cone) {
    changed |= edit_angle("spread", light.spread, 0, 360);
    changed |= ImGui::SliderFloat("cone_softness", &light.cone_softness, 0, 1, "%.2f", ImGuiSliderFlags_AlwaysClamp);
  }
  return ImGui::Checkbox("cast_shadows", &light.cast_shadows) || changed;
}

class LevelDocument final : public Document {
 public:
  LevelDocument(flat::Level level, std::filesystem::path source, Screen& screen)
      : level_(std::move(level)),
        source_(std::move(source)),
        picture_(screen.imgui()),
        lights_(
            scene_, [this]() -> flat::Scene& { return pause_and_edit(); }, history) {
    const auto is_animated = [&](flat::TileId id) { return !scene_.get(id).animation.empty(); };
    if (level_.animate || std::ranges::any_of(scene_.tiles(), is_animated))
      timeline.duration = Timeline::endless_duration;
    timeline.playing = bool(level_.animate);
    for (const flat::BufferInfo& buffer : flat::list_buffers()) buffers_.emplace_back(buffer.name);
  }

  void list_commands(Menus& menus) override {
    const auto stepping = [this](std::size_t steps) {
      return [=, this] { show_buffer((buffer_ + steps) % buffers_.size()); };
    };
    menus.edit.insert(menus.edit.end(),
                      {{"Add a point light", 'L', 0, [this] { add_light(flat::LightType::point); }},
                       {"Add a cone light", 'L', GLFW_MOD_SHIFT, [this] { add_light(flat::LightType::cone); }},
                       {"Aim the light here", 'T', 0, [this] { aim_light(); }},
                       {"Delete the light", GLFW_KEY_DELETE, 0, [this] { delete_light(); }},
                       {"Select nothing", GLFW_KEY_ESCAPE, 0, [this] { selected_.reset(); }}});
    menus.view.insert(menus.view.end(), {{"Next buffer", 'B', 0, stepping(1)},
                                         {"Previous buffer", 'B', GLFW_MOD_SHIFT, stepping(buffers_.size() - 1)},
                                         {"Light volumes", 'V', 0, [this] { shows_volumes_ ^= true; }, shows_volumes_},
                                         {"Frame all", GLFW_KEY_HOME, 0, [this] { frames_all_ = true; }}});
  }

  void draw_panel() override {
    ImGui::PushItemWidth(ImGui::GetContentRegionAvail().x * 0.6f);
    if (const auto chosen = draw_choice("buffer", buffers_, buffer_)) show_buffer(*chosen);
    if (ImGui::CollapsingHeader("Lights", ImGuiTreeNodeFlags_DefaultOpen)) draw_light_panel();
    ImGui::PopItemWidth();
    timings_.draw();
    const auto get = [&](const std::string& key) { return flat::setting_of(scene_.look(), key); };
    draw_settings(flat::list_settings(), get,
                  [&](const std::string& key, const std::string& value) { set(key, value); });
  }

  void draw(const Area& area, bool bare) override {
    area_ = area;
    if (timeline.advance()) apply_time();
    if (frames_all_) frame_all();
    handle_mouse(bare);

    set_zoom(zoom_);
    const ivec2 size = glm::min(ivec2(glm::ceil(area.extent() / pixel_size())), Image::max_side);
    const flat::View view{{size.x, size.y}, {corner().x, corner().y}, timeline.seconds, level_.view.parallax};
    if (std::exchange(outdated_, false) || view.size != view_.size || view.position != view_.position) render(view);
    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    if (picture_.size() != Size{})
      list.AddImage(picture_.id(), to_imgui(area.corner), to_imgui(area.corner + vec2(size) * pixel_size()));
    if (!bare) draw_marks(list);
  }

  std::string status(const Area& area) const override {
    const std::string text = fmt::format("zoom {:.3g} | {:.1f} ms", pixel_size(), frame_ms_);
    if (!area.is_hovered()) return text;
    const vec2 at = glm::floor(in_world(area.cursor()));
    const vec2 place = (at + 0.5f - corner()) / vec2(view_.size.width, view_.size.height);
    return fmt::format("{} | {},{} {}:{}", text, at.x, at.y, buffers_[buffer_], describe_pixel(values_, place));
  }

  std::span<const Hint> hints() const override {
    static constexpr Hint hints[] = {{"Drag", "Pan"}, {"Wheel", "Zoom"}, {"Drag a light", "Move it"}};
    return hints;
  }

  std::optional<double> next_frame() const override {
    return timeline.playing && timeline.duration > 0 ? std::optional(1.0 / 120) : std::nullopt;
  }

  Image screenshot() override { return renderer_.picture(scene_, view_, buffers_[buffer_]); }

  void save(const std::filesystem::path& path) override {
    if (source_.empty()) fail(ErrorCode::file, "this demo's art is in no file, so no scene file can show it");
    flat::save_lighting(scene_, source_, path);
    source_ = path;
  }

  std::vector<std::filesystem::path> files() const override { return level_.files; }

  void keep_view_of(const Document& earlier) override {
    if (const auto* same = dynamic_cast<const LevelDocument*>(&earlier))
      std::tie(middle_, zoom_, frames_all_, buffer_) =
          std::tie(same->middle_, same->zoom_, same->frames_all_, same->buffer_);
  }

 private:
  flat::Scene& edit() {
    outdated_ = true;
    return level_.scene;
  }

  flat::Scene& pause_and_edit() {
    if (level_.animate) timeline.playing = false;
    return edit();
  }

  /// Pixels of the window for one of art.
  float pixel_size() const {
    return zoom_ > 0 ? static_cast<float>(zoom_ * scene_.look().upscale) : 1 / static_cast<float>(2 - zoom_);
  }
  /// 0 is a half, -1 a third and -2 a quarter.
  void set_zoom(int zoom) { zoom_ = std::clamp(zoom, scene_.look().upscale > 1 ? 1 : -2, largest_zoom); }
  vec2 corner() const { return glm::round(middle_ - area_.extent() / (2.0f * pixel_size())); }
  vec2 in_world(vec2 pixel) const { return corner() + pixel / pixel_size(); }
  vec2 in_window(vec2 world) const { return area_.corner + (world - corner()) * pixel_size(); }
  bool has_selection() const { return selected_ && lights_.id(*selected_); }

  void frame_all() {
    const vec2 size(level_.view.size.width, level_.view.size.height), room = area_.extent() / size;
    middle_ = to_glm(level_.view.position) + size / 2.0f;
    const float fit = std::min(room.x, room.y);
    set_zoom(fit >= 1 ? std::max(static_cast<int>(fit) / scene_.look().upscale, 1)
                      : 2 - static_cast<int>(std::ceil(1 / fit)));
  }

  void show_buffer(std::size_t buffer) {
    buffer_ = buffer;
    outdated_ = true;
  }

  void apply_time() {
    outdated_ = true;
    try {
      if (level_.animate) level_.animate(edit(), timeline.seconds);
    } catch (const Error&) {
      warn("the demo's motion has ended, since a light that it moves was deleted");
      level_.animate = {};
    }
  }

  void render(const flat::View& view) {
    view_ = view;
    values_ = renderer_.image(scene_, view, buffers_[buffer_]);
    const flat::Stats stats = renderer_.stats();
    frame_ms_ = stats.frame_ms;
    timings_.add({{"compose", stats.compose_ms},
                  {"light", stats.light_ms},
                  {"bounce", stats.bounce_ms},
                  {"finish", stats.finish_ms}});
    picture_.set(buffers_[buffer_] == "picture" ? values_ : screenshot());
  }

  void set(const std::string& key, const std::string& value) {
    flat::Look look = scene_.look();
    if (!attempt([&] { flat::apply_setting(look, key, value); })) return;
    history.apply(
        key, [=, this] { edit().set(look); }, [this, old = scene_.look()] { edit().set(old); });
  }

  void add_light(flat::LightType type) {
    // Under full ambient light, a lamp would only bleach the art.
    if (scene_.lights().empty() && scene_.look().ambient == Color{1, 1, 1}) set("ambient", "0.1");
    const vec2 at = in_world(area_.cursor_or_middle());
    selected_ =
        lights_.add({.type = type, .position = {at.x, at.y}, .color = {1, 0.75f, 0.45f}, .height = 16, .softness = 2});
  }

  void aim_light() {
    if (!has_selection()) return warn("select a light to aim it");
    flat::Light light = lights_[*selected_];
    const vec2 way = in_world(area_.cursor_or_middle()) - to_glm(light.position);
    light.angle = std::atan2(way.y, way.x);
    lights_.set(*selected_, light);
  }

  void delete_light() {
    if (has_selection()) lights_.set(*selected_, std::nullopt);
  }

  std::vector<std::size_t> light_numbers() const {
    std::vector<std::size_t> numbers;
    for (std::size_t number = 0; number < lights_.size(); ++number) {
      if (lights_.id(number)) numbers.push_back(number);
    }
    return numbers;
  }

  void handle_mouse(bool bare) {
    const ImGuiIO& io = ImGui::GetIO();
    if (ImGui::IsMouseClicked(ImGuiMouseButton_Left) && area_.is_hovered() && !bare) {
      float least = handle_radius();
      for (const std::size_t number : light_numbers()) {
        const float distance = glm::distance(in_window(to_glm(lights_[number].position)), from_imgui(io.MousePos));
        if (distance >= least) continue;
        least = distance;
        selected_ = number;
        holds_light_ = true;
      }
    }
    holds_light_ &= io.MouseDown[ImGuiMouseButton_Left] && has_selection();
    const vec2 drag = ImGui::IsAnyMouseDown() && !io.WantCaptureMouse ? from_imgui(io.MouseDelta) : vec2(0);
    const vec2 step = drag / pixel_size();
    if (holds_light_ && drag != vec2(0)) {
      flat::Light light = lights_[*selected_];
      light.position = {light.position.x + step.x, light.position.y + step.y};
      lights_.set(*selected_, light);
    } else if (drag != vec2(0)) {
      middle_ -= step;
      frames_all_ = false;
    }

    wheel_ += area_.is_hovered() ? io.MouseWheel : 0;
    const auto notches = static_cast<int>(wheel_);
    if (notches == 0) return;
    wheel_ -= static_cast<float>(notches);
    const vec2 from_middle = area_.cursor() - area_.extent() / 2.0f;
    middle_ += from_middle / pixel_size();
    set_zoom(zoom_ + notches);
    middle_ -= from_middle / pixel_size();
    frames_all_ = false;
  }

  void draw_marks(ImDrawList& list) const {
    const vec2 first = to_glm(level_.view.position), size(level_.view.size.width, level_.view.size.height);
    list.AddRect(to_imgui(in_window(first) - 1.0f), to_imgui(in_window(first + size) + 1.0f),
                 IM_COL32(255, 255, 255, 60));
    for (const std::size_t number : light_numbers()) {
      const flat::Light& light = lights_[number];
      if (light.type == flat::LightType::directional) continue;
      const vec2 at = in_window(to_glm(light.position));
      if (shows_volumes_ || number == selected_) {
        const float half = light.type == flat::LightType::cone ? light.spread / 2 : pi;
        if (half < pi) list.PathLineTo(to_imgui(at));
        list.PathArcTo(to_imgui(at), light.radius * pixel_size(), light.angle - half, light.angle + half, 64);
        list.PathStroke(number == selected_ ? selection_color : IM_COL32(255, 255, 255, 70),
                        half < pi ? ImDrawFlags_Closed : 0);
      }
      draw_lamp(at, light.color, number == selected_);
    }
  }

  void draw_light_panel() {
    const auto name_of = [&](std::size_t number) {
      return fmt::format("{} {}", number, light_types[static_cast<int>(lights_[number].type)]);
    };
    if (const auto clicked = draw_list(light_numbers(), selected_, name_of)) selected_ = clicked;
    if (!has_selection()) return ImGui::TextDisabled("L adds a light at the cursor.");
    if (flat::Light light = lights_[*selected_]; edit_light(light)) lights_.set(*selected_, light);
    ImGui::SameLine();
    if (ImGui::Button("Delete")) delete_light();
  }

  static constexpr int largest_zoom = 32;

  flat::Level level_;
  const flat::Scene& scene_ = level_.scene;
  std::filesystem::path source_;
  flat::Renderer renderer_;
  Picture picture_;
  LightEdits<flat::Scene, flat::Light> lights_;
  std::vector<std::string> buffers_;
  std::size_t buffer_ = 0;
  flat::View view_;
  Image values_;
  TimingGraph timings_;
  double frame_ms_ = 0;
  Area area_;
  vec2 middle_{0};
  int zoom_ = 1;
  float wheel_ = 0;  ///< A touchpad sends parts of a notch.
  std::optional<std::size_t> selected_;
  bool outdated_ = true, frames_all_ = true, holds_light_ = false, shows_volumes_ = false;
};

}  // namespace

LoadedDocument read_level(const std::string& name, const Options& options) {
  const std::filesystem::path source = name.starts_with("demo:") ? "" : path_from_utf8(name);
  const auto level =
      std::make_shared<flat::Level>(source.empty() ? flat::make_dungeon() : flat::load_level(source, options.loading));
  LoadedDocument reading{
      [=](Screen& screen) { return std::make_unique<LevelDocument>(std::move(*level), source, screen); }};
  flat::Look look = level->scene.look();
  for (const auto& setting : options.settings) {
    const auto is_among = [&](std::span<const SettingInfo> list) {
      return std::ranges::count(list, setting.first, &SettingInfo::key) > 0;
    };
    if (setting.first == "device") reading.device = setting.second;
    if (is_among(flat::list_settings()) || !is_among(list_settings()))
      at_place("--set", [&] { flat::apply_setting(look, setting.first, setting.second); });
  }
  level->scene.set(look);
  return reading;
}

}  // namespace rushlight::viewer
