#version 460
// The depth at which each pixel's ray meets the trees.
#include "gpu_scene/rays/trace.glsl"
#include "realtime/view.h"

layout(local_size_x = 8, local_size_y = 8) in;

ARGUMENTS {
  World world;
  Trees trees;
  TreeTops tops;
  View view;
};

OUTPUT(r32f) writeonly image2D depths;

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, view.size))) return;
  ViewRay ray = ray_through(view, vec2(pixel) + 0.5);
  RayHit hit = trace_ray(world, trees, tops, ray_to(ray.origin + ray.direction * view.near_plane, ray.direction, 1e30),
                         RAY_OPAQUE, false);
  imageStore(depths, pixel, vec4(hit.triangle_id >= UNFINISHED ? 0.0 : view.near_plane + hit.t));
}
