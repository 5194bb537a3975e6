// A billboard as it lies in the picture, and the bits that say which lines of tiles it touches.
#ifndef RUSHLIGHT_REALTIME_BILLBOARDS_SPLATS_GLSL
#define RUSHLIGHT_REALTIME_BILLBOARDS_SPLATS_GLSL

#include "gpu/pass.glsl"
#include "realtime/billboards/records.h"

// A splat's quads. The rows are dotted with (pixel - View.center, 1).
const uint SPLAT_U = 0u;         // Over w, they give the place on the billboard. Then what, over w, gives the depth.
const uint SPLAT_V = 1u;         // Then one over the metres in which it fades.
const uint SPLAT_W = 2u;         // Then its opacity, which is negated if it is additive.
const uint SPLAT_COLOR = 3u;     // Then the footprint of a pixel: across,
const uint SPLAT_EMISSION = 4u;  // and up.
const uint SPLAT_PICTURE = 5u;

struct SplatBox {
  ivec2 first;  // Pixel.
  ivec2 last;
  float nearest;  // Depth.
  uvec2 slices;   // The first and the last that light it. With none, the first is higher.
};

uvec4 pack_box(SplatBox box) {
  return uvec4(box.first | box.last << 16, floatBitsToUint(box.nearest), box.slices.x | box.slices.y << 16u);
}

SplatBox unpack_box(uvec4 words) {
  return SplatBox(ivec2(words.xy & 0xffffu), ivec2(words.xy >> 16u), uintBitsToFloat(words.z),
                  uvec2(words.w & 0xffffu, words.w >> 16u));
}

// By rank: those in sight, from the nearest.
struct SortedSplats {
  WordsIn count;
  PairsIn order;  // Each one's key and number.
  QuadsIn boxes;
  QuadsIn line_bits;
};

// A bit for each of some ranks whose box touches both a column and a row, counted from `first_line`.
uvec4 splats_in(SortedSplats sorted, SplatLines lines, int first_line, int columns, ivec2 place, uint quad) {
  if (quad >= divide_up(sorted.count.at[0], SPLATS_IN_QUAD)) return uvec4(0u);
  uvec2 starts = uvec2(first_line + ivec2(place.x, columns + place.y)) * lines.quads;
  return sorted.line_bits.at[starts.x + quad] & sorted.line_bits.at[starts.y + quad];
}

// The pixel of an image of another size that lies at the same place.
ivec2 pixel_in(ivec2 size, View view, ivec2 pixel) {
  return min(size == view.size ? pixel : ivec2((vec2(pixel) + 0.5) * vec2(size) / vec2(view.size)), size - 1);
}

// `metres` is the distance from the eye, or in an orthographic view the depth. A slice's middle is at its number.
float slice_at(LightGrid grid, View view, float metres) {
  return ((view.orthographic != 0u ? metres : log2(max(metres, 1e-30))) - grid.first) * grid.slices_per_unit;
}

float metres_at(LightGrid grid, View view, float slice) {
  float value = grid.first + slice / grid.slices_per_unit;
  return view.orthographic != 0u ? value : exp2(value);
}

#endif
