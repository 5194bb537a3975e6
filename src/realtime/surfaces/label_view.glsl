// The camera of a layer of labels, as one pixel sees it.
#ifndef RUSHLIGHT_REALTIME_SURFACES_LABEL_VIEW_GLSL
#define RUSHLIGHT_REALTIME_SURFACES_LABEL_VIEW_GLSL

#include "gpu/pass.glsl"
#include "realtime/surfaces/motion.glsl"
#include "realtime/surfaces/records.h"

VARIANT(1) bool has_distortion = false;

BUFFER(LabelViews, LabelView, 4);

// The near plane of a pixel that lies outside the lens's circle.
const float NEAR_PLANE_BEYOND_ALL = 3.2e38;

// A pinhole camera that has the lens's own ray at this point of the picture, and the same depths along it.
View pinhole_at(LabelViewsIn views, int layer, vec2 pixel) {
  View view = views.at[layer].now;
  if (!has_distortion) return view;
  LensModel lens = views.at[layer].lens;
  vec3 direction = direction_at_sensor(lens.distortion, sensor_at_pixel(lens, pixel));
  view.skew = 0.0;
  view.center = pixel;
  if (direction == vec3(0.0)) {
    view.near_plane = NEAR_PLANE_BEYOND_ALL;
  } else if (is_wide(lens.distortion)) {
    view.axes = view.axes * basis_around(direction);
  } else {
    view.center -= view.focal * direction.xy;
  }
  return view;
}

// The pixels that a point has moved by. `then` is its last position, or for the background its direction.
vec4 label_motion(LabelViewsIn views, int layer, View view, vec3 then, bool is_background, vec2 pixel) {
  View before = views.at[layer].before;
  if (!has_distortion)
    return is_background ? background_motion(view, before, pixel) : motion_from(view, before, then, 1.0, pixel);
  if (view.near_plane == NEAR_PLANE_BEYOND_ALL) return vec4(0.0);
  LensModel lens = views.at[layer].lens_before;
  vec3 seen =
      project_through_lens(lens, (is_background ? then : then + relative_to(view.origin, before.origin)) * before.axes);
  vec2 moved = seen.z > 0.0 ? pixel - seen.xy : vec2(FASTEST_MOTION);
  // A panorama's sides meet.
  if (lens.distortion.kind == DISTORTION_EQUIRECTANGULAR)
    moved.x -= float(view.size.x) * round(moved.x / float(view.size.x));
  return vec4(clamp(moved, -FASTEST_MOTION, FASTEST_MOTION), 0.0, 0.0);
}

#endif
