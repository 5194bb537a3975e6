// Screens shadow rays against a short list of occluders. In a scene of a few objects, most fans pass them all, and most
// of the other rays need no tree.
#ifndef RUSHLIGHT_GPU_TRACE_WHITTED_OCCLUDERS_GLSL
#define RUSHLIGHT_GPU_TRACE_WHITTED_OCCLUDERS_GLSL

#include "gpu/pass.glsl"
#include "gpu_trace/whitted/occluder.h"

BUFFER(Occluders, Occluder, 16);

// All the rays of a fan lie within it.
struct FanBounds {
  vec3 origin;
  vec3 axis;
  vec2 spread;       // The cosine and the sine of a cone's half angle. A cosine of -1 is any direction.
  vec3 horizon;      // They rise from this plane, unless it is zero.
  uint left_sphere;  // The instance of a sphere that they all leave, or ABSENT.
};

// A bit for each occluder that one of a fan's rays may meet.
uint screen_fan(OccludersIn occluders, uint count, FanBounds bounds) {
  uint met = 0u;
  for (uint index = 0u; index < count; ++index) {
    vec4 sphere = occluders.at[index].sphere;
    uint instance = occluders.at[index].sphere_instance;
    vec3 offset = sphere.xyz - bounds.origin;
    float tangent_squared = dot(offset, offset) - sphere.w * sphere.w;
    float least_along = bounds.spread.x * sqrt(max(tangent_squared, 0.0)) - bounds.spread.y * sphere.w;
    bool is_in_cone = tangent_squared <= 0.0 || bounds.spread.x < 0.0 ||
                      dot(offset, bounds.axis) >= least_along - 1e-6 * sum_of(abs(offset));
    float height = sphere.w;
    if (instance == ABSENT) {
      height = 0.0;
      [[unroll]] for (int axis = 0; axis < 3; ++axis) height +=
          abs(dot(occluders.at[index].half_axes[axis].xyz, bounds.horizon));
    }
    bool is_left = instance != ABSENT && instance == bounds.left_sphere;
    if (is_in_cone && dot(offset, bounds.horizon) + height >= 0.0 && !is_left) met |= 1u << index;
  }
  return met;
}

bool may_meet_box(OccludersIn occluders, uint index, vec3 offset, vec3 direction, float reach) {
  mat3 rows =
      mat3(occluders.at[index].to_cube[0].xyz, occluders.at[index].to_cube[1].xyz, occluders.at[index].to_cube[2].xyz);
  vec3 way = direction * rows;
  vec3 inverse = 1.0 / mix(way, vec3(1e-20), lessThan(abs(way), vec3(1e-20)));
  vec3 middle = offset * rows * inverse;
  return max(max_component(middle - abs(inverse)), 0.0) <= min(-max_component(-middle - abs(inverse)), reach);
}

// What the spheres among `met` leave of a ray's light. Returns false if it has to be traced after all.
bool screen_ray(OccludersIn occluders, uint met, vec3 origin, vec3 direction, float reach, out vec3 light) {
  float inverse_length = inversesqrt(dot(direction, direction));
  direction *= inverse_length;
  reach /= inverse_length;
  light = vec3(1.0);
  for (; met != 0u; met &= met - 1u) {
    uint index = uint(findLSB(met));
    vec4 sphere = occluders.at[index].sphere;
    vec3 offset = sphere.xyz - origin;
    float middle = dot(offset, direction);
    vec3 gap = offset - direction * middle;
    float inside = sphere.w * sphere.w - dot(gap, gap);
    if (inside <= 0.0) continue;
    if (occluders.at[index].sphere_instance == ABSENT) {
      if (may_meet_box(occluders, index, offset, direction, reach)) return false;
      continue;
    }
    vec2 ends = middle + vec2(-1.0, 1.0) * sqrt(inside);
    vec2 kept = clamp(ends, 0.0, reach);
    vec3 tint = occluders.at[index].tint;
    // As for a ray that is traced, a volume shows by its boundary.
    if (kept.x == ends.x) light *= tint;
    if (kept.y == ends.y) light *= tint;
    if (kept.x == ends.x || kept.y == ends.y) light *= exp(occluders.at[index].absorption * (kept.x - kept.y));
  }
  return true;
}

#endif
