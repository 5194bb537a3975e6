#pragma once

#include "render_options.hpp"

namespace rushlight::cli {

/// What the scenes of one call share.
struct RenderContext {
  std::shared_ptr<Renderer> renderer;
  std::function<void(double share)> progress;
};

/// Renders one 3D scene to its outputs, and returns its frames' timings. A still may have been loaded already.
std::vector<FrameStats> render_scene(const RenderOptions& options, const RenderContext& context,
                                     std::optional<Demo> loaded = {});

}  // namespace rushlight::cli
