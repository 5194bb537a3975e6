// The game of examples/voxels, without a window.
#include <gtest/gtest.h>

#include "voxels/game.hpp"

namespace voxels {
namespace {

TEST(Voxels, TheWalkReachesTheLavaWhileChunksStreamAndChange) {
  Scene scene;
  Game game(scene);
  EXPECT_GE(scene.lights().size(), 2000u);
  const auto vertices_by_mesh = [&] {
    std::vector<std::vector<Vec3>> all;
    for (const MeshId mesh : scene.meshes()) all.push_back(scene.get(mesh).positions);
    return all;
  };
  int steps_with_edits = 0;
  for (int step = 1; step <= steps_in_second / 2; ++step) {
    const auto before = vertices_by_mesh();
    walk_until(game, 1.0 * step / steps_in_second);
    steps_with_edits += vertices_by_mesh() != before;
  }
  EXPECT_EQ(steps_with_edits, 10);

  const std::size_t meshes = scene.meshes().size();
  walk_until(game, walk_seconds);
  EXPECT_GT(scene.meshes().size(), meshes);
  const Cell feet = cell_at(game.player.feet);
  EXPECT_EQ(game.landscape.terrain.at({feet[0] + 8, feet[1] - 3, feet[2]}), Block::lava);
}

TEST(Voxels, ThePlayerDigsFallsAndBuildsButNotIntoThemselves) {
  Scene scene;
  Game game(scene, 0);
  const Cell start = cell_at(game.player.feet);
  const std::size_t lamps = scene.lights().size();
  game.step({.tilt = -2, .digs = true}, 0.05f);
  for (int step = 0; step < 20; ++step) game.step({}, 0.05f);
  EXPECT_EQ(game.player.feet.y, start[1] - 1);
  game.step({.builds = true, .slot = 1}, 0.05f);
  EXPECT_EQ(game.landscape.terrain.at(cell_at(game.player.feet)), Block::air);
  game.step({.builds = true, .slot = 0}, 0.05f);
  EXPECT_EQ(scene.lights().size(), lamps + 1);
  game.step({.digs = true}, 0.05f);
  EXPECT_EQ(scene.lights().size(), lamps);
}

}  // namespace
}  // namespace voxels
