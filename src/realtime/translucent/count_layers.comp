#version 460
#include "realtime/translucent/layers.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

ARGUMENTS {
  Layers layers;
};

OUTPUT(r32ui) writeonly uimage2D counts;

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, imageSize(counts)))) return;
  uint count = 0u;
  for (uint place = first_layer(layers, pixel); place != ABSENT; place = layers.nodes.at[place].next) ++count;
  imageStore(counts, pixel, uvec4(count));
}
