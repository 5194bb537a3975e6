#include "window.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

#include <imgui.h>

#include "core/error.hpp"

namespace rushlight::viewer {
namespace {

// Sources of events, beside the keys.
constexpr int pointer = -1, button = -2, text = -3;

Window& owner(GLFWwindow* window) {
  return *static_cast<Window*>(glfwGetWindowUserPointer(window));
}

[[noreturn]] void fail_to_open() {
  const char* cause = nullptr;
  glfwGetError(&cause);
  glfwTerminate();
  fail(ErrorCode::no_device,
       "there is no display to open a window on ({}); `rushlight render SCENE -o out.png` needs none",
       cause ? cause : "no cause was given");
}

}  // namespace

Window::Window(Size size) {
  if (!glfwInit()) fail_to_open();
  glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
  glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
  handle = glfwCreateWindow(size.width, size.height, "Rushlight", nullptr, nullptr);
  if (!handle) fail_to_open();
  glfwSetWindowUserPointer(handle, this);
  listen();

  ImGui::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.ClipboardUserData = handle;
  io.GetClipboardTextFn = [](void* window) { return glfwGetClipboardString(static_cast<GLFWwindow*>(window)); };
  io.SetClipboardTextFn = [](void* window, const char* content) {
    glfwSetClipboardString(static_cast<GLFWwindow*>(window), content);
  };
  constexpr int keys[ImGuiKey_COUNT] = {
      GLFW_KEY_TAB,       GLFW_KEY_LEFT,  GLFW_KEY_RIGHT,  GLFW_KEY_UP,       GLFW_KEY_DOWN,   GLFW_KEY_PAGE_UP,
      GLFW_KEY_PAGE_DOWN, GLFW_KEY_HOME,  GLFW_KEY_END,    GLFW_KEY_INSERT,   GLFW_KEY_DELETE, GLFW_KEY_BACKSPACE,
      GLFW_KEY_SPACE,     GLFW_KEY_ENTER, GLFW_KEY_ESCAPE, GLFW_KEY_KP_ENTER, GLFW_KEY_A,      GLFW_KEY_C,
      GLFW_KEY_V,         GLFW_KEY_X,     GLFW_KEY_Y,      GLFW_KEY_Z};
  std::ranges::copy(keys, io.KeyMap);
  io.KeyMap[ImGuiKey_Tab] = -1;  // It is a command of the viewer's.
}

Window::~Window() {
  ImGui::DestroyContext();
  glfwTerminate();
}

void Window::listen() {
  glfwSetCursorPosCallback(handle, [](GLFWwindow* window, double x, double y) {
    int width = 0;
    glfwGetWindowSize(window, &width, nullptr);
    const double density = owner(window).size().width / std::max<double>(width, 1);
    const ImVec2 position(static_cast<float>(x * density), static_cast<float>(y * density));
    owner(window).events_.push_back({pointer, [=] { ImGui::GetIO().MousePos = position; }});
  });
  glfwSetMouseButtonCallback(handle, [](GLFWwindow* window, int which, int action, int) {
    if (which >= ImGuiMouseButton_COUNT) return;
    owner(window).events_.push_back({button, [=] { ImGui::GetIO().MouseDown[which] = action == GLFW_PRESS; }});
  });
  glfwSetScrollCallback(handle, [](GLFWwindow* window, double, double steps) {
    owner(window).events_.push_back({pointer, [=] { ImGui::GetIO().MouseWheel += static_cast<float>(steps); }});
  });
  glfwSetCharCallback(handle, [](GLFWwindow* window, unsigned letter) {
    owner(window).events_.push_back({text, [=] { ImGui::GetIO().AddInputCharacter(letter); }});
  });
  glfwSetKeyCallback(handle, [](GLFWwindow* window, int key, int scancode, int action, int modifiers) {
    if (key >= 0 && action != GLFW_REPEAT) owner(window).on_key(key, scancode, action, modifiers);
  });
  glfwSetDropCallback(handle, [](GLFWwindow* window, int count, const char** paths) {
    if (count > 0) owner(window).dropped_file = paths[0];
    owner(window).disturbed_ = true;
  });
  const auto disturb = [](GLFWwindow* window, auto...) { owner(window).disturbed_ = true; };
  glfwSetWindowRefreshCallback(handle, disturb);
  glfwSetWindowCloseCallback(handle, disturb);
  glfwSetFramebufferSizeCallback(handle, disturb);
  glfwSetWindowContentScaleCallback(handle, disturb);
}

void Window::on_key(int key, int scancode, int action, int modifiers) {
  const char* name = glfwGetKeyName(key, scancode);
  const int letter = name && name[0] >= 'a' && name[0] <= 'z' ? std::toupper(name[0]) : key;
  const int chord =
      (modifiers & (GLFW_MOD_SHIFT | GLFW_MOD_CONTROL)) | (modifiers & GLFW_MOD_SUPER ? GLFW_MOD_CONTROL : 0);
  events_.push_back({key, [=, this] {
                       ImGui::GetIO().KeysDown[key] = action == GLFW_PRESS;
                       if (action == GLFW_PRESS) presses_.emplace_back(letter, chord);
                     }});
}

bool Window::wait(double seconds) {
  seconds > 0 && events_.empty() ? glfwWaitEventsTimeout(seconds) : glfwPollEvents();
  return std::exchange(disturbed_, false) || !events_.empty();
}

void Window::feed_interface() {
  presses_.clear();
  if (!events_.empty()) last_input_ = glfwGetTime();
  std::vector<int> sources;
  for (; !events_.empty(); events_.pop_front()) {
    const int source = events_.front().source;
    const auto seen = [&](int earlier) { return std::ranges::count(sources, earlier) > 0; };
    if (seen(button) || (source == button && !sources.empty()) || (source >= 0 && seen(source))) break;
    // What is typed must not be overtaken by the key that ends or edits it.
    if (source >= GLFW_KEY_ESCAPE && (seen(text) || !presses_.empty())) break;
    sources.push_back(source);
    events_.front().apply();
  }

  ImGuiIO& io = ImGui::GetIO();
  const auto& down = io.KeysDown;
  io.KeyShift = down[GLFW_KEY_LEFT_SHIFT] || down[GLFW_KEY_RIGHT_SHIFT];
  io.KeyCtrl = down[GLFW_KEY_LEFT_CONTROL] || down[GLFW_KEY_RIGHT_CONTROL];
  io.KeySuper = down[GLFW_KEY_LEFT_SUPER] || down[GLFW_KEY_RIGHT_SUPER];
  io.DisplaySize = ImVec2(static_cast<float>(size().width), static_cast<float>(size().height));
  // After a pause or a slow frame, nothing should leap.
  constexpr double shortest_step = 1e-4, longest_step = 0.2;
  const double now = glfwGetTime();
  io.DeltaTime = static_cast<float>(std::clamp(now - std::exchange(last_fed_, now), shortest_step, longest_step));
}

bool Window::pressed(int key, int modifiers) const {
  return std::ranges::count(presses_, std::pair(key, modifiers)) > 0;
}

bool Window::take_close_request() {
  const bool requested = glfwWindowShouldClose(handle);
  glfwSetWindowShouldClose(handle, GLFW_FALSE);
  return requested;
}

Size Window::size() const {
  Size size;
  if (!glfwGetWindowAttrib(handle, GLFW_ICONIFIED)) glfwGetFramebufferSize(handle, &size.width, &size.height);
  return size;
}

float Window::scale() const {
  float scale = 1;
  glfwGetWindowContentScale(handle, &scale, nullptr);
  return std::max(scale, 1.0f);
}

}  // namespace rushlight::viewer
