#pragma once

#include <deque>
#include <functional>
#include <string>
#include <vector>

#include <volk.h>
// It declares its Vulkan functions only after Vulkan's types.
#include <GLFW/glfw3.h>

#include "rushlight/math.hpp"

namespace rushlight::viewer {

/// The window, and its input as Dear ImGui wants it. All lengths are pixels of the framebuffer.
class Window {
 public:
  explicit Window(Size size);
  Window(const Window&) = delete;
  ~Window();

  /// Returns whether anything happened within that time.
  bool wait(double seconds);
  /// Hands ImGui the next of the input.
  void feed_interface();

  /// Whether a key went down with exactly these modifiers. A letter is the one on the key, in any layout.
  bool pressed(int key, int modifiers = 0) const;
  bool take_close_request();
  /// By glfwGetTime().
  double last_input() const { return last_input_; }

  /// 0x0 while it is minimised.
  Size size() const;
  float scale() const;

  GLFWwindow* handle = nullptr;
  std::string dropped_file;

 private:
  struct Event {
    /// Two changes of one key or button need a frame each, and so do a click and a move.
    int source;
    std::function<void()> apply;
  };

  void listen();
  void on_key(int key, int scancode, int action, int modifiers);

  std::deque<Event> events_;
  std::vector<std::pair<int, int>> presses_;
  bool disturbed_ = true;
  double last_fed_ = 0, last_input_ = 0;
};

}  // namespace rushlight::viewer
