#pragma once

#include "landscape.hpp"
#include "miner.hpp"
#include "player.hpp"

namespace voxels {

/// What the player can build with.
inline constexpr std::array hotbar{Block::torch, Block::planks, Block::stone, Block::glass, Block::leaves, Block::lava};

class Game {
 public:
  /// The scene must outlive it. It shows `reach` chunks on each side of the player's.
  explicit Game(Scene& scene, int reach = 3);

  /// Of no more than a twentieth of a second.
  void step(const Input& input, float seconds);

  Landscape landscape;
  Player player;
  int slot = 0;
  double time = 0;

 private:
  void show();

  Scene& scene_;
  Miner miner_{scene_};
  CameraId camera_ = scene_.add(Camera{});
};

/// Draws the sights and the hotbar over a finished picture.
void draw_hud(Image& picture, int slot);

/// The scripted walk goes along the road and down the mine, digging and building, while 20 chunks round the player are
/// edited each second.
inline constexpr int walk_seconds = 16, steps_in_second = 60;
/// Plays it on to this time.
void walk_until(Game& game, double seconds);

}  // namespace voxels
