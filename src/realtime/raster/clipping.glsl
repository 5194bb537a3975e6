// Cuts a triangle at the near plane and the guard band (Sutherland and Hodgman 1974).
#ifndef RUSHLIGHT_REALTIME_RASTER_CLIPPING_GLSL
#define RUSHLIGHT_REALTIME_RASTER_CLIPPING_GLSL

#include "realtime/raster/coverage.glsl"

const int CLIP_PLANES = 5;

// Not negative on the side that is kept.
float clip_distance(vec4 p, int plane, vec2 view_size) {
  float along = plane < 3 ? p.x : p.y;
  float end = (plane < 3 ? view_size.x : view_size.y) + GUARD_BAND;
  precise float kept = plane == 0 ? p.w - p.z : plane % 2 == 1 ? fma(GUARD_BAND, p.w, along) : fma(end, p.w, -along);
  return kept;
}

// A bit for each plane that the point is outside.
uint outcode(vec4 p, vec2 view_size) {
  uint code = 0u;
  [[unroll]] for (int plane = 0; plane < CLIP_PLANES; ++plane) {
    code |= clip_distance(p, plane, view_size) >= 0.0 ? 0u : 1u << plane;
  }
  return code;
}

// Each plane can add a corner. There is room for two polygons, since each is made from the last.
const int MAX_CORNERS = 3 + CLIP_PLANES;
vec4 polygon[2 * MAX_CORNERS];

// Cuts the triangle at the start of `polygon`. Returns where the result starts, and its number of corners.
ivec2 clip_polygon(vec2 view_size) {
  int from = 0;
  int count = 3;
  for (int plane = 0; plane < CLIP_PLANES; ++plane) {
    int to = MAX_CORNERS - from;
    int kept = 0;
    for (int corner = 0; corner < count; ++corner) {
      vec4 p = polygon[from + corner];
      vec4 q = polygon[from + (corner + 1 == count ? 0 : corner + 1)];
      vec2 distances = vec2(clip_distance(p, plane, view_size), clip_distance(q, plane, view_size));
      bool inside = distances.x >= 0.0;
      if (inside && kept < MAX_CORNERS) polygon[to + kept++] = p;
      if (inside == distances.y >= 0.0 || kept == MAX_CORNERS) continue;
      // Weighing both ends alike gives the triangle across this edge the very same point.
      precise vec2 weights = abs(distances.yx) / (abs(distances.x) + abs(distances.y));
      precise vec4 crossing = p * weights.x + q * weights.y;
      // Rounding can be larger than a near plane that is tiny beside the triangle.
      if (plane == 0) crossing.w = p.w == q.w ? p.w : p.z;
      if (plane == 0) crossing.z = crossing.w;
      polygon[to + kept++] = crossing;
    }
    from = to;
    count = kept;
  }
  return ivec2(from, count);
}

#endif
