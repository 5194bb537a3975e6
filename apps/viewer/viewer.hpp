#pragma once

#include <string>
#include <utility>
#include <vector>

#include "rushlight/load.hpp"
#include "rushlight/renderer.hpp"

namespace rushlight::viewer {

struct Options {
  std::string scene;  ///< A file, or demo:NAME.
  Size size{1280, 720};
  RendererKind renderer = RendererKind::realtime;
  std::vector<std::pair<std::string, std::string>> settings;  ///< Over those of each scene that is opened.
  LoadOptions loading;
  std::string variant;  ///< For the models of the first scene.
};

/// Returns when the window is closed. Throws Error if there is no display, or the first scene cannot be opened.
void run(const Options& options);

}  // namespace rushlight::viewer
