#pragma once

#include <functional>

#include "realtime/raster/culling.hpp"

namespace rushlight::realtime {

/// Declares what a rasteriser's shader takes after its `RasterWork`.
using DeclareOutput = std::function<void(gpu::Pass&)>;

/// `shader` is built on compute_raster.glsl.
void add_compute_raster(gpu::FrameGraph& graph, const World& world, const Draws& draws, const gpu::Shader& shader,
                        const DeclareOutput& declare);

/// `fragment` is built on hardware_raster.glsl.
void add_hardware_raster(gpu::FrameGraph& graph, const World& world, const Draws& draws, const gpu::Shader& fragment,
                         gpu::Target target, const DeclareOutput& declare = {});

/// Sorts a single view's draws by id. In hardware, the order of drawing is what settles a tie in depth.
void add_draw_order(gpu::FrameGraph& graph, const World& world, const Draws& draws);

/// Resolves the `rasterizer` setting. Throws Error if the device cannot run the one that it names.
Rasterizer choose_rasterizer(const gpu::Capabilities& device, Rasterizer setting);

}  // namespace rushlight::realtime
