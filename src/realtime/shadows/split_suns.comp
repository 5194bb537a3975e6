#version 460
// Lists the suns that rays shadow, with what the clustered lights leave of their strength.
#include "gpu_scene/lights/lights.glsl"
#include "realtime/shadows/records.h"

layout(local_size_x = 1) in;

BUFFER(LightShares, LightShare, 4);

layout(buffer_reference, scalar, buffer_reference_align = 4) writeonly buffer TracedSuns {
  uint count;
  Sun at[];
};

ARGUMENTS {
  LightSharesIn shares;
  Suns suns;
  TracedSuns traced;
  uint share_count;
};

void main() {
  uint count = 0u;
  for (uint index = 0u; index < suns.count; ++index) {
    Sun sun = suns.at[index];
    float share = 0.0;
    for (uint i = 0u; i < share_count; ++i) {
      if (shares.at[i].slot == sun.slot) share = shares.at[i].share;
    }
    sun.source.strength *= 1.0 - share;
    if (share < 1.0) traced.at[count++] = sun;
  }
  traced.count = count;
}
