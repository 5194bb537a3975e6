#version 460
// Makes each lamp relative to the camera, and finds the sphere that holds its light.
#include "gpu_scene/lights/lights.glsl"

layout(local_size_x = 64) in;

ARGUMENTS {
  LampsIn lamps;
  PlacedLampsOut placed;
  VectorsOut bounds;
  FarPoint origin;
  float scale;
  uint count;
};

void main() {
  if (THREAD_INDEX >= count) return;
  Lamp lamp = lamps.at[THREAD_INDEX];
  vec3 position = relative_to(lamp.position, origin);
  bool bounded = lamp.range > 0.0 && lamp.range < BOUNDLESS;
  placed.at[THREAD_INDEX] =
      PlacedLamp(position, lamp.source.inverse_range_squared, lamp.source.strength * scale, lamp.source.kind);

  // The smallest sphere round a cone passes through its tip if it is narrow, and stands on its rim if it is wide.
  vec4 sphere = vec4(position, lamp.range);
  if (bounded && lamp.source.kind == LIGHT_SPOT) {
    float cosine = max(lamp.source.cos_outer, 0.0);
    vec2 along_and_radius = cosine > sqrt(0.5) ? vec2(0.5 / cosine) : vec2(cosine, sqrt(1.0 - cosine * cosine));
    sphere =
        vec4(position + lamp.source.direction * (along_and_radius.x * lamp.range), along_and_radius.y * lamp.range);
  }
  bounds.at[THREAD_INDEX] = sphere;
}
