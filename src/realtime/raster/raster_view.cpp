#include "realtime/raster/raster_view.hpp"

namespace rushlight::realtime {

RasterView make_raster_view(const Projection& projection, std::uint32_t draws) {
  const dmat3& axes = projection.axes;
  const dvec4 depth(axes[2], 0);
  const dvec4 one(0, 0, 0, 1);
  const dvec4 w = projection.orthographic ? one : depth;
  const dvec4 x = dvec4(projection.focal.x * axes[0] + projection.skew * axes[1], 0) + projection.center.x * w;
  const dvec4 y = dvec4(projection.focal.y * axes[1], 0) + projection.center.y * w;
  const dvec4 z = projection.orthographic
                      ? (projection.far_plane * one - depth) / (projection.far_plane - projection.near_plane)
                      : projection.near_plane * one;
  const auto unit = [](dvec4 plane) { return vec4(plane / glm::length(dvec3(plane))); };
  const dvec2 size(projection.size.width, projection.size.height);
  const bool mirrored = glm::determinant(axes) * projection.focal.x * projection.focal.y < 0;
  return {.rows = {x, y, z, w},
          .planes = {unit(x), unit(size.x * w - x), unit(y), unit(size.y * w - y), unit(w - z),
                     projection.orthographic ? unit(z) : vec4(one)},
          .origin = far_point(projection.origin),
          .reach = std::numeric_limits<float>::max() / 4,
          .draws = draws,
          .corner = {0, 0},
          .size = size,
          .forward = axes[2],
          .flags = (projection.orthographic ? VIEW_ORTHOGRAPHIC : 0) | (mirrored ? VIEW_MIRRORED : 0) |
                   projection.unseen_layers << UNSEEN_LAYERS_SHIFT};
}

}  // namespace rushlight::realtime
