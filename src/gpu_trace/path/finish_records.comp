#version 460
// Moves the light of training paths from their sums to their records.
#include "gpu_trace/path/guide_buffers.glsl"
#include "gpu_trace/records.h"

layout(local_size_x = 256) in;

ARGUMENTS {
  VectorsIn sums;
  GuideRecordsOut records;
  GuideSetup guide;
  uint size;
  uint sky_rays;    // A record's shadow rays are these,
  uint light_rays;  // these, and the suns'.
};

void main() {
  uint path = THREAD_INDEX / GUIDE_PATH_RECORDS;
  if (path >= size) return;
  uint first = (THREAD_INDEX % GUIDE_PATH_RECORDS + 1u) * guide.group_sums;
  vec3 arrived = vec3(0.0);
  float found = 0.0;
  for (uint part = 0u; part < guide.group_sums; ++part) {
    float light = sum_of(sums.at[(first + part) * size + path].rgb);
    if (part < guide.record_sums) {
      arrived[part < sky_rays ? GUIDE_SKY : part < sky_rays + light_rays ? GUIDE_LIGHTS : GUIDE_SUNS] += light;
    } else {
      found += light;
    }
  }
  records.at[THREAD_INDEX].arrived = arrived;
  records.at[THREAD_INDEX].found = found;
}
