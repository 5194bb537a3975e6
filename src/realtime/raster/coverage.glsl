// Which pixels a triangle covers, exactly: corners snap to 1/256 of a pixel, edge functions are whole numbers
// (Pineda 1988), and a centre on an edge belongs to the triangle whose top or left edge it is.
#ifndef RUSHLIGHT_REALTIME_RASTER_COVERAGE_GLSL
#define RUSHLIGHT_REALTIME_RASTER_COVERAGE_GLSL

#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require

const int SUBPIXEL_BITS = 8;
const int PIXEL = 1 << SUBPIXEL_BITS;
// Triangles are clipped this far outside the view, which leaves edge functions room in 32 bits within a tile.
const float GUARD_BAND = 8000.0;
const int TILE = 32;

// Clockwise in the picture. `a` is the farthest corner: depth is reckoned from there, where it is smallest.
struct ScreenTriangle {
  ivec2 a, b, c;
  vec3 depths;
};

struct ScreenVertex {
  ivec2 position;
  float depth;
};

ScreenVertex snap(vec4 clip) {
  precise vec3 divided = clip.xyz * (1.0 / clip.w);
  return ScreenVertex(ivec2(roundEven(divided.xy * float(PIXEL))), divided.z);
}

// Twice the area; positive if clockwise.
int64_t signed_area(ivec2 a, ivec2 b, ivec2 c) {
  return int64_t(b.x - a.x) * int64_t(c.y - a.y) - int64_t(b.y - a.y) * int64_t(c.x - a.x);
}

ScreenTriangle farthest_first(ScreenVertex a, ScreenVertex b, ScreenVertex c) {
  vec3 depths = vec3(a.depth, b.depth, c.depth);
  if (b.depth < a.depth && b.depth <= c.depth) return ScreenTriangle(b.position, c.position, a.position, depths.yzx);
  if (c.depth < a.depth) return ScreenTriangle(c.position, a.position, b.position, depths.zxy);
  return ScreenTriangle(a.position, b.position, c.position, depths);
}

// The first and last pixels whose centres it may cover.
ivec4 pixel_bounds(ivec2 a, ivec2 b, ivec2 c, ivec2 view_size) {
  return ivec4(max(min(a, min(b, c)) + (PIXEL / 2 - 1) >> SUBPIXEL_BITS, 0),
               min(max(a, max(b, c)) - PIXEL / 2 >> SUBPIXEL_BITS, view_size - 1));
}

// A pixel is covered if none of its three values is negative.
struct Edges {
  ivec3 values;
  ivec3 step_x;
  ivec3 step_y;
};

int edge_value(ivec2 from, ivec2 to, ivec2 center) {
  bool top_or_left = to.y < from.y || (to.y == from.y && to.x > from.x);
  // From pixel to pixel the value changes by whole multiples of PIXEL, so dividing by that keeps every sign.
  int64_t value = signed_area(from, to, center) - (top_or_left ? 0l : 1l) >> SUBPIXEL_BITS;
  return int(clamp(value, -(1l << 30), 1l << 30));
}

// They hold for a tile that starts at `pixel`.
Edges edges_at(ScreenTriangle t, ivec2 pixel) {
  ivec2 center = pixel * PIXEL + PIXEL / 2;
  return Edges(ivec3(edge_value(t.a, t.b, center), edge_value(t.b, t.c, center), edge_value(t.c, t.a, center)),
               ivec3(t.a.y - t.b.y, t.b.y - t.c.y, t.c.y - t.a.y), ivec3(t.b.x - t.a.x, t.c.x - t.b.x, t.a.x - t.c.x));
}

// For each subpixel along x and y.
vec2 depth_slopes(ScreenTriangle t) {
  vec2 ab = vec2(t.b - t.a);
  vec2 ac = vec2(t.c - t.a);
  precise vec2 rise = t.depths.yz - t.depths.x;
  precise vec2 slopes =
      vec2(rise.x * ac.y - rise.y * ab.y, rise.y * ab.x - rise.x * ac.x) / float(signed_area(t.a, t.b, t.c));
  return slopes;
}

float depth_at(ScreenTriangle t, vec2 slopes, ivec2 pixel) {
  vec2 offset = vec2(pixel * PIXEL + PIXEL / 2 - t.a);
  precise float depth = fma(slopes.x, offset.x, fma(slopes.y, offset.y, t.depths.x));
  return clamp(depth, t.depths.x, max(t.depths.y, t.depths.z));
}

#endif
