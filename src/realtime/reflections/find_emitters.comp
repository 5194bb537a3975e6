#version 460
// Traces reflected rays through the scene only for their share of the emitters' highlights.
#include "gpu/work_list.glsl"
#include "gpu_scene/rays/trace.glsl"
#include "realtime/paths/ray_surface.glsl"
#include "realtime/reflections/emitter_highlights.glsl"
#include "realtime/reflections/lost_ray.glsl"

layout(local_size_x = 64) in;

ARGUMENTS {
  World world;
  Trees trees;
  LightTree tree;
  WorkListIn lost;
  TreeTops tops;
  View view;
  float emission_scale;
};

OUTPUT(rgba32f) writeonly image2D found_glow;

void main() {
  if (THREAD_INDEX >= lost.count) return;
  LostRay from = read_lost_ray(view, lost.at[THREAD_INDEX]);
  Ray ray = ray_to(from.origin, from.direction, 1e30);
  // On a rough surface, a bulb shows by its lamp's own highlight.
  RayHit hit =
      trace_ray(world, trees, tops, ray, from.roughness < SHARP_ROUGHNESS ? RAY_OPAQUE : RAY_OPAQUE_CASTERS, false);
  vec3 light = vec3(0.0);
  if (hit.triangle_id < UNFINISHED && is_in_light_tree(tree, hit.instance)) {
    RaySurface met = surface_of_hit(world, tops.origin, ray, hit, from.spread, 1u << MAP_EMISSION);
    vec3 emission = world.materials.at[met.triangle.instance.material].factors.emission * emission_scale;
    light = met.emission * emission_scale *
            reflected_highlight_share(split_highlights(tree, from.position, from.roughness),
                                      inverse_luminance_of(emission));
  }
  imageStore(found_glow, from.pixel, vec4(finite_light(light), 0.0));
}
