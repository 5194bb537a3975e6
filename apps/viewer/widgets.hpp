#pragma once

#include <deque>
#include <map>
#include <utility>

#include "core/math.hpp"
#include "imgui_renderer.hpp"

// The parts of the interface that 2D and 3D scenes share.
namespace rushlight::viewer {

inline ImVec2 to_imgui(vec2 point) {
  return {point.x, point.y};
}

inline vec2 from_imgui(ImVec2 point) {
  return {point.x, point.y};
}

/// Where the picture lies in the window.
struct Area {
  vec2 corner{0};
  Size size;

  vec2 extent() const { return {size.width, size.height}; }
  /// From its corner.
  vec2 cursor() const { return from_imgui(ImGui::GetIO().MousePos) - corner; }
  /// Whether the cursor is on it, and no panel wants the mouse.
  bool is_hovered() const;
  /// Where a command that acts at the cursor acts.
  vec2 cursor_or_middle() const { return is_hovered() ? cursor() : extent() / 2.0f; }
};

struct Command {
  std::string name;
  int key = 0;
  int modifiers = 0;
  std::function<void()> run;
  bool checked = false;

  /// Such as "Ctrl+S".
  std::string shortcut() const;
};

struct Menus {
  std::vector<Command> file, edit, view;
};

struct Hint {
  const char *input, *effect;
};

/// A scene's clock.
struct Timeline {
  /// The duration of what is animated by code, and so has no end.
  static constexpr double endless_duration = 60;

  /// Returns whether the time has changed since the last call.
  bool advance();
  void draw();

  double seconds = 0;
  double duration = 0;  ///< 0 if nothing moves.
  bool playing = false;
  double applied = 0;
};

/// The passes of the last frames, as stacked bars.
class TimingGraph {
 public:
  void add(std::vector<PassTime> passes);
  void draw() const;

 private:
  std::deque<std::vector<PassTime>> frames_;
};

/// A row for each setting of a table.
void draw_settings(std::span<const SettingInfo> table, const std::function<std::string(const std::string& key)>& get,
                   const std::function<void(const std::string& key, const std::string& value)>& set);

/// Returns the one that was clicked.
std::optional<std::size_t> draw_choice(const char* label, std::span<const std::string> names, std::size_t chosen);
/// A list of any length, of which only the rows in view are named.
std::optional<std::size_t> draw_list(std::span<const std::size_t> numbers, std::optional<std::size_t> chosen,
                                     const std::function<std::string(std::size_t)>& name_of);

// Each returns whether it changed the value.
bool edit_color(const char* label, Color& color);
/// From 0 up, in steps that follow its size.
bool edit_amount(const char* label, float& amount, float least_step = 0.001f);
bool edit_angle(const char* label, float& angle, float low, float high);

/// The values of the pixel at a place, from (0, 0) to (1, 1). Empty outside the image.
std::string describe_pixel(const Image& image, vec2 place);

/// A light's mark in the picture.
void draw_lamp(vec2 position, Color color, bool selected);
/// How near to a mark a click must be.
inline float handle_radius() {
  return ImGui::GetFontSize() * 0.8f;
}

inline constexpr ImU32 selection_color = IM_COL32(255, 200, 60, 255);

}  // namespace rushlight::viewer
