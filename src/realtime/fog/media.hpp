#pragma once

#include "gpu/frame_graph.hpp"
#include "view/backend.hpp"

namespace rushlight::realtime {

/// The frame's fog. Shaders take it as `Fog` (media.glsl).
struct Media {
  gpu::BufferId media, faces;
  bool any = false;
  std::uint32_t has_volumes = 0;  ///< If so, their kind: the VARIANT of media.glsl.
  int cell = 0;                   ///< As in FogHeader.
  double crowding = 1;  ///< For Pass::cost(): about how many times as long the volumes make a sample of light take.

  void declare(gpu::Pass& pass) const { pass.read(media, faces); }
};

Media add_media(gpu::FrameGraph& graph, const Job& job);

}  // namespace rushlight::realtime
