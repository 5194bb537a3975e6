// A block world. WASD and the mouse move, Space jumps, the buttons dig and build, 1 to 6 choose a block, and T hurries
// the day.
#include <algorithm>
#include <cstdio>
#include <stdexcept>
#include <string>
#include <utility>

#include <GLFW/glfw3.h>
#include <rushlight/renderer.hpp>

#include "game.hpp"

using namespace voxels;

namespace {

constexpr const char* usage =
    "usage: voxels [WIDTHxHEIGHT] [--hour=10] [--walk=FROM:TO] [SETTING=VALUE ...]\n"
    "--walk plays those seconds of a scripted walk without a window, and writes its last frame to voxels.png.";

Image with_hud(const Frame& frame, const Game& game) {
  Image picture = frame.image();
  draw_hud(picture, game.slot);
  return picture;
}

class Controls {
 public:
  explicit Controls(GLFWwindow* window) : window_(window) {
    glfwSetInputMode(window, GLFW_CURSOR, GLFW_CURSOR_DISABLED);
    for (const int mode : {GLFW_STICKY_KEYS, GLFW_STICKY_MOUSE_BUTTONS}) glfwSetInputMode(window, mode, GLFW_TRUE);
    glfwGetCursorPos(window, &x_, &y_);
  }

  Input read() {
    constexpr double radians_in_pixel = 0.0025;
    glfwPollEvents();
    const auto held = [&](int key) { return static_cast<float>(glfwGetKey(window_, key)); };
    const auto clicked = [&](int button) {
      return !std::exchange(buttons_[button], glfwGetMouseButton(window_, button)) && buttons_[button];
    };
    const double x = x_, y = y_;
    glfwGetCursorPos(window_, &x_, &y_);
    Input input{.forward = held(GLFW_KEY_W) - held(GLFW_KEY_S),
                .right = held(GLFW_KEY_D) - held(GLFW_KEY_A),
                .turn = static_cast<float>((x - x_) * radians_in_pixel),
                .tilt = static_cast<float>((y - y_) * radians_in_pixel),
                .jumps = held(GLFW_KEY_SPACE) > 0,
                .digs = clicked(GLFW_MOUSE_BUTTON_LEFT),
                .builds = clicked(GLFW_MOUSE_BUTTON_RIGHT),
                .waits = held(GLFW_KEY_T) > 0};
    for (int slot = 0; slot < std::ssize(hotbar); ++slot) {
      if (held(GLFW_KEY_1 + slot) > 0) input.slot = slot;
    }
    if (held(GLFW_KEY_ESCAPE) > 0) glfwSetWindowShouldClose(window_, GLFW_TRUE);
    return input;
  }

 private:
  GLFWwindow* window_;
  double x_ = 0, y_ = 0;
  bool buttons_[2] = {};
};

void play(Scene& scene, Game& game, Size size) {
  GLFWwindow* window = glfwInit() ? glfwCreateWindow(size.width, size.height, "Voxels", nullptr, nullptr) : nullptr;
  if (!window) throw std::runtime_error("could not open a window; --walk needs none");
  glfwMakeContextCurrent(window);
  glPixelZoom(1, -1);
  Controls controls(window);
  Renderer renderer;
  Frame shown = renderer.render_frame(scene, {size});
  for (double before = glfwGetTime(); !glfwWindowShouldClose(window);) {
    const auto elapsed = static_cast<float>(glfwGetTime() - before);
    before += elapsed;
    game.step(controls.read(), std::min(elapsed, 0.05f));
    glfwGetFramebufferSize(window, &size.width, &size.height);
    if (size.width == 0 || size.height == 0) continue;

    // The GPU draws the next frame while the last is shown.
    const Image picture = with_hud(std::exchange(shown, renderer.render_frame(scene, {size}, elapsed)), game);
    glViewport(0, 0, size.width, size.height);
    glRasterPos2f(-1, 1);
    glDrawPixels(picture.width(), picture.height(), GL_RGBA, GL_UNSIGNED_BYTE, picture.bytes().data());
    glfwSwapBuffers(window);
  }
  glfwTerminate();
}

void walk(Scene& scene, Game& game, Size size, double from, double to) {
  walk_until(game, from);
  Renderer renderer;
  Frame frame = renderer.render_frame(scene, {size});
  while (game.time < to) {
    walk_until(game, game.time + 1.0 / steps_in_second);
    frame = renderer.render_frame(scene, {size});
  }
  write_image("voxels.png", with_hud(frame, game));
}

}  // namespace

int main(int argc, char** argv) try {
  Scene scene;
  Game game(scene);
  Size size{1280, 720};
  double from = 0, to = -1;
  for (const std::string argument : std::span(argv, argc).subspan(1)) {
    const std::size_t equals = argument.find('=');
    if (std::sscanf(argument.c_str(), "%5dx%5d", &size.width, &size.height) == 2) continue;
    if (std::sscanf(argument.c_str(), "--walk=%lf:%lf", &from, &to) == 2 && from >= 0 && from <= to && to <= 3600)
      continue;
    if (std::sscanf(argument.c_str(), "--hour=%lf", &game.hour) == 1 && game.hour >= 0 && game.hour <= 24) continue;
    if (equals == std::string::npos || argument[0] == '-') throw std::runtime_error(usage);
    scene.settings().set(argument.substr(0, equals), argument.substr(equals + 1));
  }
  game.step({}, 0);
  to < 0 ? play(scene, game, size) : walk(scene, game, size, from, to);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
