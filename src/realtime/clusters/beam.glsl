// A round beam that holds all the rays of a tile, and where along it a lamp's sphere can be met.
#ifndef RUSHLIGHT_REALTIME_CLUSTERS_BEAM_GLSL
#define RUSHLIGHT_REALTIME_CLUSTERS_BEAM_GLSL

#include "gpu_scene/lights/records.h"
#include "realtime/view.h"

struct Beam {
  vec3 origin;
  vec3 axis;
  float radius;  // At the origin.
  float slope;   // What the radius gains with each metre.
  float start;   // Along the axis.
};

Beam beam_of_tile(View view, uvec2 tile, uint side) {
  vec2 low = vec2(tile * side);
  vec2 high = min(low + float(side), vec2(view.size));
  ViewRay middle = ray_through(view, 0.5 * (low + high));
  Beam beam = Beam(middle.origin, normalize(middle.direction), 0.0, 0.0, min(view.near_plane, 0.0));
  for (int corner = 0; corner < 4; ++corner) {
    ViewRay ray = ray_through(view, mix(low, high, vec2(corner & 1, corner >> 1)));
    beam.radius = max(beam.radius, length(ray.origin - beam.origin));
    beam.slope = max(beam.slope, length(cross(ray.direction, beam.axis)) / max(dot(ray.direction, beam.axis), 1e-9));
  }
  // Under a very wide lens a tile's rays can point more than a right angle from its axis.
  return beam.slope < 1e3 ? beam : Beam(beam.origin, beam.axis, BOUNDLESS, 0.0, -BOUNDLESS);
}

// Distances along the axis, first to last. The first is the larger if the sphere misses.
vec2 span_in_beam(Beam beam, vec4 sphere) {
  vec3 offset = sphere.xyz - beam.origin;
  float along = dot(offset, beam.axis);
  float radius = sphere.w * 1.0001 + 1e-5 * max_component(abs(offset));
  float gap = max(length(cross(offset, beam.axis)) - beam.radius - max(along + radius, 0.0) * beam.slope, 0.0);
  if (sphere.w == 0.0 || gap > radius) return vec2(1.0, -1.0) * 3e38;
  return along + vec2(-1.0, 1.0) * sqrt((radius - gap) * (radius + gap));
}

#endif
