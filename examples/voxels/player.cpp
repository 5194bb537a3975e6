#include "player.hpp"

#include <algorithm>

namespace voxels {
namespace {

constexpr double half_width = 0.3, body_height = 1.8, pace = 4.3, gravity = 24, arm_reach = 6;

template <class Test>
bool any_cell_at(Point feet, const Test& test) {
  for (const double x : {-half_width, half_width}) {
    for (const double z : {-half_width, half_width}) {
      for (const double y : {0.0, body_height / 2, body_height}) {
        if (test(cell_at({feet.x + x, feet.y + y, feet.z + z}))) return true;
      }
    }
  }
  return false;
}

}  // namespace

bool Player::try_step(Terrain& terrain, double x, double y, double z) {
  const Point next{feet.x + x, feet.y + y, feet.z + z};
  if (any_cell_at(next, [&](Cell cell) { return stops_walkers(terrain.at(cell)); })) return false;
  feet = next;
  return true;
}

void Player::move(Terrain& terrain, const Input& input, float seconds) {
  heading += input.turn;
  pitch = std::clamp(pitch + input.tilt, -1.55f, 1.55f);
  const Block round_legs = terrain.at(cell_at(feet));
  const bool swims = round_legs == Block::water || round_legs == Block::lava;
  rise_ = std::max(rise_ - gravity * seconds, swims ? -2.0 : -18.0);
  const bool is_stopped = !try_step(terrain, 0, rise_ * seconds, 0), stands = is_stopped && rise_ < 0;
  if (stands) feet.y = std::floor(feet.y);
  if (is_stopped) rise_ = 0;
  if (input.jumps && (stands || swims)) rise_ = swims ? 4 : 8;

  const Vec3 way = Rotation::about({0, 1, 0}, heading) * Vec3{input.right, 0, -input.forward};
  const double stride = pace * seconds / std::max(std::hypot(way.x, way.z), 1.0f);
  for (const auto& [x, z] : {Vec2{way.x, 0}, {0, way.z}}) {
    if (!try_step(terrain, x * stride, 0, z * stride) && (stands || swims))
      try_step(terrain, x * stride, 1, z * stride);
  }
  eye_level_ = std::lerp(feet.y + 1.6, eye_level_, std::exp(-14.0 * seconds));
}

std::optional<Player::Aim> Player::aim(Terrain& terrain) const {
  const Vec3 way = gaze() * Vec3{0, 0, -1};
  Cell before = cell_at(eye());
  for (double distance = 0; distance < arm_reach; distance += 0.01) {
    const Cell cell = cell_at({feet.x + way.x * distance, eye_level_ + way.y * distance, feet.z + way.z * distance});
    const Block block = terrain.at(cell);
    if (stops_walkers(block) || block == Block::torch) return Aim{cell, before};
    before = cell;
  }
  return std::nullopt;
}

bool Player::overlaps(Cell cell) const {
  return any_cell_at(feet, [&](Cell own) { return own == cell; });
}

}  // namespace voxels
