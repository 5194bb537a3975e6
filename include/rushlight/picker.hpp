#pragma once

#include <memory>
#include <optional>

#include "rushlight/scene.hpp"

namespace rushlight {

struct Pick {
  ObjectId object;
  Point position;  ///< In the world.
};

/// Finds what lies under a point of the picture, with one ray on the CPU. The first call builds a hierarchy for the
/// scene, and later ones update what changed. Use a picker on one thread at a time.
class RUSHLIGHT_API Picker {
 public:
  Picker();
  Picker(Picker&&) noexcept;
  Picker& operator=(Picker&&) noexcept;
  ~Picker();

  /// The surface that the `id` buffer has there, if any. `pixel` counts from the top left, with centres at +0.5.
  /// It runs no shaders, and warns if one moves vertices or cuts holes.
  std::optional<Pick> pick(const Scene& scene, const Camera& camera, Size size, Vec2 pixel);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace rushlight
