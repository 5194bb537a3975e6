// Gives the faces in one plane their order (optics/coplanar.h), by moving all but the opaque front ones in depth.
#ifndef RUSHLIGHT_REALTIME_RASTER_COPLANAR_GLSL
#define RUSHLIGHT_REALTIME_RASTER_COPLANAR_GLSL

#include "gpu_scene/records.h"
#include "optics/coplanar.h"
#include "realtime/raster/raster_view.h"

// How many steps towards the eye. Shadow maps have no use for an order.
float coplanar_steps(uint instance_flags, uint view_flags, bool looks_away) {
  if ((view_flags & VIEW_SEES_BACKS) != 0u) return 0.0;
  return coplanar_rank(false, false) - coplanar_rank((instance_flags & (MASKED | TRANSLUCENT)) != 0u, looks_away);
}

// A step is a share of the depth, for rounding, plus a constant. That is for the corners being snapped to 1/256 of a
// pixel, which tilts a face by as much of its `slopes`: the changes in depth to the next pixels.
vec2 coplanar_step(uint view_flags, vec2 slopes, float nearest_depth) {
  const float most_share = 1e-3;  // A face that is seen edge on has slopes without bound.
  // An orthographic depth is near 1 at any distance, so it is its own last bits that round.
  bool is_orthographic = (view_flags & VIEW_ORTHOGRAPHIC) != 0u;
  return vec2(
      is_orthographic ? 2e-7 : COPLANAR_SHARE,
      min((abs(slopes.x) + abs(slopes.y)) / 192.0, (is_orthographic ? 0.01 : 1.0) * most_share * nearest_depth));
}

#endif
