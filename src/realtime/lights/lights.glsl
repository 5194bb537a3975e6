#ifndef RUSHLIGHT_REALTIME_LIGHTS_LIGHTS_GLSL
#define RUSHLIGHT_REALTIME_LIGHTS_LIGHTS_GLSL

#include "gpu/pass.glsl"
#include "realtime/lights/records.h"

BUFFER(Lamps, Lamp, 16);
BUFFER(PlacedLamps, PlacedLamp, 16);

layout(buffer_reference, scalar, buffer_reference_align = 16) readonly buffer Suns {
  uvec4 count;
  Sun at[];
};

struct Lights {
  LampsIn lamps;
  PlacedLampsIn placed;
  Suns suns;
};

#endif
