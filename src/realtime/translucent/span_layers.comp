#version 460
#include "realtime/tile_lights/spans.glsl"
#include "realtime/translucent/shown_layers.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

ARGUMENTS {
  World world;
  Layers layers;
  WordsOut spans;
  View view;
};

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, view.size))) return;
  vec2 span = NO_SPAN;
  for (uint place = first_layer(layers, pixel); place != ABSENT; place = layers.nodes.at[place].next) {
    float depth = find_hit(world, view, layers.nodes.at[place].triangle_id, vec2(pixel) + 0.5).depth;
    // A span must have some length to gather light along.
    float margin = 8.0 * pixel_size_at(view, depth) + 1e-4 * abs(depth);
    span = vec2(min(span.x, depth - margin), max(span.y, depth + margin));
  }
  if (span.x < span.y)
    include_span(spans, view.size, pixel, span * length(ray_through(view, vec2(pixel) + 0.5).direction));
}
