#pragma once

#include <array>
#include <vector>

#include "rushlight/flat/light.hpp"

// 2D light for one pixel at a time, in doubles, written from the manual. It shares no code with the renderer.
namespace rushlight::flat::plain {

using Triple = std::array<double, 3>;

/// Sides that run clockwise on the screen round what is solid.
struct Obstacle {
  std::vector<std::array<Vec2, 2>> sides;
  Blocking blocking;
};

struct World {
  std::vector<Light> lights;
  std::vector<Obstacle> obstacles;
  double wall_depth = 8;
};

bool in_wall(const World& world, double x, double y);

/// `normal` has y down. A soft light is sampled at points across its width.
Triple light_at(const World& world, double x, double y, const Triple& normal);

}  // namespace rushlight::flat::plain
