// A reflected ray that the picture could not answer.
#ifndef RUSHLIGHT_REALTIME_REFLECTIONS_LOST_RAY_GLSL
#define RUSHLIGHT_REALTIME_REFLECTIONS_LOST_RAY_GLSL

#include "realtime/paths/ray_surface.glsl"
#include "realtime/reflections/lobe.glsl"
#include "realtime/surfaces/surfaces.glsl"

struct LostRay {
  ivec2 pixel;
  vec3 position;
  float roughness;
  Ray ray;
  uint mask;     // What it meets.
  float spread;  // How fast it widens.
};

// `entry` has a pixel and a direction.
LostRay read_lost_ray(View view, uvec2 entry) {
  ivec2 pixel = ivec2(entry.x & 0xffffu, entry.x >> 16u);
  float depth = depth_at(pixel);
  Surface surface = surface_at(view, pixel, depth);
  float roughness = traced_lobe(surface).roughness;
  float pixel_size = pixel_size_at(view, depth);
  vec3 origin = clear_of_surface(surface.position + surface.bsdf.to_eye * (0.25 * pixel_size), surface.face_normal,
                                 1e3 * pixel_size);
  // On a rough surface, a bulb shows by its lamp's own highlight.
  return LostRay(pixel, surface.position, roughness, ray_to(origin, unpack_direction(entry.y), 1e30),
                 roughness < SHARP_ROUGHNESS ? RAY_OPAQUE : RAY_OPAQUE_CASTERS,
                 square(roughness) + 1.0 / abs(view.focal.y));
}

#endif
