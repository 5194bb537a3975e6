// What a ray's hit is made of.
#ifndef RUSHLIGHT_REALTIME_PATHS_RAY_SURFACE_GLSL
#define RUSHLIGHT_REALTIME_PATHS_RAY_SURFACE_GLSL

#include "gpu_scene/rays/ray.glsl"
#include "optics/absorption.h"
#include "realtime/surfaces/resolve.glsl"

vec3 clear_of_surface(vec3 position, vec3 normal, float size) {
  return position + normal * (2e-5 * (max_component(abs(position)) + size));
}

struct RaySurface {
  Triangle triangle;
  vec3 position;  // A little clear of it.
  vec3 behind;    // The same, on its far side.
  bool is_back;
  bool bounds_volume;
  vec3 normal;  // Of the triangle, on the ray's side.
  MaterialSample sampled;
  vec3 emission;  // Towards the ray, before `emission.scale`.
};

// `spread` is how fast the ray widens, and `maps` has a bit for each map to read.
RaySurface surface_of_hit(World world, FarPoint origin, Ray ray, RayHit hit, float spread, uint maps) {
  RaySurface met;
  met.triangle = find_triangle(world, hit.triangle_id);
  Instance instance = met.triangle.instance;
  mat3 corners = instance.linear * read_positions(world, met.triangle.mesh.positions, met.triangle.vertices);
  mat2x3 edges = mat2x3(corners[1] - corners[0], corners[2] - corners[0]);
  met.normal = unit_or(cross(edges[0], edges[1]), -ray.direction) * handedness_of(instance);
  bool from_behind = dot(met.normal, ray.direction) > 0.0;
  met.normal *= from_behind ? -1.0 : 1.0;
  met.is_back = from_behind;
  met.bounds_volume = is_volume(world.materials.at[instance.material].factors);
  vec2 lengths = vec2(length(edges[0]), length(edges[1]));
  vec2 footprint = min(hit.t * spread / lengths, 1.0);
  met.sampled = sample_maps(
      world, met.triangle,
      mat3(vec3(1.0 - hit.uv.x - hit.uv.y, hit.uv), vec3(0.0, footprint.x, 0.0), vec3(0.0, 0.0, footprint.y)), maps);
  if (has_decals) {
    apply_decals(world, instance,
                 DecalPoint(corners[0] + edges * hit.uv, from_behind ? -met.normal : met.normal, edges[0] * footprint.x,
                            edges[1] * footprint.y),
                 met.sampled);
  }
  bool glows = !is_unlit(met.sampled) && (!from_behind || (instance.flags & DOUBLE_SIDED) != 0u);
  met.emission = glows ? met.sampled.factors.emission : vec3(0.0);
  // From the triangle's own corners, the point is on its plane however long the ray was.
  vec3 position = relative_to(instance.position, origin) + corners[0] + edges * hit.uv;
  float size = 0.05 * (length(corners[0]) + lengths.x + lengths.y);
  met.position = clear_of_surface(position - ray.direction * (1e-4 * hit.t), met.normal, size);
  met.behind = clear_of_surface(position, -met.normal, size);
  return met;
}

// On the ray's side.
vec3 smooth_normal_of(World world, RaySurface met, RayHit hit) {
#ifdef CODED_SURFACES
  vec3 coded = met.sampled.coded_normal;
  if (coded != vec3(0.0)) return dot(coded, met.normal) < 0.0 ? -coded : coded;
#endif
  Hit on_triangle;
  on_triangle.triangle = met.triangle;
  on_triangle.weights = vec3(1.0 - hit.uv.x - hit.uv.y, hit.uv);
  on_triangle.face_normal = met.normal;
  vec3 normal = smooth_normal(world, on_triangle);
  return dot(normal, met.normal) < 0.0 ? -normal : normal;
}

#endif
