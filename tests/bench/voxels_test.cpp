// The game of examples/voxels, without a window.
#include <gtest/gtest.h>

#include "gpu/capabilities.hpp"
#include "rushlight/renderer.hpp"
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

TEST(Voxels, ATorchInASealedCaveLightsNothingOutsideIt) {
  if (!gpu::open_real_gpu("auto")) GTEST_SKIP() << "a software driver takes minutes to compile the game's shaders";
  Scene scene;
  Game game(scene, 0);
  for (const LightId light : scene.lights()) scene.remove(light);
  scene.settings().set("environment.sky", "off");
  scene.settings().set("environment.studio", "off");
  scene.settings().set("emission.scale", 0);
  // One block of the road's verge is its roof.
  const Cell roof{6, game.landscape.terrain.floor_under({6, 40, 6})[1] - 1, 6};
  game.landscape.set({6, roof[1] - 1, 6}, Block::torch);
  const auto brightest_in_frames = [&](Renderer& renderer) {
    game.landscape.follow(game.player.feet, 0);
    float most = 0;
    for (int frame = 0; frame < 30; ++frame) {
      const Camera camera = Camera::looking_at({3 + 0.02 * frame, roof[1] + 4.0, 3}, {6.5, roof[1] + 1.0, 6.5});
      const Image light = renderer.render_frame(scene, {{1920, 1080}, camera, {"light"}}).image("light");
      const auto values = light.values<float>();
      for (std::size_t red = 0; red < values.size(); red += 4) most = std::max(most, values[red]);
    }
    return most;
  };
  Renderer renderer;
  EXPECT_EQ(brightest_in_frames(renderer), 0);
  game.landscape.set(roof, Block::air);
  EXPECT_GT(brightest_in_frames(renderer), 1);
}

}  // namespace
}  // namespace voxels
