#pragma once

#include <mutex>

#include "core/error.hpp"
#include "widgets.hpp"

namespace rushlight::viewer {

inline constexpr ImGuiWindowFlags floating = ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize |
                                             ImGuiWindowFlags_NoInputs | ImGuiWindowFlags_NoFocusOnAppearing;

/// Shows the process's warnings in the window for a while, and prints them.
class Notices {
 public:
  Notices() : earlier_(set_warning_handler([this](std::string_view text) { add(text); })) {}
  Notices(const Notices&) = delete;
  ~Notices() { set_warning_handler(earlier_); }

  void add(std::string_view text) {
    constexpr std::size_t most = 4;
    const std::scoped_lock lock(mutex_);
    if (std::erase_if(shown_, [&](const Notice& notice) { return notice.text == text; }) == 0)
      fmt::print(stderr, "rushlight: {}\n", text);
    if (shown_.size() == most) shown_.pop_front();
    shown_.push_back({std::string(text)});
  }

  /// Returns whether any is left.
  bool draw(const Area& area) {
    const std::scoped_lock lock(mutex_);
    std::erase_if(shown_, [](const Notice& notice) { return notice.until && glfwGetTime() > *notice.until; });
    if (shown_.empty()) return false;
    ImGui::SetNextWindowPos(to_imgui(area.corner + vec2(8, area.extent().y - 8)), ImGuiCond_Always, {0, 1});
    ImGui::Begin("notices", nullptr, floating);
    ImGui::PushTextWrapPos(area.extent().x - 32);
    constexpr double seconds_to_notice = 3, letters_read_per_second = 20;
    for (auto& [text, until] : shown_) {
      if (!until)
        until = glfwGetTime() + seconds_to_notice + static_cast<double>(text.size()) / letters_read_per_second;
      ImGui::TextUnformatted(text.c_str());
    }
    ImGui::PopTextWrapPos();
    ImGui::End();
    return true;
  }

 private:
  struct Notice {
    std::string text;
    std::optional<double> until;  ///< From when it is first seen.
  };

  std::mutex mutex_;
  std::deque<Notice> shown_;
  WarningHandler earlier_;
};

}  // namespace rushlight::viewer
