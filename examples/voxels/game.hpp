#pragma once

#include "daylight.hpp"
#include "effects.hpp"
#include "figure.hpp"
#include "landscape.hpp"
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
  double time = 0;   ///< Seconds played.
  double hour = 10;  ///< Of the day, which passes in 24 minutes.

 private:
  /// Decals leave people alone, and the camera its own body, which still has a shadow.
  static constexpr std::uint32_t others_layer = 2, own_layer = 4;

  void show();

  Scene& scene_;
  Daylight daylight_{scene_};
  Fumes fumes_{scene_};
  Cracks cracks_{scene_};
  Figure miner_{scene_, {0.55f, 0.06f, 0.04f}, others_layer}, own_body_{scene_, {0.05f, 0.3f, 0.4f}, own_layer};
  double metres_walked_ = 0;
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
