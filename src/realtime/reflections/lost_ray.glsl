// A reflected ray that the picture could not answer.
#ifndef RUSHLIGHT_REALTIME_REFLECTIONS_LOST_RAY_GLSL
#define RUSHLIGHT_REALTIME_REFLECTIONS_LOST_RAY_GLSL

#include "realtime/reflections/lobe.glsl"
#include "realtime/surfaces/ray_origin.glsl"

struct LostRay {
  ivec2 pixel;
  vec3 position;
  float roughness;
  vec3 origin;
  vec3 direction;
  float spread;  // How fast it widens.
};

// `entry` has a pixel and a direction.
LostRay read_lost_ray(View view, uvec2 entry) {
  ivec2 pixel = ivec2(entry.x & 0xffffu, entry.x >> 16u);
  float depth = depth_at(pixel);
  Surface surface = surface_at(view, pixel, depth);
  float roughness = lobe_roughness(surface.bsdf, top_glossy_lobe(surface.bsdf));
  vec3 direction = unpack_direction(entry.y);
  return LostRay(pixel, surface.position, roughness, shadow_ray_origin(view, pixel, surface, direction), direction,
                 square(roughness) + 1.0 / abs(view.focal.y));
}

#endif
