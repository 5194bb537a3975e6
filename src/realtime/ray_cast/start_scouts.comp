#version 460
// Starts paths through random pixels of random views. Where they go after their first surface, the cache gets cells.
#include "realtime/noise.glsl"
#include "realtime/paths/path_lists.glsl"
#include "realtime/ray_cast/cast.glsl"

layout(local_size_x = 64) in;

ARGUMENTS {
  CastViewsIn views;
  WorkListOut starts;
  ivec2 size;
  uint view_count;
  uint count;
  uint pass;
};

void main() {
  if (THREAD_INDEX >= count) return;
  uint seed = mix_bits(pass * count + THREAD_INDEX);
  vec3 u = random_triple(seed);
  CastView view = views.at[min(uint(u.z * float(view_count)), view_count - 1u)];
  LensRay ray = lens_ray(view.lens, view.axes, u.xy * vec2(size));
  if (!ray.exists) return;
  start_path(starts, PathStart(view.origin + ray.origin + view.near_plane * ray.direction, normalize(ray.direction),
                               0.0, PATH_TURNS, ABSENT, THREAD_INDEX, seed));
}
