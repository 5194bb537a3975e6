#include "pictures.hpp"

#include <algorithm>
#include <array>

#include "history.hpp"
#include "image/flip.hpp"
#include "renderer/visualize.hpp"

namespace rushlight::viewer {
namespace {

const std::array<std::string, 5> mode_names{"Real time", "Whitted", "Path traced", "Split: real time | path",
                                            "FLIP: real time - path"};

/// A buffer of another shape than the area, such as a shadow map, is fitted into it.
vec2 extent_in(const Area& area, Size size) {
  constexpr float same_shape = 0.05f;  // A reduced picture's sides are rounded.
  const vec2 own(size.width, size.height), stretch = area.extent() / own;
  return std::abs(stretch.x / stretch.y - 1) < same_shape ? area.extent() : own * std::min(stretch.x, stretch.y);
}

/// From `left`, a share of its width, on.
void show(const Picture& picture, const Area& area, float left = 0, ImU32 tint = IM_COL32_WHITE) {
  if (picture.size() == Size{}) return;
  const vec2 extent = extent_in(area, picture.size());
  ImGui::GetBackgroundDrawList()->AddImage(picture.id(), to_imgui(area.corner + vec2(extent.x * left, 0)),
                                           to_imgui(area.corner + extent), {left, 0}, {1, 1}, tint);
}

}  // namespace

Pictures::Pictures(Screen& screen, RendererKind kind)
    : mode_(static_cast<Mode>(kind)),
      live_(screen),
      whitted_(RendererKind::whitted, screen.imgui()),
      path_(RendererKind::path, screen.imgui()),
      boxes_(RendererKind::whitted, screen.imgui()),
      heat_(screen.imgui()) {}

void Pictures::stop() {
  restart();
  for (ProgressiveTracer* progressive : {&whitted_, &path_, &boxes_}) progressive->stop();
}

void Pictures::restart() {
  live_.restart();
  for (ProgressiveTracer* progressive : {&whitted_, &path_, &boxes_}) progressive->restart();
  difference_ = {};
}

std::vector<std::string> Pictures::buffers() const {
  if (mode_ == Mode::flip) return {"picture"};
  const std::vector<BufferInfo> traced = list_buffers(RendererKind::path);
  std::vector<std::string> names;
  for (const BufferInfo& buffer : uses_live() ? list_buffers(RendererKind::realtime) : traced) {
    if (mode_ != Mode::split || std::ranges::count(traced, buffer.name, &BufferInfo::name) > 0)
      names.push_back(buffer.name);
  }
  return names;
}

void Pictures::choose(Mode mode, std::string buffer) {
  mode_ = mode;
  if (std::ranges::count(buffers(), buffer) == 0) buffer = "picture";
  if (std::exchange(buffer_, buffer) != buffer) return restart();
  // The ray tracers keep their samples.
  live_.restart();
  difference_ = {};
}

void Pictures::inspect(LightId light) {
  if (std::exchange(inspected_, light) != light && buffer_ == "shadow.map") restart();
}

void Pictures::list_commands(std::vector<Command>& commands) {
  for (int index = 0; index < std::ssize(mode_names); ++index) {
    const auto mode = static_cast<Mode>(index);
    commands.push_back({mode_names[index], '1' + index, 0, [=, this] { choose(mode, buffer_); }, mode == mode_});
  }
  const auto step = [this](int steps) {
    const std::vector<std::string> names = buffers();
    choose(mode_, names[(std::ranges::find(names, buffer_) - names.begin() + names.size() + steps) % names.size()]);
  };
  commands.push_back({"Next buffer", 'B', 0, [=] { step(1); }});
  commands.push_back({"Previous buffer", 'B', GLFW_MOD_SHIFT, [=] { step(-1); }});
  commands.push_back({"BVH boxes", 'X', 0, [this] { shows_boxes_ ^= true; }, shows_boxes_});
  const auto toggle_redrawn = [this] {
    live_.shows_redrawn ^= true;
    live_.restart();
  };
  commands.push_back({"Shadows being redrawn", 'R', 0, toggle_redrawn, live_.shows_redrawn});
}

void Pictures::draw_choices() {
  if (const auto mode = draw_choice("renderer", mode_names, static_cast<std::size_t>(mode_)))
    choose(static_cast<Mode>(*mode), buffer_);
  const std::vector<std::string> names = buffers();
  if (const auto buffer = draw_choice("buffer", names, std::ranges::find(names, buffer_) - names.begin()))
    choose(mode_, names[*buffer]);
  ImGui::PushTextWrapPos();
  for (const BufferInfo& buffer : list_buffers(uses_live() ? RendererKind::realtime : RendererKind::path)) {
    if (buffer.name == buffer_ && buffer_ != "picture") ImGui::TextDisabled("%s", buffer.help.c_str());
  }
  ImGui::PopTextWrapPos();
}

void Pictures::compare() {
  const bool ready = live_.frame && !live_.is_busy() && path_.is_sharp();
  if (comparing_.valid() && comparing_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
    Difference found = comparing_.get();
    if (ready) heat_.set((difference_ = std::move(found)).heat);
  }
  if (!ready || comparing_.valid() || !std::exchange(must_compare_, false)) return;
  comparing_ = std::async(std::launch::async, [image = live_.frame->image(), reference = path_.shown] {
    Comparison comparison = compare_images(image, reference);
    return Difference{comparison.errors, heat_picture(comparison.errors), comparison.flip};
  });
}

void Pictures::draw(const Scene& scene, const Camera& camera, const Area& area, bool bare) {
  if (area.size != shot_.size) restart();
  shot_ = {.size = area.size, .camera = camera, .buffers = {buffer_}, .inspected_light = inspected_};
  if (buffer_ == "picture") shot_.buffers.emplace_back("light");
  if (uses_live()) must_compare_ |= live_.advance(scene, shot_);
  if (tracer()) must_compare_ |= tracer()->advance(scene, shot_);
  if (shows_boxes_) boxes_.advance(scene, {.size = area.size, .camera = camera, .buffers = {"bvh"}});
  if (mode_ == Mode::flip) compare();
  if (buffer_ == "picture" && (uses_live() ? live_.frame.has_value() : tracer()->is_sharp()))
    last_lit_ = uses_live() ? live_.frame : tracer()->frame;

  const bool has_heat = mode_ == Mode::flip && difference_.heat.size() == area.size;
  show(has_heat ? heat_ : uses_live() ? live_.picture : tracer()->picture, area);
  if (live_.shows_redrawn && uses_live()) show(live_.redrawn, area, 0, IM_COL32(255, 255, 255, 110));
  if (mode_ == Mode::split) draw_split(area, bare);
  if (shows_boxes_) show(boxes_.picture, area, 0, IM_COL32(255, 255, 255, 150));
}

void Pictures::draw_split(const Area& area, bool bare) {
  const bool is_on_line =
      area.is_hovered() && std::abs(area.cursor().x - split_ * area.extent().x) < handle_radius() / 2;
  drags_split_ = ImGui::IsMouseDown(ImGuiMouseButton_Left) &&
                 (drags_split_ || (is_on_line && ImGui::IsMouseClicked(ImGuiMouseButton_Left)));
  if (drags_split_) split_ = std::clamp(area.cursor().x / area.extent().x, 0.02f, 0.98f);
  show(path_.picture, area, split_);
  const vec2 top = area.corner + vec2(std::round(split_ * area.extent().x), 0);
  if (!bare)
    ImGui::GetBackgroundDrawList()->AddLine(to_imgui(top), {top.x, top.y + area.extent().y}, IM_COL32_WHITE,
                                            is_on_line ? 3 : 1);
}

std::string Pictures::status(const Area& area) const {
  std::string text = uses_live() ? live_.status() : "";
  if (tracer()) text += (text.empty() ? "" : " | ") + tracer()->status();
  if (mode_ == Mode::flip)
    text += difference_.heat.size() == area.size ? fmt::format(" | FLIP {:.4f}", difference_.mean)
                                                 : " | FLIP follows when both rest";
  if (!area.is_hovered()) return text;

  const bool traced = !uses_live() || (mode_ == Mode::split && area.cursor().x > split_ * area.extent().x);
  const std::optional<Frame>& frame = traced ? tracer()->frame : live_.frame;
  if (!frame || (traced && !tracer()->is_sharp())) return text;
  const std::string name = buffer_ == "picture" ? "light" : buffer_;
  const Image& image = mode_ == Mode::flip ? difference_.errors : frame->image(name);
  const vec2 place = area.cursor() + 0.5f;
  return fmt::format("{} | {:.0f},{:.0f} {}:{}", text, area.cursor().x, area.cursor().y,
                     mode_ == Mode::flip ? "error" : name,
                     image.channels() == 0 ? "" : describe_pixel(image, place / extent_in(area, image.size())));
}

std::optional<double> Pictures::next_frame() const {
  // In seconds. A tracer wakes the window when it has a picture, and drawing more often takes time from it.
  constexpr double at_once = 0.001, while_coarse = 0.02, while_sharp = 0.2;
  const auto waits_for = [](const ProgressiveTracer* progressive) { return progressive && progressive->is_busy(); };
  if (uses_live() && live_.is_busy()) return at_once;
  if (!waits_for(tracer()) && !(shows_boxes_ && waits_for(&boxes_)) && !(mode_ == Mode::flip && comparing_.valid()))
    return std::nullopt;
  return tracer() && tracer()->is_sharp() ? while_sharp : while_coarse;
}

Image Pictures::screenshot(const Scene& scene) {
  const bool ready = mode_ == Mode::flip ? difference_.heat.size() == shot_.size : !tracer() || tracer()->is_sharp();
  if (!ready || shot_.buffers.front() != buffer_)
    fail(ErrorCode::invalid_argument, "there is only a preview so far; try again in a moment");
  if (mode_ == Mode::flip) return difference_.heat;
  if (!uses_live()) return tracer()->shown;
  Image image = live_.still(scene, shot_).picture(buffer_);
  const std::size_t row = std::size_t{4} * image.width(),
                    left = 4 * std::lround(split_ * static_cast<float>(image.width()));
  for (std::size_t at = 0; mode_ == Mode::split && at < image.bytes().size(); at += row)
    std::copy_n(path_.shown.bytes().data() + at + left, row - left, image.bytes().data() + at + left);
  return image;
}

}  // namespace rushlight::viewer
