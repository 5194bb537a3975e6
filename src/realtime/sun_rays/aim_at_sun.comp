#version 460
// Lists one ray for each surface that the sun would light.
#include "realtime/sun_rays/aiming.glsl"

layout(local_size_x = 8, local_size_y = 16) in;

ARGUMENTS {
  Lights lights;
  ShadowRays list;
  View view;
  uint sun;
  float start;  // Nearer surfaces have cascades.
};

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, view.size))) return;
  uint place = place_of_pixel(view, pixel);
  float depth = depth_at(pixel);
  if (depth != NO_SURFACE) {
    Surface surface = surface_at(view, pixel, depth);
    LightSource source = lights.suns.at[sun].source;
    if (length(surface.position) >= start && evaluate_bsdf(surface.bsdf, -source.direction) != vec3(0.0)) {
      add_sun_ray(list, place, aim_at(view, pixel, surface, source), noise_at(view, pixel));
      return;
    }
  }
  list.results.at[place] = NO_SUN_RAY;
}
