#pragma once

#include "gpu/frame_graph.hpp"
#include "view/backend.hpp"

namespace rushlight::realtime {

/// The frame's fog. Shaders take it as `Fog` (media.glsl).
struct Media {
  gpu::BufferId media, faces;
  bool any = false;
  bool has_volumes = false;
  int cell = 0;  ///< As in FogHeader.

  void declare(gpu::Pass& pass) const { pass.read(media, faces); }
};

Media add_media(gpu::FrameGraph& graph, const Job& job);

}  // namespace rushlight::realtime
