// Where a pixel's ray meets the triangle that the rasteriser found there, and how that moves from pixel to pixel.
#ifndef RUSHLIGHT_REALTIME_SURFACES_HIT_GLSL
#define RUSHLIGHT_REALTIME_SURFACES_HIT_GLSL

#include "gpu_scene/world.glsl"
#include "realtime/view.h"

struct Hit {
  Triangle triangle;
  vec3 weights;  // Of the corners.
  vec3 weights_dx;
  vec3 weights_dy;
  float depth;
  vec3 position;
  vec3 edge1;
  vec3 edge2;
  vec3 face_normal;  // Out of the front.
};

float handedness_of(Instance instance) {
  return (instance.flags & MIRRORED) != 0u ? -1.0 : 1.0;
}

// Scaled first, so that the vector may be of any size that a float can hold.
vec3 unit_or(vec3 v, vec3 fallback) {
  return normalize_or(v / max(max_component(abs(v)), 1e-37), fallback);
}

Hit find_hit(World world, View view, uint triangle_id, vec2 pixel) {
  Hit hit;
  hit.triangle = find_triangle(world, triangle_id);
  Instance instance = hit.triangle.instance;
  mat3 local = read_positions(world, hit.triangle.mesh.positions, hit.triangle.vertices);
  vec3 corner = relative_to(instance.position, view.origin) + instance.linear * local[0];
  hit.edge1 = instance.linear * (local[1] - local[0]);
  hit.edge2 = instance.linear * (local[2] - local[0]);
  vec3 doubled_area = cross(hit.edge1, hit.edge2);
  vec3 normal = unit_or(doubled_area, -view.axes[2]);
  hit.face_normal = normal * handedness_of(instance);

  // Corners were snapped for the rasteriser, so the ray can pass just outside, or graze the plane.
  ViewRay ray = ray_through(view, pixel);
  float slope = dot(ray.direction, normal);
  const float least_slope = 1e-7;  // About the rounding of a dot product.
  slope = abs(slope) > least_slope ? slope : least_slope;
  vec3 depths = dot(corner, view.axes[2]) + vec3(0.0, dot(hit.edge1, view.axes[2]), dot(hit.edge2, view.axes[2]));
  hit.depth = clamp(dot(corner - ray.origin, normal) / slope, -max_component(-depths), max_component(depths));
  hit.depth = max(hit.depth, view.near_plane);
  hit.position = ray.origin + hit.depth * ray.direction;

  // Takes a step in the plane to the change in the second and third weights.
  mat2x3 dual = mat2x3(cross(hit.edge2, normal), cross(normal, hit.edge1)) / max(dot(doubled_area, normal), 1e-37);
  vec2 uv = (hit.position - corner) * dual;
  hit.weights = clamp(vec3(1.0 - uv.x - uv.y, uv), 0.0, 1.0);
  hit.weights /= hit.weights.x + hit.weights.y + hit.weights.z;

  // Ray differentials (Igehy 1999).
  float spread = view.footprint * (view.orthographic != 0u ? 1.0 : hit.depth);
  vec3 right = view.axes[0] * (spread / view.focal.x);
  vec3 down = (view.axes[1] * spread - view.skew * right) / view.focal.y;
  const float widest_step = 1e6;  // In triangles. Wider ones read the same mip level, and could overflow.
  vec2 uv_dx = clamp((right - ray.direction * (dot(right, normal) / slope)) * dual, -widest_step, widest_step);
  vec2 uv_dy = clamp((down - ray.direction * (dot(down, normal) / slope)) * dual, -widest_step, widest_step);
  hit.weights_dx = vec3(-uv_dx.x - uv_dx.y, uv_dx);
  hit.weights_dy = vec3(-uv_dy.x - uv_dy.y, uv_dy);
  return hit;
}

#endif
