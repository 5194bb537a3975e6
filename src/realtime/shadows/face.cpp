#include "realtime/shadows/face.hpp"

#include "realtime/raster/raster_view.hpp"

namespace rushlight::realtime {
namespace {

std::array<HalfSpace, 5> sides_of(const FaceShape& shape) {
  if (!shape.orthographic) return pyramid(shape.origin, shape.axes, shape.half_width);
  const auto side = [&](dvec3 normal, double distance) {
    return HalfSpace{normal, glm::dot(normal, shape.origin) + distance};
  };
  const dmat3& axes = shape.axes;
  return {side(axes[0], shape.half_width), side(-axes[0], shape.half_width), side(axes[1], shape.half_width),
          side(-axes[1], shape.half_width), side(axes[2], shape.reach)};
}

}  // namespace

void Face::reshape(const FaceShape& shape) {
  if (std::exchange(shape_, shape) == shape) return;
  stale = all_casters;
  sides_ = sides_of(shape);
}

RasterView Face::raster_view(Tile target, std::uint32_t casters) const {
  const double middle = target.side / 2.0;
  RasterView view = make_raster_view({.origin = shape_.origin,
                                      .axes = shape_.axes,
                                      .size = {target.side, target.side},
                                      .focal = dvec2(middle / shape_.half_width),
                                      .center = dvec2(middle),
                                      .near_plane = shape_.near_plane,
                                      .far_plane = shape_.reach,
                                      .orthographic = shape_.orthographic,
                                      .unseen_layers = shape_.unseen_layers},
                                     casters);
  if (!shape_.orthographic) view.reach = static_cast<float>(std::min<double>(view.reach, shape_.reach));
  view.corner = target.corner;
  view.flags |= VIEW_SEES_BACKS;
  return view;
}

}  // namespace rushlight::realtime
