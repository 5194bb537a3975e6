#version 460
// Lists more rays for each pixel of a penumbra. With its first they are spread over the sun's disc.
#include "gpu/work_list.glsl"
#include "realtime/sun_rays/aiming.glsl"

layout(local_size_x = PENUMBRA_PIXELS_IN_GROUP) in;

ARGUMENTS {
  Lights lights;
  WorkListIn penumbra;
  ShadowRays list;
  View view;
  uint sun;
  uvec2 limits;
};

void main() {
  if (THREAD_INDEX >= penumbra.count) return;
  ivec2 pixel = ivec2(penumbra.at[THREAD_INDEX]);
  SunAim aim = aim_at(view, pixel, surface_at(view, pixel, depth_at(pixel)), lights.suns.at[sun].source);
  uint rays = rays_in_penumbra(penumbra.count, limits);
  // The turns are even, since most edges are straight.
  vec2 stride = vec2(1.0 / float(rays + 1u), 0.618034);
  for (uint ray = 0u; ray < rays; ++ray)
    add_sun_ray(list, THREAD_INDEX * rays + ray, aim, fract(noise_at(view, pixel) + float(ray + 1u) * stride));
}
