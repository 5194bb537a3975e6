#version 460
// Traces each ray of a round. In the first, it also starts them at the cameras.
#include "gpu_scene/rays/trace.glsl"
#include "realtime/ray_cast/cast.glsl"

layout(local_size_x = 64) in;

ARGUMENTS {
  World world;
  Trees trees;
  CastViewsIn views;
  QuadsOut rays;
  QuadsOut hits;
  TreeTops tops;
  CastRules rules;
};

SeenRay camera_ray(uint place) {
  ivec3 texel = texel_of(rules, place);
  CastView view = views.at[texel.z];
  vec2 within = rules.is_jittered != 0u ? whitted_point(rules.sample_index, rules.samples) : vec2(0.5);
  LensRay ray = sample_lens(view.lens, view.axes, texel.xy, within, 0u, 0u);
  float scale = length(ray.direction), pixel_size = 1.0 / abs(view.lens.focal.y);
  bool is_parallel = view.lens.orthographic != 0u;
  bool exists = ray.exists && all(lessThan(texel.xy, rules.size));
  return SeenRay(view.origin + ray.origin + view.near_plane * ray.direction, place, ray.direction / scale,
                 is_parallel ? 0.0 : pixel_size / scale, vec3(1.0),
                 is_parallel ? pixel_size : pixel_size * view.near_plane,
                 exists ? SEEN_STRAIGHT | SEEN_FORWARD : SEEN_NOTHING, ABSENT, ABSENT, 0.0);
}

void main() {
  if (THREAD_INDEX >= rays_in_round(rules, QuadsIn(rays))) return;
  SeenRay ray;
  if (rules.round == 0u) {
    ray = camera_ray(THREAD_INDEX);
    write_seen_ray(rays, THREAD_INDEX, ray);
  } else {
    ray = read_seen_ray(QuadsIn(rays), THREAD_INDEX);
  }
  if ((ray.flags & SEEN_NOTHING) != 0u) return;
  RayHit passed = NO_HIT;
  passed.triangle_id = ray.passed_id;
  passed.order = ray.passed_order;
  int steps = tops.most_steps;
  RayHit hit = search_trees(
      world, trees, tops, ray_to(ray.origin, ray.direction, reach_of(ray, views, texel_of(rules, ray.place).z)),
      RAY_OPAQUE | RAY_TRANSLUCENT | ((ray.flags & SEEN_STRAIGHT) != 0u ? RAY_SKIPS_BACKS : 0u), false, passed, steps);
  hits.at[THREAD_INDEX] = uvec4(hit.triangle_id, floatBitsToUint(vec2(hit.t, hit.order)), hit.from_behind);
}
