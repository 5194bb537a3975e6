#pragma once

#include "realtime/surfaces/surfaces.hpp"

namespace rushlight::realtime {

/// How far to shift the picture in a frame, in pixels. Each run of `cycle` frames covers the pixel evenly.
dvec2 jitter_of(std::uint32_t tick, std::uint32_t cycle);

/// What is known of how the light has changed since the last frame.
struct Relighting {
  /// Of one part of the light, or none: how much more of it there was, as a share of this frame's.
  gpu::ImageId lost_shares;
  /// That part's unrest, and the base-2 logarithm of its luminance. Unrest is 0 if its lights stand still, 0.5 if they
  /// keep changing, and 1 if they have just begun to.
  gpu::ImageId unrest;
  /// Over the whole picture, coarsely, or none. Its alpha is the share of bounce light's history that has been dropped.
  gpu::ImageId bounce_changes;
  bool follows_an_edit = false;  ///< Whether any light has been edited in the last few frames.
};

/// A frame of a sequence.
struct TemporalInputs {
  const World& world;
  const Motion& motion;
  gpu::ImageId light;
  const Relighting& relighting;
  gpu::BufferId exposure;
};

// In both of these, `name` is the image's in the view's history.

/// The plain mean of the frames of a still; `round` counts them from 0.
gpu::ImageId add_accumulation(gpu::FrameGraph& graph, const char* name, gpu::ImageId light, std::uint32_t round);

/// Temporal anti-aliasing (Karis 2014): blends the frame with those before it, as far as they still show the same.
gpu::ImageId add_taa(gpu::FrameGraph& graph, const char* name, const TemporalInputs& inputs);

/// What each of a frame's pixels believes of a past that is larger than the frame. See past_light.glsl.
struct Verdicts {
  gpu::ImageId least, most, rest;
};

/// The half of add_taa() that judges the past.
Verdicts add_verdicts(gpu::FrameGraph& graph, const TemporalInputs& inputs, gpu::ImageId past,
                      const Motion& past_motion, vec2 jitter);

/// Keeps the frame's motion for add_taa() in the next, and returns the last frame's, whose images may be none.
Motion keep_motion(gpu::FrameGraph& graph, const Motion& motion);

/// Blurs along the edges that it finds in one frame (FXAA; Lottes 2009).
gpu::ImageId add_fxaa(gpu::FrameGraph& graph, gpu::ImageId light, gpu::BufferId exposure);

}  // namespace rushlight::realtime
