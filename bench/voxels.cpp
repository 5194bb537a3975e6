// The scripted walk of examples/voxels.
#include "frames.hpp"
#include "voxels/game.hpp"

namespace rushlight::bench {

void voxel_walk(const Options& options, const Report& report) {
  constexpr int frames = (voxels::walk_seconds - 1) * frames_per_second;  // The first second warms up.
  for (const auto& [name, quality] : {std::pair{"voxels/default", "high"}, std::pair{"voxels/low", "low"}}) {
    if (!options.wants(name)) continue;
    Demo demo;
    voxels::Game game(demo.scene);
    demo.scene.settings().set("quality", quality);
    demo.animate = [&](Scene&, double seconds) { voxels::walk_until(game, seconds); };
    time_frames(report, name, demo, options, frames);
  }
}

}  // namespace rushlight::bench
