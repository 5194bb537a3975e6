#pragma once

#include "gpu/frame_graph.hpp"
#include "realtime/shared.h"

// A still takes its rounds at moments all through its shutter. A frame of a sequence is blurred along its motion
// (McGuire et al. 2012, "A Reconstruction Filter for Plausible Motion Blur").
namespace rushlight::realtime {

/// Odd, so that one is at the still's own moment.
inline constexpr std::uint32_t blurred_rounds = 33;

/// The moments come in order, so that histories can follow them. But the still's own comes last, for its labels.
double shutter_share_of_round(std::uint32_t round);

/// How far each pixel moves while the shutter is open.
struct Streaks {
  gpu::ImageId pixels;  ///< See streaks.glsl.
  gpu::ImageId tiles;   ///< The longest reach in each.
  int tile_side;        ///< No streak reaches further either way.
};

/// `shutter_share` is of the time that `motions` took.
Streaks add_streaks(gpu::FrameGraph& graph, gpu::ImageId motions, float shutter_share);
gpu::ImageId add_motion_blur(gpu::FrameGraph& graph, gpu::ImageId light, const Streaks& streaks);

}  // namespace rushlight::realtime
