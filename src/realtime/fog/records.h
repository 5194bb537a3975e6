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
  uint node_count;
};

// The values of the variant `fog_volume_kind`. It is 0 with no volumes.
SHARED_CONSTANT uint HARD_FOG_VOLUMES = 1u;
SHARED_CONSTANT uint SOFT_FOG_VOLUMES = 2u;  // Some are.

// A node of a tree of boxes round the volumes. Its first child follows it, so a walk needs no stack. The nodes come
// before the faces in their buffer.
struct FogNode {
  vec3 low;
  uint medium;  // 0 unless it is a leaf.
  vec3 high;
  uint after;  // The first node that is not below it.
};
SHARED_SIZE(FogNode, 32)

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
