#version 460
// Traces the reflected rays that the picture could not answer through the scene itself.
#include "gpu/work_list.glsl"
#include "realtime/paths/paths.glsl"
#include "realtime/reflections/emitter_highlights.glsl"
#include "realtime/reflections/lost_ray.glsl"

layout(local_size_x = 64) in;

ARGUMENTS {
  PathScene scene;
  LightTree sampled_tree;
  WorkListIn lost;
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
  LostRay from = read_lost_ray(view, entry);
  PathLight path =
      trace_path(scene, rules, sky, from.ray, from.mask, from.spread, 0.0, entry.x + view.tick * 0x9e3779b9u);
  if (path.glow != vec3(0.0)) {
    HighlightSplit split = split_highlights(sampled_tree, from.position, from.roughness);
    path.light += finite_light(path.glow * reflected_highlight_share(split, path.inverse_luminance));
  }
  imageStore(rays, from.pixel,
             vec4(path.escaped ? glossy_sky(sky, from.ray.direction, from.roughness) : path.light, path.is_finished));
  imageStore(path_ends, from.pixel, uvec2(path.escaped ? 0u : packUnorm4x8(sqrt(path.albedo).rgbb), entry.y).xyxy);
}
