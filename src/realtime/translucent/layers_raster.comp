#version 460
#include "realtime/raster/compute_raster.glsl"
#include "realtime/translucent/layers.glsl"
#include "realtime/visibility/visibility.glsl"

ARGUMENTS {
  RasterWork work;
  Visibility opaque;
  WordsOut heads;
  NodesOut nodes;
};

const bool emit_takes_weights = false;
const bool emit_is_slow = true;

void emit(ivec2 texel, float depth, uint triangle_id, vec3 corner_weights) {
  push_layer(heads, nodes, texel, depth, triangle_id, visible_at(opaque, texel).depth);
}

#include "realtime/raster/compute_raster_main.glsl"
