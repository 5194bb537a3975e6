#version 460
// Finds a sphere round each sphere or rectangle light itself.
#include "gpu_scene/lights/lights.glsl"

layout(local_size_x = 64) in;

ARGUMENTS {
  Lights lights;
  WordsIn areas;
  VectorsOut bounds;
  uint count;
};

void main() {
  if (THREAD_INDEX >= count) return;
  uint slot = areas.at[THREAD_INDEX];
  bounds.at[THREAD_INDEX] = vec4(lights.placed.at[slot].position, bounding_radius(lights.lamps.at[slot].source));
}
