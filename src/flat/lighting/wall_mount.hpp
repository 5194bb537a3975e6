#pragma once

#include "flat/lighting/lamp.hpp"
#include "flat/occluders/edges.hpp"

namespace rushlight::flat {

/// fit_to_walls() needs the edges this far round a lamp, and moves its source no further.
inline constexpr float wall_search_distance = 132;

/// Sets the shadow origin and the source radius of a point or cone lamp, so that it lights one side of a wall only.
void fit_to_walls(Lamp& lamp, const EdgeList& edges);

}  // namespace rushlight::flat
