#pragma once

#include "render_options.hpp"

namespace rushlight::cli {

/// The options for one scene, with {name} filled in.
RenderOptions for_scene(RenderOptions options, const std::string& scene);

/// Renders scenes with one renderer. One that fails is reported and the rest go on; then it throws Error at the end.
void render_batch(const RenderOptions& options, const std::vector<std::string>& scenes);

}  // namespace rushlight::cli
