#pragma once

#include <optional>

#include "terrain.hpp"

namespace voxels {

/// What the player does in one step.
struct Input {
  float forward = 0, right = 0;  ///< From -1 to 1.
  float turn = 0, tilt = 0;      ///< Radians, to the left and up.
  bool jumps = false, digs = false, builds = false;
  bool waits = false;       ///< An hour passes in each second.
  std::optional<int> slot;  ///< Of the block to hold.
};

/// A box that walks, climbs single steps, and swims.
class Player {
 public:
  /// The block that the player looks at, and the cell in front of it.
  struct Aim {
    Cell block, before;
  };

  void move(Terrain& terrain, const Input& input, float seconds);
  std::optional<Aim> aim(Terrain& terrain) const;
  bool overlaps(Cell cell) const;

  Point eye() const { return {feet.x, eye_level_, feet.z}; }
  Rotation gaze() const { return Rotation::about({0, 1, 0}, heading) * Rotation::about({1, 0, 0}, pitch); }

  Point feet{0.5, 28, 0.5};
  float heading = -pi / 2, pitch = 0;

 private:
  bool try_step(Terrain& terrain, double x, double y, double z);

  double rise_ = 0;  ///< Metres a second.
  double eye_level_ = feet.y + 1.6;
};

}  // namespace voxels
