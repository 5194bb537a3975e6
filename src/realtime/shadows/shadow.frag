#version 460
#include "realtime/raster/hardware_raster.glsl"

ARGUMENTS {
  RasterWork work;
};

void main() {
  discard_if_cut_out(work.world);
}
