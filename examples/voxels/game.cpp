#include "game.hpp"

namespace voxels {

Game::Game(Scene& scene, int reach) : landscape(scene, reach), scene_(scene) {
  landscape.follow(player.feet, std::numeric_limits<int>::max());
  show();
}

void Game::step(const Input& input, float seconds) {
  time += seconds;
  hour += seconds * (input.waits ? 1 : 1.0 / 60);
  slot = input.slot.value_or(slot);
  const Point from = player.feet;
  player.move(landscape.terrain, input, seconds);
  metres_walked_ += std::hypot(player.feet.x - from.x, player.feet.z - from.z);
  if (const auto aim = input.digs || input.builds ? player.aim(landscape.terrain) : std::nullopt) {
    if (input.digs) {
      if (is_opaque(landscape.terrain.at(aim->block))) cracks_.add(aim->block, aim->before);
      landscape.set(aim->block, Block::air);
    } else if (!stops_walkers(hotbar[slot]) || !player.overlaps(aim->before)) {
      landscape.set(aim->before, hotbar[slot]);
    }
  }
  landscape.follow(player.feet, 1);
  show();
}

void Game::show() {
  scene_.set_time(std::fmod(time, 3600));
  daylight_.set_hour(hour);
  fumes_.show(landscape.vents_near(player.feet), time);

  // The miner walks round and round by the road.
  const double angle = std::fmod(0.6 * time, 2 * pi);
  Point miner{9 + 2.2 * std::cos(angle), 31, 3.6 - 2.2 * std::sin(angle)};
  miner.y = landscape.terrain.floor_under(cell_at(miner))[1];
  miner_.pose(miner, static_cast<float>(angle), 1.32 * time);
  own_body_.pose(player.feet, player.heading, metres_walked_);

  Camera eye{player.eye(), player.gaze(), Perspective{radians(65)}};
  eye.layer_mask = all_layers - own_layer;
  scene_.set(camera_, eye);
}

}  // namespace voxels
