#pragma once

#include "realtime/raster/raster_view.h"
#include "view/projection.hpp"

namespace rushlight::realtime {

/// It draws the instances that have any flag of `draws`, at the top left of its target, without limit of reach.
RasterView make_raster_view(const Projection& projection, std::uint32_t draws);

}  // namespace rushlight::realtime
