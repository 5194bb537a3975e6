#include "game.hpp"

namespace voxels {

Game::Game(Scene& scene, int reach) : landscape(scene, reach), scene_(scene) {
  scene.add(DirectionalLight{
      .direction = {0.45f, -0.75f, 0.5f}, .intensity = 20000, .color = {1, 0.96f, 0.9f}, .angular_diameter = 0.0093f});
  scene.settings().set("environment.sky", "on");
  landscape.follow(player.feet, std::numeric_limits<int>::max());
  show();
}

void Game::step(const Input& input, float seconds) {
  time += seconds;
  slot = input.slot.value_or(slot);
  player.move(landscape.terrain, input, seconds);
  if (const auto aim = input.digs || input.builds ? player.aim(landscape.terrain) : std::nullopt) {
    if (input.digs) {
      landscape.set(aim->block, Block::air);
    } else if (!stops_walkers(hotbar[slot]) || !player.overlaps(aim->before)) {
      landscape.set(aim->before, hotbar[slot]);
    }
  }
  landscape.follow(player.feet, 1);
  show();
}

void Game::show() {
  miner_.pose(landscape.terrain, time);
  scene_.set(camera_, {player.eye(), player.gaze(), Perspective{radians(65)}});
}

}  // namespace voxels
