// The pixel whose ray stands for a cell in this frame.
#ifndef RUSHLIGHT_REALTIME_FOG_CELLS_GLSL
#define RUSHLIGHT_REALTIME_FOG_CELLS_GLSL

#include "realtime/fog/media.glsl"
#include "realtime/noise.glsl"

ivec2 cell_counts(Fog fog, View view) {
  return (view.size - 1) / fog.media.header.cell + 1;
}

ivec2 pixel_of(Fog fog, View view, ivec2 cell) {
  int side = fog.media.header.cell;
  return min(side * cell + ivec2(noise_at(view, cell.yx + 7) * float(side)), view.size - 1);
}

#endif
