#version 460
// Adds what gets along the shadow rays that met glass, a blended surface or one that casts no shadow.
#define TRACES_RAYS
#define MORE_BUFFERS \
  QuadsIn shadows;   \
  WorkListIn unsure; \
  VectorsOut sums;   \
  WordsOut faults
#define MORE_CONSTANTS uint size
#include "gpu/work_list.glsl"
// After the type of the list.
#include "gpu_trace/path/queues.glsl"
#include "gpu_trace/world/visibility.glsl"

layout(local_size_x = PATHS_IN_GROUP) in;

void main() {
  if (THREAD_INDEX >= unsure.count) return;
  uint index = unsure.at[THREAD_INDEX].x;
  ShadowTransmittance transmittance = transmittance_along(read_shadow_ray(shadows, size, index));
  uvec4 open = shadows.at[2u * size + index];
  UnshadowedLight light = UnshadowedLight(floats_of(open), floats_of(shadows.at[3u * size + index]),
                                          floats_of(shadows.at[4u * size + index]));
  sums.at[open.w] += vec4(shadowed_light(light, transmittance), 0.0);
  check_loops(faults);
}
