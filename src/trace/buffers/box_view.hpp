#pragma once

#include "trace/world/surface.hpp"
#include "view/projection.hpp"

namespace rushlight::trace {

/// The edges of the hierarchy's boxes along a camera ray, over its hit in grey. They run from red at the root, through
/// yellow, green and blue, to violet. Boxes of only a few pixels are left out.
vec3 view_boxes(const World& world, const Projection& projection, const Ray& ray, const Hit& hit);

}  // namespace rushlight::trace
