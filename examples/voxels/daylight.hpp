#pragma once

#include <cmath>

#include <rushlight/scene.hpp>

namespace voxels {

using namespace rushlight;

/// The sun, and opposite it a moon that is brighter than ours. The engine reddens them, sets them and paints their sky.
class Daylight {
 public:
  explicit Daylight(Scene& scene) : scene_(scene) {
    scene.settings().set("environment.sky", "on");
    scene.settings().set("exposure.compensation", 0.5);
  }

  /// The sun rises at 6, and sets over the lake at 18.
  void set_hour(double hour) {
    const auto angle = static_cast<float>(std::fmod(hour, 24) / 12 * pi);
    const Vec3 down = Rotation::about({0, 1, 0}, radians(35)) * Rotation::about({1, 0, 0}, radians(35)) *
                      Vec3{std::sin(angle), std::cos(angle), 0};
    scene_.set_lights(lights_, {.directions = std::array{down, Vec3{-down.x, -down.y, -down.z}}});
  }

 private:
  Scene& scene_;
  std::array<LightId, 2> lights_{scene_.add(DirectionalLight{.intensity = 110000, .angular_diameter = 0.0093f}),
                                 scene_.add(DirectionalLight{.intensity = 2, .angular_diameter = 0.009f})};
};

}  // namespace voxels
