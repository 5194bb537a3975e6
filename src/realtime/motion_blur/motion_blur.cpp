#include "realtime/motion_blur/motion_blur.hpp"

#include <algorithm>

#include "shaders/realtime.hpp"

namespace rushlight::realtime {

double shutter_share_of_round(std::uint32_t round) {
  constexpr std::uint32_t middle = blurred_rounds / 2;
  const std::uint32_t moment = round + 1 == blurred_rounds ? middle : round < middle ? round : round + 1;
  return (static_cast<double>(moment) - middle) / blurred_rounds;
}

Streaks add_streaks(gpu::FrameGraph& graph, gpu::ImageId motions, float shutter_share) {
  // Larger tiles allow longer streaks, but more often hold two things that move in different directions.
  constexpr int least_tile_side = 16, tiles_across = 40;
  graph.section("motion blur");
  const int side = std::max(least_tile_side, std::max(motions.size.width, motions.size.height) / tiles_across);
  const Streaks streaks{graph.image(gpu::Format::rgba32f, motions.size),
                        graph.image(gpu::Format::rg32f, divide_up(motions.size, side)), side};
  graph.compute(shaders::longest_streaks)
      .read("motions", motions)
      .write("streaks", streaks.pixels)
      .write("tiles", streaks.tiles)
      .constants(shutter_share, side)
      .groups(streaks.tiles.size);
  return streaks;
}

gpu::ImageId add_motion_blur(gpu::FrameGraph& graph, gpu::ImageId light, const Streaks& streaks) {
  graph.section("motion blur");
  const gpu::ImageId blurred = graph.image(gpu::Format::rgba32f, light.size);
  graph.compute(shaders::gather_streaks)
      .read("streaks", streaks.pixels)
      .read("tiles", streaks.tiles)
      .read("light", light)
      .write("blurred", blurred)
      .constants(streaks.tile_side)
      .cover(blurred);
  return blurred;
}

}  // namespace rushlight::realtime
