// Fog that thins towards the surface of its volume. A point's `level` is 0 on that surface and 1 at the volume's
// centre, and rises evenly along each line between them. Points are in the volume's own space (scene/fogs.hpp).
#ifndef RUSHLIGHT_OPTICS_SOFT_FOG_H
#define RUSHLIGHT_OPTICS_SOFT_FOG_H

#include "optics/shared.h"

SHARED_BEGIN

// As WorldFog::Round has them.
SHARED_CONSTANT uint FOG_BALL = 1u;
SHARED_CONSTANT uint FOG_CONE = 2u;

#ifdef __cplusplus
// Shaders have this from gpu/pass.glsl.
struct VectorsIn {
  const vec4* at;
};
#endif

struct SoftShape {
  VectorsIn faces;  // The level by each is w - dot(xyz, point).
  uint first_face;
  uint face_count;
  uint round;
  float softness;  // The level at which it has its full density.
};

// The level by the curved surface of a ball or a cone. A cone's centre is at y = -0.5.
SHARED float round_level(uint kind, vec3 point) {
  if (kind == FOG_BALL) return 1.0f - length(point);
  return kind == FOG_CONE ? (0.5f - 0.5f * point.y - length(vec2(point.x, point.z))) / 0.75f : 1.0f;
}

// Where `from + t * way` has that level, or twice where it comes nearest to having it.
SHARED vec2 round_crossings(uint kind, vec3 from, vec3 way, float level) {
  vec3 weights = vec3(1.0f, kind == FOG_CONE ? -0.25f : 1.0f, 1.0f);
  if (kind == FOG_CONE) from.y -= 1.0f - 1.5f * level;
  float a = dot(weights * way, way);
  float b = dot(weights * way, from);
  float c = dot(weights * from, from) - (kind == FOG_CONE ? 0.0f : square(1.0f - level));
  float root = sqrt(max(b * b - a * c, 0.0f));
  return vec2(-b - root, -b + root) / (abs(a) > 1e-20f ? a : 1e-20f);
}

// The level by a face along that line: at t = 0, and its slope.
SHARED vec2 face_level(SHARED_IN(SoftShape) shape, uint face, vec3 from, vec3 way) {
  vec4 plane = shape.faces.at[shape.first_face + face];
  return vec2(plane.w - dot(vec3(plane), from), -dot(vec3(plane), way));
}

// Of the full density.
SHARED float soft_share_at(SHARED_IN(SoftShape) shape, vec3 point) {
  float level = round_level(shape.round, point);
  for (uint face = 0u; face < shape.face_count; ++face) level = min(level, face_level(shape, face, point, point).x);
  return smoothstep(0.0f, shape.softness, level);
}

// The mean of that from `from` to `from + way`, both within the volume. The line is cut wherever another face becomes
// the nearest or the fog becomes full, and Gauss's rule sums each piece. That is exact where all faces are flat.
SHARED float mean_soft_share(SHARED_IN(SoftShape) shape, vec3 from, vec3 way) {
  const vec4 nodes = vec4(0.06943184f, 0.33000948f, 0.66999052f, 0.93056816f);
  const vec4 weights = vec4(0.17392742f, 0.32607258f, 0.32607258f, 0.17392742f);
  vec2 full = vec2(shape.softness, 0.0f);
  vec2 cuts = shape.round != 0u ? round_crossings(shape.round, from, way, shape.softness) : vec2(1.0f);
  vec2 lowest = full;
  for (uint face = 0u; face < shape.face_count; ++face) {
    vec2 level = face_level(shape, face, from, way);
    if (level.x < lowest.x) lowest = level;
  }
  float sum = 0.0f;
  // Each piece ends at a cut, or hands over to a level with a lower slope.
  for (float start = 0.0f; start < 1.0f;) {
    float end = min(1.0f, min(cuts.x > start ? cuts.x : 1.0f, cuts.y > start ? cuts.y : 1.0f));
    vec2 next = lowest;
    for (uint face = 0u; face <= shape.face_count; ++face) {
      vec2 level = face < shape.face_count ? face_level(shape, face, from, way) : full;
      float crossing = level.y < lowest.y ? (level.x - lowest.x) / (lowest.y - level.y) : end;
      if (!(crossing < end)) continue;
      end = crossing;
      next = level;
    }
    end = max(end, start);
    SHARED_UNROLL for (int node = 0; node < 4; ++node) {
      float t = mix(start, end, nodes[node]);
      float level = min(lowest.x + lowest.y * t, round_level(shape.round, from + way * t));
      sum += weights[node] * (end - start) * smoothstep(0.0f, shape.softness, level);
    }
    lowest = next;
    start = end;
  }
  return sum;
}

SHARED_END
#endif
