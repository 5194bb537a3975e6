#version 460
#include "realtime/raster/hardware_raster.glsl"
#include "realtime/translucent/layers.glsl"
#include "realtime/visibility/visibility.glsl"

ARGUMENTS {
  RasterWork work;
  Visibility opaque;
  WordsOut heads;
  NodesOut nodes;
};

void main() {
  discard_if_cut_out(work.world);
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  if (!gl_HelperInvocation)
    push_layer(heads, nodes, pixel, gl_FragCoord.z, triangle_id, visible_at(opaque, pixel).depth);
}
