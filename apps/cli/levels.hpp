#pragma once

#include "render_options.hpp"

// The 2D side of the commands.
namespace rushlight::cli {

/// Whether SCENE is a map, a 2D scene file or a 2D demo.
bool names_level(const std::string& name);

void render_level(const RenderOptions& options);
void print_level(const std::string& name, const LoadOptions& options);
/// The settings, buffers and demos of 2D scenes.
void print_2d_offers();

}  // namespace rushlight::cli
