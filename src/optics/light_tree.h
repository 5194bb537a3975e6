// The nodes of a tree of lights, and how much each may give to a point (Conty Estevez and Kulla 2018, "Importance
// Sampling of Many Lights with Adaptive Tree Splitting"). Places count from the tree's origin.
#ifndef RUSHLIGHT_OPTICS_LIGHT_TREE_H
#define RUSHLIGHT_OPTICS_LIGHT_TREE_H

#include "optics/lights.h"
#include "optics/sampling.h"

SHARED_BEGIN

SHARED_CONSTANT uint INNER_LIGHT_NODE = 0xffffffffu;
// Up to this many lights, a shadow ray to each costs less than the noise of choosing.
SHARED_CONSTANT uint FEW_LIGHTS = 3u;
// Bounds are widened by this share of their size and place, which is more than floats round them by.
SHARED_CONSTANT float LIGHT_NODE_SLACK = 1e-6f;

// Its first child follows it, and its second follows the first one's subtree.
struct LightNode {
  vec3 center;
  float radius;
  vec3 axis;
  float cos_spread;  // The lights' own axes are within this angle of `axis`,
  float sin_spread;
  float cos_beam;   // and each shines within this angle of its own.
  float intensity;  // The sum of their peaks, in candela.
  float inverse_range_squared;
  uint end;    // Of its subtree.
  uint light;  // INNER_LIGHT_NODE unless it is a leaf.
  uvec2 padding;
};
SHARED_SIZE(LightNode, 64)

SHARED float sine_of(float cosine) {
  return sqrt(max(1.0f - cosine * cosine, 0.0f));
}

// The cosine of one angle less another, or 1 if that is negative.
SHARED float cos_difference(float cosine, float other_cosine, float other_sine) {
  return cosine >= other_cosine ? 1.0f : cosine * other_cosine + sine_of(cosine) * other_sine;
}

// A point with a zero normal takes light from all round.
SHARED float point_importance(SHARED_IN(LightNode) node, vec3 point, vec3 normal) {
  vec3 way = node.center - point;
  float distance_squared = dot(way, way);
  float radius_squared = node.radius * node.radius;
  // From among the lights, the nearest are about this far away.
  float nearest_squared = max(0.25f * radius_squared, MIN_DISTANCE_SQUARED);
  float result = node.intensity / max(distance_squared, nearest_squared);
  if (distance_squared <= radius_squared) return result;

  float inverse_distance = inversesqrt(distance_squared);
  float sin_size = node.radius * inverse_distance;
  float cos_size = sine_of(sin_size);
  result *= range_window(distance_squared * square(1.0f - sin_size), node.inverse_range_squared);
  if (node.cos_spread > -1.0f) {
    float to_spread = cos_difference(-dot(way, node.axis) * inverse_distance, node.cos_spread, node.sin_spread);
    float cosine = cos_difference(to_spread, cos_size, sin_size);
    result *= cosine > node.cos_beam ? max(cosine, 0.0f) : 0.0f;
  }
  if (normal == vec3(0.0f)) return result;
  return result * max(cos_difference(dot(way, normal) * inverse_distance, cos_size, sin_size), 0.0f);
}

// For the fog along a line.
SHARED float line_importance(SHARED_IN(LightNode) node, vec3 start, vec3 extent) {
  vec3 way = node.center - start;
  float passing = length(way - extent * saturate(dot(way, extent) / dot(extent, extent)));
  float window = range_window(square(max(passing - node.radius, 0.0f)), node.inverse_range_squared);
  // An inverse square, summed along a line, is an inverse. A floor keeps a light on the line from taking every sample.
  const float least_share_of_line = 1e-3f;
  return node.intensity * window / max(max(passing, 0.5f * node.radius), least_share_of_line * length(extent));
}

// Of picking the first of two children, for a point or, if `extent` is not zero, a line from it. It is negative if
// neither gives any light.
SHARED float first_child_probability(SHARED_IN(LightNode) first, SHARED_IN(LightNode) second, vec3 point, vec3 normal,
                                     vec3 extent) {
  bool is_point = extent == vec3(0.0f);
  float one = is_point ? point_importance(first, point, normal) : line_importance(first, point, extent);
  float both = one + (is_point ? point_importance(second, point, normal) : line_importance(second, point, extent));
  return both > 0.0f ? (both < INFINITE_FLOAT ? one / both : 0.5f) : -1.0f;
}

// Whether to take the first child. It makes `u` uniform again, and multiplies `probability` by that of the choice.
SHARED bool takes_first_child(float first, SHARED_INOUT(float) u, SHARED_INOUT(float) probability) {
  bool takes_first = u < first;
  float taken = takes_first ? first : 1.0f - first;
  u = min((takes_first ? u : u - first) / taken, ONE_MINUS_EPSILON);
  probability *= taken;
  return takes_first;
}

// Whether a ray's line may meet any of a node's lights.
SHARED bool line_may_meet(SHARED_IN(LightNode) node, vec3 origin, vec3 direction) {
  vec3 way = node.center - origin;
  vec3 aside = cross(way, direction);
  float reach = node.radius + LIGHT_NODE_SLACK * sum_of(abs(way));
  return dot(aside, aside) <= reach * reach * dot(direction, direction);
}

SHARED_END
#endif
