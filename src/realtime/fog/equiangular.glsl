// Points on a line at equal angles from a light, which cancels its inverse square (Kulla and Fajardo 2012).
#ifndef RUSHLIGHT_REALTIME_FOG_EQUIANGULAR_GLSL
#define RUSHLIGHT_REALTIME_FOG_EQUIANGULAR_GLSL

#include "gpu_scene/fog/spans.glsl"
#include "gpu_scene/lights/lights.glsl"

// cone_span() serves cones up to this wide.
const float WIDEST_CONE_COSINE = 0.02;

// Where a line comes nearest to a light, and how near.
struct Passing {
  float nearest;
  float gap;
};

// `start` counts from the light. A line straight through it would find endless light, hence `least_gap`.
Passing passing_of(vec3 start, vec3 direction, float least_gap) {
  float nearest = -dot(start, direction);
  return Passing(nearest, max(length(start + direction * nearest), least_gap));
}

// Over the gap, it is the integral of the inverse square.
float swept_angle(Passing passing, vec2 span) {
  vec2 ends = (span - passing.nearest) / passing.gap;
  return atan((span.y - span.x) / passing.gap, 1.0 + ends.x * ends.y);
}

// The t that lies an angle on from the span's start.
float turn_along(Passing passing, vec2 span, float angle) {
  float slope = (span.x - passing.nearest) / passing.gap;
  vec2 turn = vec2(cos(angle), angle < 0.01 ? angle : sin(angle));
  return min(span.x + passing.gap * (1.0 + slope * slope) * turn.y / max(turn.x - slope * turn.y, 1e-9), span.y);
}

// In front of a plane, from which `start` counts.
vec2 front_span(vec3 start, vec3 direction, vec3 normal) {
  float slope = dot(direction, normal);
  float t = -dot(start, normal) / (abs(slope) > 1e-12 ? slope : 1e-12);
  return slope < -1e-12 ? vec2(-3e38, t) : vec2(t, 3e38);
}

float range_of(PlacedLamp lamp) {
  return min(inversesqrt(max(lamp.inverse_range_squared, 1e-30)), 1e15);
}

// The part of a span that is within a lamp's range and cone.
vec2 span_in_reach(Lights lights, uint slot, PlacedLamp lamp, vec3 origin, vec3 direction, vec2 span) {
  vec3 start = origin - lamp.position;
  span = overlap(span, ball_span(start, direction, range_of(lamp)));
  if (span.x >= span.y || lamp.kind != LIGHT_SPOT || lights.lamps.at[slot].source.cos_outer <= WIDEST_CONE_COSINE)
    return span;
  return overlap(span, cone_span(start, direction, lights.lamps.at[slot].source.direction,
                                 square(lights.lamps.at[slot].source.cos_outer)));
}

#endif
