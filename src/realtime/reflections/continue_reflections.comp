#version 460
// Traces the reflected rays that the picture could not answer through the scene itself.
#include "gpu/work_list.glsl"
#include "realtime/paths/paths.glsl"
#include "realtime/reflections/lobe.glsl"
#include "realtime/surfaces/surfaces.glsl"

layout(local_size_x = 64) in;

ARGUMENTS {
  PathScene scene;
  WorkListIn lost;  // A pixel and a direction.
  PathRules rules;
  SkyFactors sky;
  View view;
};

OUTPUT(rgba32f) writeonly image2D rays;  // The light without the ambient part. Alpha is 0 if the path is unfinished.
OUTPUT(rg32ui) writeonly uimage2D path_ends;  // The root of the albedo of what it met, and the direction.

void main() {
  if (THREAD_INDEX >= lost.count) return;
  // From the foot of the picture up, which starts the slow rays sooner in demo:street.
  uvec2 entry = lost.at[lost.count - 1u - THREAD_INDEX];
  ivec2 pixel = ivec2(entry.x & 0xffffu, entry.x >> 16u);
  float depth = depth_at(pixel);
  Surface surface = surface_at(view, pixel, depth);
  float roughness = traced_lobe(surface).roughness;
  float pixel_size = pixel_size_at(view, depth);
  Ray ray = ray_to(clear_of_surface(surface.position + surface.bsdf.to_eye * (0.25 * pixel_size), surface.face_normal,
                                    1e3 * pixel_size),
                   unpack_direction(entry.y), 1e30);
  // On a rough surface, a bulb shows by its lamp's own highlight.
  PathLight path = trace_path(scene, rules, sky, ray, roughness < SHARP_ROUGHNESS ? RAY_OPAQUE : RAY_OPAQUE_CASTERS,
                              square(roughness) + 1.0 / abs(view.focal.y), 0.0, entry.x + view.tick * 0x9e3779b9u);
  imageStore(rays, pixel,
             vec4(path.escaped ? glossy_sky(sky, ray.direction, roughness) : path.light, path.is_finished));
  imageStore(path_ends, pixel, uvec2(path.escaped ? 0u : packUnorm4x8(sqrt(path.albedo).rgbb), entry.y).xyxy);
}
