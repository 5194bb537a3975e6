#version 460
#include "realtime/shading/direct.glsl"
#include "realtime/surfaces/surfaces.glsl"

layout(local_size_x = 8, local_size_y = 16) in;

ARGUMENTS {
  Lights lights;
  Clusters clusters;
  Shadows shadows;
  Fog fog;
  View view;
};

OUTPUT(rgba32f) image2D light;

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, view.size))) return;
  float depth = depth_at(pixel);
  if (depth == NO_SURFACE) return;
  vec3 direct = direct_light(lights, clusters, shadows, fog, view, pixel, surface_at(view, pixel, depth));
  imageStore(light, pixel, imageLoad(light, pixel) + vec4(direct, 0.0));
}
