// The prelude of the GPU's records, which both C++ and GLSL read (see optics/shared.h). Their structs have the same
// layout in both: four-byte parts, with no padding.
#ifndef RUSHLIGHT_GPU_SCENE_SHARED_H
#define RUSHLIGHT_GPU_SCENE_SHARED_H

#include "optics/shared.h"

#ifdef __cplusplus
#define GPU_SCENE_BEGIN            \
  namespace rushlight::gpu_scene { \
  using namespace optics;
#else
#define GPU_SCENE_BEGIN
#endif

GPU_SCENE_BEGIN

SHARED_CONSTANT uint ABSENT = 0xffffffffu;

// A position in doubles, as the sum of two floats.
struct FarPoint {
  vec3 high;
  vec3 low;
};

#ifdef __cplusplus
inline FarPoint far_point(dvec3 position) {
  // Volatile, because g++ 12's vectoriser drops a round trip through float.
  const volatile float x = static_cast<float>(position.x);
  const volatile float y = static_cast<float>(position.y);
  const volatile float z = static_cast<float>(position.z);
  const vec3 high(+x, +y, +z);
  return {high, position - dvec3(high)};
}
#else
vec3 relative_to(FarPoint point, FarPoint origin) {
  precise vec3 offset = (point.high - origin.high) + (point.low - origin.low);
  return offset;
}
#endif

SHARED_END
#endif
