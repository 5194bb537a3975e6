// The scripted walk. It plays the game through the same Input as a person does.
#include <algorithm>

#include "game.hpp"

namespace voxels {
namespace {

Input input_at(const Player& player, int step) {
  const float seconds = static_cast<float>(step) / steps_in_second;
  const bool is_in_mine = player.feet.x > 22, has_arrived = player.feet.x > 56;
  const float glance = 0.55f * std::sin(0.9f * seconds);
  const float heading = -pi / 2 + (is_in_mine && !has_arrived ? glance / 2 : glance);
  const float pitch = is_in_mine ? (has_arrived ? -0.15f : -0.45f) : -0.08f;
  // It keeps to the middle of the road, wherever it looks.
  const Vec3 way = Rotation::about({0, 1, 0}, -player.heading) *
                   Vec3{has_arrived ? 0.0f : 1.0f, 0, static_cast<float>(0.5 - player.feet.z)};
  const bool works = is_in_mine && !has_arrived && std::abs(glance) > 0.45f;
  return {.forward = -way.z,
          .right = way.x,
          .turn = 0.06f * (heading - player.heading),
          .tilt = 0.06f * (pitch - player.pitch),
          .digs = works && step % 40 == 0,
          .builds = works && step % 40 == 20};
}

/// As other players would: it lays a block or takes it up again, in each of the nine nearest chunks in turn.
void edit_nearby(Game& game, int edit) {
  const Column own = column_of(cell_at(game.player.feet));
  const int x = (own[0] + edit % 3 - 1) * chunk_side + 8 + edit / 18 % 16;
  const int z = (own[1] + edit / 3 % 3 - 1) * chunk_side + 20;
  const Cell free = game.landscape.terrain.floor_under({x, world_height - 1, z}), top{x, free[1] - 1, z};
  const bool is_laid = game.landscape.terrain.at(top) == Block::planks;
  game.landscape.set(is_laid ? top : free, is_laid ? Block::air : Block::planks);
}

}  // namespace

void walk_until(Game& game, double seconds) {
  constexpr int steps_between_edits = steps_in_second / 20;
  const auto step_at = [](double time) { return static_cast<int>(std::lround(time * steps_in_second)); };
  for (int step = step_at(game.time); step < step_at(seconds); ++step) {
    if (step % steps_between_edits == 0) edit_nearby(game, step / steps_between_edits);
    game.step(input_at(game.player, step), 1.0f / steps_in_second);
  }
}

}  // namespace voxels
