// The SDL window of the C++ examples.
#pragma once

#include <cstdlib>
#include <stdexcept>

#include <SDL.h>

/// Given a number on the command line, an example plays that many frames by itself and saves the last.
class Window {
 public:
  Window(const char* title, int width, int height, Uint32 flags, int argc, char** argv)
      : handle(SDL_CreateWindow(title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width, height, flags)),
        frames_left_(argc > 1 ? std::atoi(argv[1]) : -1) {
    if (!handle) throw std::runtime_error(SDL_GetError());
  }
  Window(const Window&) = delete;
  ~Window() { SDL_Quit(); }

  /// False once the window is closed.
  bool next_frame() {
    for (SDL_Event event; SDL_PollEvent(&event);) {
      if (event.type == SDL_QUIT) return false;
    }
    return !plays_itself() || frames_left_-- > 0;
  }
  bool plays_itself() const { return frames_left_ >= 0; }
  bool is_last_frame() const { return frames_left_ == 0; }

  SDL_Window* const handle;

 private:
  int frames_left_;
};
