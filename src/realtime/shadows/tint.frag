#version 460
#include "realtime/raster/hardware_raster.glsl"
#include "realtime/shadows/tint.glsl"

ARGUMENTS {
  RasterWork work;
  WordsOut tints;
};

void main() {
  discard_if_cut_out(work.world);
  if (gl_HelperInvocation) return;
  add_tint(work.world, tints, ivec2(gl_FragCoord.xy), gl_FragCoord.z, triangle_id, corner_weights);
}
