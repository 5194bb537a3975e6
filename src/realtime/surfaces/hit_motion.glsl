// The motion of a point on a triangle, which may itself have moved.
#ifndef RUSHLIGHT_REALTIME_SURFACES_HIT_MOTION_GLSL
#define RUSHLIGHT_REALTIME_SURFACES_HIT_MOTION_GLSL

#include "realtime/surfaces/hit.glsl"
#include "realtime/surfaces/motion.glsl"

vec3 last_position_of(World world, uint frame, Hit hit) {
  vec3 position = hit.position;
  uint slot = hit.triangle.instance_slot;
  if (world.details.at[slot].moved_in_frame == frame) {
    InstanceDetail detail = world.details.at[slot];
    vec3 local = read_positions(world, hit.triangle.mesh.positions, hit.triangle.vertices) * hit.weights;
    vec3 local_before = detail.previous_positions == ABSENT
                            ? local
                            : read_positions(world, detail.previous_positions, hit.triangle.vertices) * hit.weights;
    position += detail.previous_offset + detail.previous_linear * local_before - hit.triangle.instance.linear * local;
  }
  return position;
}

vec4 motion_of(World world, View view, View before, uint frame, Hit hit, vec2 pixel) {
  return motion_from(view, before, last_position_of(world, frame, hit), hit.depth, pixel);
}

#endif
