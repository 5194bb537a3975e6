#version 460
#include "realtime/clusters/seen_lamps.glsl"
#include "realtime/view.h"

ARGUMENTS {
  Lights lights;
  SeenLamps areas;
  View view;
  uint count;
};

OUTPUT(r32f) image2D depths;
OUTPUT(rgba32f) writeonly image2D light;

void main() {
  ivec2 pixel = min(ivec2(gl_GlobalInvocationID.xy), view.size - 1);
  float depth = imageLoad(depths, pixel).x;
  uint seen = seen_lamp(lights, areas, count, view, ray_through(view, vec2(pixel) + 0.5), depth);
  if (seen == ABSENT || pixel != ivec2(gl_GlobalInvocationID.xy)) return;
  imageStore(depths, pixel, vec4(depth));
  imageStore(light, pixel, vec4(lights.placed.at[seen].strength, 1.0));
}
