// A ray against an instance that is an exact sphere.
#ifndef RUSHLIGHT_GPU_SCENE_RAYS_SPHERE_GLSL
#define RUSHLIGHT_GPU_SCENE_RAYS_SPHERE_GLSL

#include "gpu_scene/rays/ray.glsl"

// In the space of its mesh.
float sphere_radius(Instance instance) {
  return instance.sphere.w / instance.scale;
}

// Of a point of the unit sphere, as the tessellated shape has them.
vec2 sphere_uv(vec3 point) {
  return vec2(0.5 + (point.xz == vec2(0.0) ? 0.0 : atan(point.x, point.z)) / (2.0 * PI),
              acos(clamp(point.y, -1.0, 1.0)) / PI);
}

bool is_sphere_hole(World world, Instance instance, vec3 point) {
  Map map = world.materials.at[instance.material].maps[MAP_BASE_COLOR];
  vec2 place = map_coordinates(map, vec3(uses_second_uvs(map) ? vec2(0.0) : sphere_uv(point), 1.0));
  float alpha = world.materials.at[instance.material].factors.base_color.a;
  mat3 corners = mat3(place, alpha, place, alpha, place, alpha);
  Cutout cutout = cutout_on_triangle(world, cutout_of(world, instance), corners);
  return is_cut_out(world, cutout, corners[0]);
}

// Takes the sphere's first hit that is better than `hit`. `origin` and `direction` are the ray's in the mesh's space.
// It works from the line's nearest point, and takes the root that would cancel from the product of the two (Haines et
// al. 2019, "Precision Improvements for Ray/Sphere Intersection").
void test_sphere(World world, uint slot, vec3 origin, vec3 direction, Ray ray, uint mask, RayHit passed,
                 inout RayHit hit) {
  Instance instance = world.instances.at[slot];
  float radius = sphere_radius(instance);
  float inverse_length = inversesqrt(dot(direction, direction));
  vec3 from = origin / radius;
  vec3 along = direction * inverse_length;
  float middle = -dot(from, along);
  vec3 nearest = from + middle * along;
  float inside = 1.0 - dot(nearest, nearest);
  if (!(inside > 0.0)) return;
  float half_chord = sqrt(inside);
  float larger = middle + (middle < 0.0 ? -half_chord : half_chord);
  float smaller = (dot(from, from) - 1.0) / larger;
  vec2 roots = vec2(min(smaller, larger), max(smaller, larger)) * (radius * inverse_length);
  [[dont_unroll]] for (int side = 0; side < 2; ++side) {
    bool leaves = side == 1;
    RayHit candidate = candidate_hit(instance.first_id * MESHLET_SIZE, leaves ? roots.y : roots.x, vec2(0.0), leaves,
                                     slot, instance.flags);
    if (!is_better_hit(candidate, instance.flags, ray, mask, passed, hit)) continue;
    vec3 point = nearest + along * (leaves ? half_chord : -half_chord);
    if ((instance.flags & MASKED) == 0u || !is_sphere_hole(world, instance, point)) hit = candidate;
  }
}

#endif
