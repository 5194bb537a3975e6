#pragma once

#include "realtime/raster/culling.hpp"
#include "realtime/shadows/face.hpp"

namespace rushlight::realtime {

/// The memory of all shadow maps: the depth of the static casters, the depth of all opaque casters, and, at half the
/// resolution, the tint of the translucent ones.
class Atlas {
 public:
  Atlas(gpu::FrameGraph& graph, int side, Rasterizer rasterizer);

  /// Brings the wanted faces up to date.
  void redraw(gpu::FrameGraph& graph, const World& world, std::span<Face* const> faces);

  const int side;
  const Rasterizer rasterizer;
  const std::shared_ptr<gpu::Image> statics;
  std::shared_ptr<gpu::Image> depths;  ///< The same image, until the scene has a dynamic caster.
  std::shared_ptr<gpu::Buffer> tints;  ///< Null while the scene has no translucent caster.

 private:
  void redraw_layer(gpu::FrameGraph& graph, const World& world, std::span<Face* const> faces,
                    std::uint32_t casters) const;
  void redraw_tints(gpu::FrameGraph& graph, const World& world, std::span<Face* const> faces) const;
};

}  // namespace rushlight::realtime
