// Where a line passes through a volume of fog.
#ifndef RUSHLIGHT_GPU_SCENE_FOG_SPANS_GLSL
#define RUSHLIGHT_GPU_SCENE_FOG_SPANS_GLSL

#include "gpu/pass.glsl"
#include "gpu_scene/fog/records.h"
#include "optics/soft_fog.h"

// A span is the first and last t of `origin + t * direction` in something. It is empty unless the first is less.
const vec2 NO_SPAN = vec2(3e38, -3e38);

vec2 overlap(vec2 a, vec2 b) {
  return vec2(max(a.x, b.x), min(a.y, b.y));
}

vec2 ball_span(vec3 origin, vec3 direction, float radius) {
  float scale = 1.0 / dot(direction, direction);
  float middle = -dot(origin, direction) * scale;
  vec3 gap = origin + direction * middle;
  float inside = radius * radius - dot(gap, gap);
  return inside > 0.0 ? middle + vec2(-1.0, 1.0) * sqrt(inside * scale) : NO_SPAN;
}

// `origin` counts from the tip.
vec2 cone_span(vec3 origin, vec3 direction, vec3 axis, float cosine_squared) {
  vec2 along = vec2(dot(origin, axis), dot(direction, axis));
  float a = along.y * along.y - cosine_squared * dot(direction, direction);
  float b = along.x * along.y - cosine_squared * dot(origin, direction);
  float c = along.x * along.x - cosine_squared * dot(origin, origin);
  float discriminant = b * b - a * c;
  vec2 roots = (-b + vec2(-1.0, 1.0) * sqrt(max(discriminant, 0.0))) / (abs(a) > 1e-12 ? a : 1e-12);
  if (a > -1e-12) return along.y > 0.0 ? vec2(roots.y, 3e38) : vec2(-3e38, roots.x);
  return discriminant > 0.0 && along.x - along.y * b / a > 0.0 ? roots.yx : NO_SPAN;
}

vec2 volume_span(Medium medium, VectorsIn faces, vec3 origin, vec3 direction, vec2 span) {
  origin = medium.origin + medium.to_own_space * origin;
  direction = medium.to_own_space * direction;
  for (uint face = 0u; face < medium.face_count; ++face) {
    vec4 plane = faces.at[medium.first_face + face];
    float slope = dot(plane.xyz, direction);
    float t = (plane.w - dot(plane.xyz, origin)) / (abs(slope) > 1e-20 ? slope : 1e-20);
    span = slope < -1e-20 ? vec2(max(span.x, t), span.y) : vec2(span.x, min(span.y, t));
  }
  if (medium.round == FOG_BALL) return overlap(span, ball_span(origin, direction, 1.0));
  if (medium.round == FOG_CONE)
    return overlap(span, cone_span(origin - vec3(0.0, 1.0, 0.0), direction, vec3(0.0, -1.0, 0.0), 0.8));
  return span;
}

SoftShape soft_shape_of(Medium medium, VectorsIn faces) {
  return SoftShape(faces, medium.first_face, medium.face_count, medium.round, medium.softness);
}

// The share of its full density that a volume has at a point within it.
float volume_share_at(Medium medium, VectorsIn faces, vec3 position) {
  if (medium.softness == 0.0) return 1.0;
  return soft_share_at(soft_shape_of(medium, faces), medium.origin + medium.to_own_space * position);
}

// The mean of that over a span within it.
float mean_volume_share(Medium medium, VectorsIn faces, vec3 origin, vec3 direction, vec2 span) {
  if (medium.softness == 0.0 || !(span.x < span.y)) return 1.0;
  return mean_soft_share(soft_shape_of(medium, faces),
                         medium.origin + medium.to_own_space * (origin + direction * span.x),
                         medium.to_own_space * direction * (span.y - span.x));
}

#endif
