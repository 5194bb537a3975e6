#pragma once

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <thread>

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "rushlight/image.hpp"
// Its macros must come after all else.
#include <X11/Xutil.h>
#include <X11/extensions/XTest.h>

namespace rushlight {

/// Whether it comes true before even a busy machine would have got there.
inline bool eventually(const std::function<bool()>& condition) {
  const auto end = std::chrono::steady_clock::now() + std::chrono::seconds(60);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > end) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(40));
  }
  return true;
}

/// A shell command that ends with this object at the latest.
class Process {
 public:
  explicit Process(const std::string& command) : id_(fork()) {
    if (id_ != 0) return;
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    execl("/bin/sh", "sh", "-c", command.c_str(), nullptr);
    _exit(127);
  }
  Process(const Process&) = delete;
  ~Process() {
    if (has_ended()) return;
    kill(id_, SIGTERM);
    waitpid(id_, nullptr, 0);
  }

  bool has_ended() { return ended_ = ended_ || waitpid(id_, &status, WNOHANG) != 0; }

  int status = 0;

 private:
  pid_t id_;
  bool ended_ = false;
};

/// An X server of its own, with a hand on its mouse and keyboard. It has one window, at its top left corner.
class Desktop {
 public:
  Desktop() {
    int ends[2] = {};
    char number[16] = {};
    if (pipe(ends) != 0) throw std::runtime_error("no pipe");
    server_.emplace(fmt::format("exec Xvfb -displayfd {} -screen 0 800x600x24 -nolisten tcp 2>/dev/null", ends[1]));
    close(ends[1]);
    // The server writes its number, and then a newline.
    for (char* next = number; next < number + 15 && read(ends[0], next, 1) == 1 && *next != '\n';) ++next;
    close(ends[0]);
    name = fmt::format(":{}", std::atoi(number));
    if (number[0] == 0 || !(display_ = XOpenDisplay(name.c_str()))) throw std::runtime_error("Xvfb did not start");
  }
  Desktop(const Desktop&) = delete;
  ~Desktop() { XCloseDisplay(display_); }

  /// Does what a window manager would with a new window.
  bool focus_window() {
    Window root = 0, parent = 0, *children = nullptr;
    unsigned count = 0;
    XQueryTree(display_, DefaultRootWindow(display_), &root, &parent, &children, &count);
    for (const Window child : std::span(children, count)) {
      XWindowAttributes attributes;
      if (XGetWindowAttributes(display_, child, &attributes) && attributes.map_state == IsViewable) window_ = child;
    }
    XFree(children);
    if (window_) XMoveWindow(display_, window_, 0, 0);
    if (window_) XSetInputFocus(display_, window_, RevertToParent, CurrentTime);
    return window_ != 0;
  }

  void resize(Size size) {
    XResizeWindow(display_, window_, size.width, size.height);
    XSync(display_, False);
  }

  std::string title() {
    char* text = nullptr;
    XFetchName(display_, window_, &text);
    const std::unique_ptr<char, int (*)(void*)> owner(text, XFree);
    return text ? text : "";
  }

  /// Holds them down in order, and lets go. GLFW would drop a second press within one millisecond.
  void press(std::initializer_list<const char*> keys) {
    for (const bool down : {true, false}) {
      for (const char* key : keys)
        XTestFakeKeyEvent(display_, XKeysymToKeycode(display_, XStringToKeysym(key)), down, /*delay=*/2);
    }
    XSync(display_, False);
  }

  void point_at(int x, int y) {
    XTestFakeMotionEvent(display_, 0, x, y, 0);
    XSync(display_, False);
  }

  void drag(int x, int y, int to_x, int to_y, unsigned button = 1) {
    point_at(x, y);
    XTestFakeButtonEvent(display_, button, True, 0);
    point_at(to_x, to_y);
    XTestFakeButtonEvent(display_, button, False, 0);
    XSync(display_, False);
  }

  Image grab(Size size) {
    Image image(size, 4, PixelType::uint8);
    XImage* shot = XGetImage(display_, DefaultRootWindow(display_), 0, 0, size.width, size.height, AllPlanes, ZPixmap);
    std::uint8_t* to = image.values<std::uint8_t>().data();
    for (int at = 0; at < 4 * size.width * size.height; at += 4) {
      for (int channel = 0; channel < 4; ++channel) to[at + channel] = channel < 3 ? shot->data[at + 2 - channel] : 255;
    }
    XDestroyImage(shot);
    return image;
  }

  std::string name;

 private:
  std::optional<Process> server_;
  Display* display_ = nullptr;
  Window window_ = 0;
};

}  // namespace rushlight
