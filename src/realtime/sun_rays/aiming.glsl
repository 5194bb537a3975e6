// Aims rays from the opaque surfaces at a sun's disc.
#include "gpu_scene/lights/lights.glsl"
#include "realtime/noise.glsl"
#include "realtime/sun_rays/sun_rays.glsl"
#include "realtime/surfaces/ray_origin.glsl"

struct SunAim {
  vec3 origin;
  ShadowDisc disc;
  uint unseen_layers;
};

SunAim aim_at(View view, ivec2 pixel, Surface surface, LightSource sun) {
  return SunAim(shadow_ray_origin(view, pixel, surface, -sun.direction),
                shadow_disc(sun, -sun.direction, surface.face_normal), sun.unseen_layers);
}

// `u` is a share of a turn round the disc, and of its area.
void add_sun_ray(ShadowRays list, uint result, SunAim aim, vec2 u) {
  vec4 ray = shadow_disc_ray(aim.disc, unit_at(2.0 * PI * u.x) * sqrt(u.y));
  add_shadow_ray(list, result, aim.origin, ray.xyz, BOUNDLESS, aim.unseen_layers);
}
