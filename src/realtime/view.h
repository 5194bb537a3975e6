// The camera. Positions on the GPU have the world's axes, and the camera as their origin.
#ifndef RUSHLIGHT_REALTIME_VIEW_H
#define RUSHLIGHT_REALTIME_VIEW_H

#include "realtime/shared.h"

REALTIME_BEGIN

// A Projection (view/projection.hpp) in floats.
struct View {
  mat3 axes;
  FarPoint origin;
  ivec2 size;
  vec2 focal;
  vec2 center;
  float skew;
  float near_plane;
  uint orthographic;
  uint tick;        // It varies the noise from frame to frame.
  float footprint;  // The width of the finished picture's pixels in its own, which textures are filtered for.
};

// `origin + depth * direction` is the point at that depth along the view axis.
struct ViewRay {
  vec3 origin;
  vec3 direction;
};

SHARED ViewRay ray_through(View view, vec2 pixel) {
  float y = (pixel.y - view.center.y) / view.focal.y;
  vec3 across = view.axes[0] * ((pixel.x - view.center.x - view.skew * y) / view.focal.x) + view.axes[1] * y;
  ViewRay ray;
  ray.origin = view.orthographic != 0u ? across : vec3(0.0f);
  ray.direction = view.orthographic != 0u ? view.axes[2] : view.axes[2] + across;
  return ray;
}

SHARED vec3 position_at(View view, vec2 pixel, float depth) {
  ViewRay ray = ray_through(view, pixel);
  return ray.origin + depth * ray.direction;
}

SHARED vec3 direction_to_eye(View view, vec3 position) {
  return view.orthographic != 0u ? -view.axes[2] : normalize_or(-position, -view.axes[2]);
}

SHARED vec2 pixel_from_eye_space(View view, vec3 eye) {
  vec2 across = vec2(view.focal.x * eye.x + view.skew * eye.y, view.focal.y * eye.y);
  return view.center + (view.orthographic != 0u ? across : across / eye.z);
}

// (pixel x, pixel y, depth).
SHARED vec3 project(View view, vec3 position) {
  vec3 eye = position * view.axes;
  return vec3(pixel_from_eye_space(view, eye), eye.z);
}

// The height of a pixel in metres, at a depth.
SHARED float pixel_size_at(View view, float depth) {
  return (view.orthographic != 0u ? 1.0f : depth) / abs(view.focal.y);
}

SHARED_END
#endif
