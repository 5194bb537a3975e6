#version 460
// Writes each instance that stops rays as a VkAccelerationStructureInstanceKHR.
#include "gpu_scene/rays/hardware/records.h"
#include "gpu_scene/records.glsl"

layout(local_size_x = 64) in;

BUFFER(Bottoms, BottomStructure, 4);

ARGUMENTS {
  InstancesIn instances;
  BottomsIn bottoms;
  WordsIn members;  // Their slots.
  QuadsOut placed;
  FarPoint origin;
  uint count;
};

const uint FORCE_NO_OPAQUE = 8u;  // Of VkGeometryInstanceFlagsKHR.
const uint UNMET_MASK = 128u;     // No ray has it. Mesa takes an instance whose mask is 0 for an inactive one.
// A sphere touches its box, and the driver's rounding must not lose the rays that graze it there.
const float SPHERE_BOX_MARGIN = 1.01;

void main() {
  if (THREAD_INDEX >= count) return;
  uint slot = members.at[THREAD_INDEX];
  BottomStructure bottom = bottoms.at[slot];
  Instance instance = instances.at[slot];
  float scale = bottom.first_triangle == ABSENT ? SPHERE_BOX_MARGIN * instance.sphere.w / instance.scale : 1.0;
  // Vulkan takes only transforms that have an inverse.
  bool has_inverse = abs(determinant(instance.linear)) > LEAST_DETERMINANT;
  mat3 linear = has_inverse ? instance.linear * scale : mat3(1.0);
  uint mask = has_inverse ? instance.flags & MASK_FLAGS : UNMET_MASK;
  mat3x4 rows = transpose(mat4x3(linear[0], linear[1], linear[2], relative_to(instance.position, origin)));
  for (uint row = 0u; row < 3u; ++row) placed.at[4u * THREAD_INDEX + row] = floatBitsToUint(rows[row]);
  placed.at[4u * THREAD_INDEX + 3u] =
      uvec4(slot | mask << 24u, (instance.flags & MASKED) != 0u ? FORCE_NO_OPAQUE << 24u : 0u, bottom.address);
}
