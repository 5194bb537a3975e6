#pragma once

#include "realtime/surfaces/surfaces.hpp"

namespace rushlight::realtime {

/// How far to shift the picture in a frame, in pixels. Each run of `cycle` frames covers the pixel evenly.
dvec2 jitter_of(std::uint32_t tick, std::uint32_t cycle);

/// Temporal anti-aliasing (Karis 2014).
class LightHistory {
 public:
  /// A place for the frame's motion, which the next frame reads too if it `is_kept`; none if it is off.
  Motion begin(gpu::FrameGraph& graph, const View& before, Size size, bool is_on, bool is_kept);
  /// Takes the plain mean of the frames of a still; `round` counts them from 0.
  gpu::ImageId settle(gpu::FrameGraph& graph, gpu::ImageId light, std::uint32_t round);
  /// Blends the frame with those before it, as far as they still show the same.
  gpu::ImageId follow(gpu::FrameGraph& graph, const World& world, gpu::ImageId light, gpu::BufferId exposure);

 private:
  struct Kept {
    std::shared_ptr<gpu::Image> light, motion, instances;
  };

  Kept now_, before_;
  bool has_past_ = false;
};

/// Blurs along the edges that it finds in one frame (FXAA; Lottes 2009).
gpu::ImageId add_edge_blur(gpu::FrameGraph& graph, gpu::ImageId light, gpu::BufferId exposure);

}  // namespace rushlight::realtime
