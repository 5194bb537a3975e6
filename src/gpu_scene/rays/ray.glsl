// Rays, their hits, and which of two hits counts. None of it depends on what searches the scene.
#ifndef RUSHLIGHT_GPU_SCENE_RAYS_RAY_GLSL
#define RUSHLIGHT_GPU_SCENE_RAYS_RAY_GLSL

#include "gpu_scene/assets/cutout.glsl"
#include "gpu_scene/rays/records.h"
#include "optics/coplanar.h"

VARIANT(6) uint ray_features = 0u;  // The TREES_ bits of records.h.

// It counts from TreeTops.origin, and its direction may have any length. Its hits have start < t <= reach.
struct Ray {
  vec3 origin;
  vec3 direction;
  float reach;
  float start;
  uint leaving;        // The id of a triangle that it never hits, or ABSENT.
  uint unseen_layers;  // Those of its light or its camera: see optics/layer_masks.h.
};

Ray ray_to(vec3 origin, vec3 direction, float reach) {
  return Ray(origin, direction, reach, 0.0, ABSENT, 0u);
}

Ray masked_ray(Ray ray, uint unseen_layers) {
  ray.unseen_layers = unseen_layers;
  return ray;
}

// The head of a list of rays: see stream.glsl. Its user zeroes it, and then raises `count`.
layout(buffer_reference, scalar, buffer_reference_align = 16) buffer RayStream {
  uint count;
  uint fetched;
  uint unused[2];
};

// In place of a triangle: the ray ran out of steps, and nothing is known of it.
const uint UNFINISHED = ABSENT - 1u;

struct RayHit {
  uint triangle_id;  // ABSENT for a miss. An exact sphere has the id of its instance's first triangle.
  float t;
  vec2 uv;      // The weights of the second and third corners.
  float order;  // `t`, and a little more for a face that ranks behind others: see optics/coplanar.h.
  bool from_behind;
  uint instance;  // Its slot.
};

const RayHit NO_HIT = RayHit(ABSENT, 0.0, vec2(0.0), 0.0, false, ABSENT);

// More than any hit's `order` exceeds its `t` by.
const float MOST_ORDER_SHARE = (LAST_COPLANAR_RANK + 1.0) * COPLANAR_SHARE;

// What a search starts with. Every hit within reach comes before it.
RayHit miss_of(Ray ray) {
  return RayHit(ABSENT, ray.reach, vec2(0.0), ray.reach * (1.0 + MOST_ORDER_SHARE), false, ABSENT);
}

// Ties go to the higher id, so that no tree's shape decides them.
bool comes_before(float order, uint id, float other_order, uint other_id) {
  bool wins_tie = id + 1u > other_id + 1u;
  return wins_tie ? order <= other_order : order < other_order;
}

// For a triangle that the ray's line passes through: t, and a number that is negative from behind. The plane gives a
// better t than the weights do, which matters to a ray that starts just above a large floor. That of a sliver may give
// anything, so t is kept as near to the second corner's as the others allow.
vec2 distance_and_facing(mat3 corners, vec3 origin, vec3 direction) {
  vec3 offset = corners[1] - origin;
  mat2x3 edges = mat2x3(corners[0] - corners[1], corners[2] - corners[1]);
  vec3 normal = cross(edges[0], edges[1]);
  float facing = dot(normal, direction);
  float per_length = 1.0 / dot(direction, direction);
  float middle = dot(offset, direction) * per_length;
  float most = max(abs(dot(edges[0], direction)), abs(dot(edges[1], direction))) * per_length;
  return vec2(clamp(facing != 0.0 ? dot(normal, offset) / facing : middle, middle - most, middle + most), facing);
}

// `flags` are those of the instance.
RayHit candidate_hit(uint id, float t, vec2 uv, bool from_behind, uint instance, uint flags) {
  float rank = coplanar_rank((flags & (MASKED | BLENDED)) != 0u, from_behind);
  return RayHit(id, t, uv, t * (1.0 + COPLANAR_SHARE * rank), from_behind, instance);
}

// Whether a candidate takes the place of the best hit so far, unless it lies in a hole. It must lie behind `passed`.
bool is_better_hit(RayHit candidate, uint flags, Ray ray, uint mask, RayHit passed, RayHit best) {
  bool is_skipped = (mask & RAY_SKIPS_BACKS) != 0u && candidate.from_behind && (flags & DOUBLE_SIDED) == 0u;
  return candidate.t > ray.start && candidate.t <= ray.reach && candidate.triangle_id != ray.leaving && !is_skipped &&
         !overlooks(ray.unseen_layers, layers_of(flags)) &&
         comes_before(candidate.order, candidate.triangle_id, best.order, best.triangle_id) &&
         (passed.triangle_id == ABSENT ||
          comes_before(passed.order, passed.triangle_id, candidate.order, candidate.triangle_id));
}

// For an instance that is MASKED. `number` is the triangle's id, less the first of its instance.
bool is_hole(World world, uint instance_slot, uint number, vec2 uv) {
  Triangle triangle = triangle_of(world, instance_slot, number);
  mat3 corners;
  [[unroll]] for (int i = 0; i < 3; ++i) corners[i] =
      cutout_corner(world, triangle.instance, triangle.mesh, triangle.vertices[i]);
  Cutout cutout = cutout_on_triangle(world, cutout_of(world, triangle.instance), corners);
  vec3 weights = vec3(1.0 - uv.x - uv.y, uv);
  return is_cut_out(world, cutout, corners * weights, triangle.instance.first_id * MESHLET_SIZE + number, weights);
}

#endif
