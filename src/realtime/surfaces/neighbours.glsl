// Tells which pixels nearby lie on the same surface, for filters that must not cross an edge.
#ifndef RUSHLIGHT_REALTIME_SURFACES_NEIGHBOURS_GLSL
#define RUSHLIGHT_REALTIME_SURFACES_NEIGHBOURS_GLSL

#include "realtime/surfaces/surfaces.glsl"

// A pixel p at a depth is `dot(fixed_row + depth * depth_row, (p, 1))` off the plane, in tolerances.
struct Neighbourhood {
  vec3 fixed_row;
  vec3 depth_row;
};

// `tolerance` is in pixels.
Neighbourhood neighbourhood_of(View view, ivec2 pixel, float depth, float tolerance) {
  vec3 normal = face_normal_at(pixel) / (tolerance * pixel_size_at(view, depth));
  vec3 eye = normal * view.axes;
  vec2 slopes = vec2(eye.x / view.focal.x, (eye.y - eye.x * view.skew / view.focal.x) / view.focal.y);
  vec3 across = vec3(slopes, dot(slopes, 0.5 - view.center));
  vec3 along = vec3(0.0, 0.0, eye.z);
  vec3 own = vec3(0.0, 0.0, -dot(normal, position_at(view, vec2(pixel) + 0.5, depth)));
  return view.orthographic != 0u ? Neighbourhood(across + own, along) : Neighbourhood(own, across + along);
}

// From 1 on the plane to 0.
float plane_weight(Neighbourhood around, ivec2 other) {
  vec3 place = vec3(other, 1.0);
  return saturate(1.0 - abs(dot(around.fixed_row, place) + min(depth_at(other), 1e20) * dot(around.depth_row, place)));
}

#endif
