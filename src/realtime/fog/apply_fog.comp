#version 460
#include "realtime/fog/inscattering.glsl"
#include "realtime/surfaces/surfaces.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

ARGUMENTS {
  Fog fog;
  View view;
};

OUTPUT(rgba32f) image2D light;

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, view.size))) return;
  FogRay ray = fog_ray(fog, view, pixel, depth_at(pixel));
  float kept = transmittance(fog, ray.origin, ray.direction, ray.metres);
  imageStore(light, pixel,
             imageLoad(light, pixel) * kept + vec4(inscattering_at(fog, pixel, ray.metres).light, 1.0 - kept));
}
