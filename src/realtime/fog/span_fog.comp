#version 460
#include "realtime/fog/cells.glsl"
#include "realtime/surfaces/surfaces.glsl"
#include "realtime/tile_lights/spans.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

ARGUMENTS {
  Fog fog;
  WordsOut spans;
  View view;
};

void main() {
  ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(cell, cell_counts(fog, view)))) return;
  ivec2 pixel = pixel_of(fog, view, cell);
  vec2 span = foggy_span(fog, fog_ray(fog, view, pixel, depth_at(pixel)));
  if (span.x < span.y) include_span(spans, view.size, pixel, span);
}
