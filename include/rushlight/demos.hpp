#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "rushlight/scene.hpp"

namespace rushlight {

/// A procedural scene, with a camera.
struct Demo {
  Scene scene;
  /// Puts the scene as it is at a time in seconds. Empty if nothing in it moves.
  std::function<void(Scene& scene, double seconds)> animate;
};

struct DemoInfo {
  std::string name;
  std::string help;
};

RUSHLIGHT_API std::vector<DemoInfo> list_demos();
RUSHLIGHT_API Demo make_demo(std::string_view name);

/// Puts a torch with a lens cookie on the camera, and sets thin fog, 131,072 dust motes and a darker exposure.
RUSHLIGHT_API void add_flashlight(Scene& scene);

}  // namespace rushlight
