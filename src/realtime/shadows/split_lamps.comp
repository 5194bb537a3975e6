#version 460
// Moves a share of each listed lamp from the traced lights to the compact list of the clustered ones.
#include "gpu_scene/lights/lights.glsl"
#include "realtime/shadows/records.h"

layout(local_size_x = 64) in;

BUFFER(LightShares, LightShare, 4);

ARGUMENTS {
  LightSharesIn shares;
  LampsIn lamps;
  VectorsIn bounds;
  PlacedLampsOut traced;
  LampsOut clustered_lamps;
  PlacedLampsOut clustered;
  VectorsOut clustered_bounds;
  uint count;
};

void main() {
  if (THREAD_INDEX >= count) return;
  LightShare listed = shares.at[THREAD_INDEX];
  PlacedLamp lamp = traced.at[listed.slot];
  traced.at[listed.slot].strength = lamp.strength * (1.0 - listed.share);
  lamp.strength *= listed.share;
  clustered.at[THREAD_INDEX] = lamp;
  clustered_lamps.at[THREAD_INDEX] = lamps.at[listed.slot];
  clustered_bounds.at[THREAD_INDEX] = bounds.at[listed.slot];
}
