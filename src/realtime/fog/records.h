// Fog as the GPU holds it.
#ifndef RUSHLIGHT_REALTIME_FOG_RECORDS_H
#define RUSHLIGHT_REALTIME_FOG_RECORDS_H

#include "gpu_scene/fog/records.h"
#include "realtime/shared.h"

REALTIME_BEGIN

// The media follow it. The first is the fog of the settings, which has no shape, and the rest are volumes.
struct FogHeader {
  uint medium_count;  // 0 if there is no fog.
  float height;       // Above the camera.
  float falloff;
  float distance;
  int cell;  // Scattering is found for one pixel in each square of this side.
};

// One of the passes in which a frame samples the traced lights.
struct FogPass {
  uint number;
  uint count;
  uint sun_rays;  // For each cell.
  uint lamp_rays;
  uint has_shadows;
};

SHARED_END
#endif
