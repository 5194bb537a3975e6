#include "widgets.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>
#include <imgui.h>
#include <imgui_stdlib.h>

namespace rushlight::viewer {
namespace {

/// The words of "a, b or c". Empty if it says anything else.
std::vector<std::string> choices_in(std::string text) {
  const std::size_t last = text.find(" or ");
  if (last == std::string::npos) return {};
  text.replace(last, 4, ", ");
  std::vector<std::string> words;
  for (std::size_t at = 0; at < text.size(); at += words.back().size() + 2) {
    words.push_back(text.substr(at, text.find(", ", at) - at));
    if (words.back().find_first_of(" ,#") != std::string::npos) return {};
  }
  return words;
}

ImU32 pass_color(std::string_view name) {
  return ImColor::HSV(static_cast<float>(std::hash<std::string_view>()(name) % 997) / 997, 0.55f, 0.9f);
}

double total_of(const std::vector<PassTime>& passes) {
  double total = 0;
  for (const PassTime& pass : passes) total += pass.ms;
  return total;
}

}  // namespace

bool Area::is_hovered() const {
  return !ImGui::GetIO().WantCaptureMouse && cursor() == glm::clamp(cursor(), vec2(0), extent() - 1.0f);
}

std::string Command::shortcut() const {
  if (key == 0) return "";
  const std::map<int, std::string> names{{GLFW_KEY_TAB, "Tab"},       {GLFW_KEY_SPACE, "Space"},
                                         {GLFW_KEY_DELETE, "Delete"}, {GLFW_KEY_HOME, "Home"},
                                         {GLFW_KEY_ESCAPE, "Esc"},    {GLFW_KEY_F12, "F12"}};
  return fmt::format("{}{}{}", modifiers & GLFW_MOD_CONTROL ? "Ctrl+" : "", modifiers & GLFW_MOD_SHIFT ? "Shift+" : "",
                     names.contains(key) ? names.at(key) : std::string(1, static_cast<char>(key)));
}

bool Timeline::advance() {
  if (playing && duration > 0) seconds = std::fmod(seconds + ImGui::GetIO().DeltaTime, duration);
  return std::exchange(applied, seconds) != seconds;
}

void Timeline::draw() {
  if (duration <= 0) return;
  if (ImGui::Button(playing ? "Pause" : "Play ")) playing = !playing;
  ImGui::SameLine();
  ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x / 4);
  const double start = 0;
  ImGui::SliderScalar("##time", ImGuiDataType_Double, &seconds, &start, &duration, "%.2f s",
                      ImGuiSliderFlags_AlwaysClamp);
  ImGui::SameLine();
}

constexpr std::size_t graphed_frames = 90;

void TimingGraph::add(std::vector<PassTime> passes) {
  if (frames_.size() == graphed_frames) frames_.pop_front();
  frames_.push_back(std::move(passes));
}

void TimingGraph::draw() const {
  if (!ImGui::CollapsingHeader("Timings") || frames_.empty()) return;
  // One frame that loaded a scene should not flatten the others.
  std::vector<double> totals;
  for (const std::vector<PassTime>& passes : frames_) totals.push_back(total_of(passes));
  std::ranges::sort(totals);
  const auto top = static_cast<float>(totals[totals.size() * 9 / 10] * 1.2 + 1e-6);
  const vec2 corner = from_imgui(ImGui::GetCursorScreenPos());
  const vec2 size(ImGui::GetContentRegionAvail().x, 6 * ImGui::GetFontSize());
  ImGui::Dummy(to_imgui(size));
  const float width = size.x / graphed_frames;
  float x = corner.x;
  for (const std::vector<PassTime>& passes : frames_) {
    float y = corner.y + size.y;
    for (const auto& [name, ms] : passes) {
      const float bottom = std::exchange(y, std::max(y - static_cast<float>(ms) / top * size.y, corner.y));
      ImGui::GetWindowDrawList()->AddRectFilled({x, y}, {x + width, bottom}, pass_color(name));
    }
    x += width;
  }
  ImGui::Text("%8.2f ms in all", total_of(frames_.back()));
  for (const auto& [name, ms] : frames_.back())
    ImGui::TextColored(ImColor(pass_color(name)), "%8.2f %s", ms, name.c_str());
}

void draw_settings(std::span<const SettingInfo> table, const std::function<std::string(const std::string& key)>& get,
                   const std::function<void(const std::string& key, const std::string& value)>& set) {
  if (!ImGui::CollapsingHeader("Settings")) return;
  ImGui::PushItemWidth(ImGui::GetContentRegionAvail().x * 0.42f);
  for (const auto& [key, accepts, default_value, help] : table) {
    if (key == "device") continue;  // The window is on one.
    std::string value = get(key);
    if (const std::vector<std::string> words = choices_in(accepts); !words.empty()) {
      if (const auto chosen = draw_choice(key.c_str(), words, std::ranges::find(words, value) - words.begin()))
        set(key, words[*chosen]);
    } else {
      // ImGui hands the text over as it is typed, and it counts when the field is left.
      static std::string typed;
      if (ImGui::InputText(key.c_str(), &value, ImGuiInputTextFlags_AutoSelectAll)) typed = value;
      if (ImGui::IsItemDeactivatedAfterEdit() && typed != get(key)) set(key, typed);
    }
    if (!ImGui::IsItemHovered() || ImGui::IsItemActive()) continue;
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(30 * ImGui::GetFontSize());
    ImGui::Text("%s\nTakes %s; %s by default.", help.c_str(), accepts.c_str(), default_value.c_str());
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
  }
  ImGui::PopItemWidth();
}

std::optional<std::size_t> draw_choice(const char* label, std::span<const std::string> names, std::size_t chosen) {
  std::optional<std::size_t> clicked;
  if (!ImGui::BeginCombo(label, chosen < names.size() ? names[chosen].c_str() : "", ImGuiComboFlags_HeightLarge))
    return clicked;
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (ImGui::Selectable(names[index].c_str(), index == chosen)) clicked = index;
  }
  ImGui::EndCombo();
  return clicked;
}

std::optional<std::size_t> draw_list(std::span<const std::size_t> numbers, std::optional<std::size_t> chosen,
                                     const std::function<std::string(std::size_t)>& name_of) {
  std::optional<std::size_t> clicked;
  const float rows = std::min(static_cast<float>(numbers.size()), 6.0f) + 0.3f;
  if (numbers.empty() || !ImGui::BeginListBox("##list", {-1, rows * ImGui::GetTextLineHeightWithSpacing()}))
    return clicked;
  ImGuiListClipper clipper;
  for (clipper.Begin(static_cast<int>(numbers.size())); clipper.Step();) {
    for (const std::size_t number : numbers.subspan(clipper.DisplayStart, clipper.DisplayEnd - clipper.DisplayStart)) {
      if (ImGui::Selectable(name_of(number).c_str(), number == chosen)) clicked = number;
    }
  }
  ImGui::EndListBox();
  return clicked;
}

bool edit_color(const char* label, Color& color) {
  float parts[] = {color.r, color.g, color.b};
  if (!ImGui::ColorEdit3(label, parts, ImGuiColorEditFlags_Float)) return false;
  color = {parts[0], parts[1], parts[2]};
  return true;
}

bool edit_amount(const char* label, float& amount, float least_step) {
  return ImGui::DragFloat(label, &amount, std::max(amount / 100, least_step), 0, 1e15f, "%.5g",
                          ImGuiSliderFlags_AlwaysClamp | ImGuiSliderFlags_NoRoundToFormat);
}

bool edit_angle(const char* label, float& angle, float low, float high) {
  float degrees = angle / radians(1);
  if (!ImGui::SliderFloat(label, &degrees, low, high, "%.1f°", ImGuiSliderFlags_AlwaysClamp)) return false;
  angle = radians(degrees);
  return true;
}

std::string describe_pixel(const Image& image, vec2 place) {
  if (image.channels() == 0 || place.x < 0 || place.y < 0 || place.x >= 1 || place.y >= 1) return "";
  const ivec2 size(image.width(), image.height()), pixel = glm::min(ivec2(place * vec2(size)), size - 1);
  const std::size_t first = (static_cast<std::size_t>(pixel.y) * size.x + pixel.x) * image.channels();
  std::string text;
  for (std::size_t at = first; at < first + std::min(image.channels(), 3); ++at) {
    text += image.type() == PixelType::float32  ? fmt::format(" {:.4g}", image.values<float>()[at])
            : image.type() == PixelType::uint32 ? fmt::format(" {}", image.values<std::uint32_t>()[at])
                                                : fmt::format(" {}", image.values<std::uint8_t>()[at]);
  }
  return text;
}

void draw_lamp(vec2 position, Color color, bool selected) {
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  const float radius = handle_radius() / 2;
  const vec3 hue = glm::sqrt(to_glm(color) / std::max({color.r, color.g, color.b, 1e-6f}));
  list.AddCircleFilled(to_imgui(position), radius * 1.35f, selected ? selection_color : IM_COL32(0, 0, 0, 170), 16);
  list.AddCircleFilled(to_imgui(position), radius * 0.85f, ImColor(hue.r, hue.g, hue.b), 16);
}

}  // namespace rushlight::viewer
