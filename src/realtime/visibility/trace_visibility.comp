#version 460
// One camera's rows of a visibility buffer, for a lens that no rasteriser can draw.
#include "gpu_scene/rays/trace.glsl"
#include "optics/lens.h"

layout(local_size_x = 8, local_size_y = 8) in;

ARGUMENTS {
  World world;
  Trees trees;
  PairsOut samples;
  TreeTops tops;
  LensModel lens;
  mat3 axes;
  ivec2 size;
  float near_plane;
  uint unseen_layers;
};

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(pixel, size))) return;
  LensRay ray = lens_ray(lens, axes, vec2(pixel) + 0.5);
  if (!ray.exists) return;
  RayHit hit = trace_ray(world, trees, tops, Ray(ray.origin, ray.direction, 1e30, near_plane, ABSENT, unseen_layers),
                         RAY_OPAQUE | RAY_TRANSLUCENT | RAY_SKIPS_BACKS, false);
  if (hit.triangle_id < UNFINISHED)
    samples.at[pixel.y * size.x + pixel.x] = uvec2(hit.triangle_id, floatBitsToUint(near_plane / hit.t));
}
