// How much light the nodes of the light tree give to a stretch of a ray, or of a narrow bundle of rays.
#ifndef RUSHLIGHT_REALTIME_TILE_LIGHTS_SEGMENTS_GLSL
#define RUSHLIGHT_REALTIME_TILE_LIGHTS_SEGMENTS_GLSL

#include "gpu_scene/lights/light_tree_walk.glsl"
#include "optics/color.h"
#include "realtime/fog/equiangular.glsl"
#include "realtime/fog/media.glsl"

struct Segment {
  vec3 origin;
  vec3 direction;  // Unit.
  vec2 span;
  vec2 width;  // How far other rays stray from it: at its origin, and more with each metre.
  float extinction;
};

// For the rays within `pixels` of a place in the picture.
Segment segment_through(Fog fog, View view, vec2 place, float pixels, vec2 span) {
  ViewRay ray = ray_through(view, place);
  float width = pixels * (1.0 + abs(view.skew / view.focal.y)) / min(abs(view.focal.x), abs(view.focal.y));
  return Segment(ray.origin, normalize(ray.direction), span,
                 view.orthographic != 0u ? vec2(width, 0.0) : vec2(0.0, width),
                 fog.media.header.medium_count > 0u ? density_at(fog, 0u, ray.origin) : 0.0);
}

float width_at(Segment segment, float t) {
  return segment.width.x + segment.width.y * abs(t);
}

// The part of it in which any of a node's light may arrive.
vec2 lit_span(EmitterNode node, Segment segment) {
  vec3 half_size = 0.5 * (node.high - node.low);
  vec3 start = segment.origin - (node.low + half_size);
  float reach = min(node.range, 1e15) + length(half_size);
  reach += width_at(segment, min(length(start) + reach, segment.span.y));
  vec2 span = overlap(segment.span, ball_span(start, segment.direction, reach));
  if (span.x >= span.y || node.cos_reach < -WIDEST_CONE_COSINE) return span;
  float width = width_at(segment, span.y);
  if (node.cos_reach <= WIDEST_CONE_COSINE) {
    float behind = dot(half_size, abs(node.axis)) + width +
                   max(-node.cos_reach, 0.0) * (length(start) + length(half_size) + span.y);
    return overlap(span, front_span(start + node.axis * behind, segment.direction, node.axis));
  }
  // A cone holds all of theirs if its tip is this far behind them.
  float cosine_squared = min(square(node.cos_reach), 0.9999);
  float behind = (length(half_size) + width) * inversesqrt(1.0 - cosine_squared);
  return overlap(span, cone_span(start + node.axis * behind, segment.direction, node.axis, cosine_squared));
}

// About the sum of the lux along it. It is above 0 wherever that is.
float segment_importance(EmitterNode node, Segment segment) {
  // Floors for the two factors that are judged at one point only.
  const float least_window = 0.02, least_facing = 0.3;
  if (node.power == 0.0) return 0.0;
  vec2 span = lit_span(node, segment);
  if (span.x >= span.y) return 0.0;
  vec3 start = segment.origin - node.center;
  float radius = 0.5 * distance(node.low, node.high);
  float t = clamp(-dot(start, segment.direction), span.x, span.y);
  float width = width_at(segment, t);
  Passing passing = passing_of(start, segment.direction, 0.5 * (radius + width) + 1e-6);
  vec3 away = start + segment.direction * t;
  float metres = max(length(away), passing.gap);

  float facing = node.cos_reach > WIDEST_CONE_COSINE
                     ? 2.0 / (1.0001 - node.cos_reach + 0.5 * square((radius + width) / metres))
                     : max(1.0 + 3.0 * dot(node.lean, away) / (metres + radius), least_facing);
  float window = max(range_window(square(max(metres - radius - width, 0.0) / node.range), 1.0), least_window);
  // It falls more slowly than the exponential, since the fog may be thinner there.
  float depth = min(segment.extinction * max(t + metres - 2.0 * radius, 0.0), 100.0);
  float dimming = 1.0 + depth * (1.0 + depth * (0.5 + depth / 6.0));
  return clamp(node.power * facing * window * swept_angle(passing, span) / (passing.gap * dimming), 1e-25, 1e30);
}

#endif
