#version 460
#include "realtime/raster/hardware_raster.glsl"

ARGUMENTS {
  RasterWork work;
};

layout(location = 0) out uint visible_id;

void main() {
  discard_if_cut_out(work.world);
  visible_id = triangle_id;
}
