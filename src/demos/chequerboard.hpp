#pragma once

#include <optional>

#include "core/math.hpp"
#include "rushlight/scene.hpp"

namespace rushlight::demos {

/// Square rooms without roofs, round the origin. Every other one has a lamp with no range, below the top of its walls.
/// So no direct light reaches the others.
struct Chequerboard {
  static constexpr float pitch = 4;  ///< From one room to the next.
  static constexpr float wall_thickness = 0.2f;
  static constexpr float wall_height = 3;
  static constexpr float lamp_height = 2.2f;
  static constexpr float candela = 100;
  static constexpr float albedo = 0.5f;  ///< Of floors and walls, which are Lambertian.

  int side = 16;  ///< In rooms; even.

  int lamps() const { return side * side / 2; }
  static bool is_lit(ivec2 room) { return (room.x + room.y) % 2 == 0; }
  /// On its floor. Rooms count from (0, 0), along X and Z.
  dvec3 middle_of(ivec2 room) const;

  /// With `indirect=off`, and no camera.
  Scene build() const;
  /// Looks straight down on the middle, with so many rooms from the top of the picture to its bottom.
  static Camera camera_over(double rooms);

  /// The room whose floor a ray from above reaches. None if it meets a wall or misses the board.
  std::optional<ivec2> floor_reached(dvec3 origin, dvec3 direction) const;
};

}  // namespace rushlight::demos
