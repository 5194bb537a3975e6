#version 460
// Adds some of its rays to each cell of the ground: see optics/ground.h.
#include "gpu_scene/rays/transmittance.glsl"
#include "optics/ground.h"

layout(local_size_x = 8, local_size_y = 8) in;

BUFFER(GroundLights, GroundLight, 4);
BUFFER(Sums, vec2, 8);

ARGUMENTS {
  World world;
  Trees trees;
  GroundLightsIn lights;
  SumsOut sums;
  TreeTops tops;
  GroundView ground;
  uint first;
  uint end;
};

void main() {
  // A group's cells have the same lights, so that its rays run side by side.
  ivec2 group = ivec2(gl_GlobalInvocationID.xy) / 8;
  ivec2 cell = (group / GROUND_TILE * 8 + ivec2(gl_LocalInvocationID.xy)) * GROUND_TILE + group % GROUND_TILE;
  if (any(greaterThanEqual(cell, ground.cells))) return;
  int place = ground_cell_index(ground, cell);
  GroundPoint point = ground_at_cell(ground, cell);
  vec2 sum = first > 0u ? sums.at[place] : vec2(0.0);
  for (uint index = first; index < end && point.strength > 0.0; ++index) {
    GroundLight light = lights.at[first_ground_light(ground, cell) + index];
    GroundRay aimed = ground_ray(ground, light, point.position);
    sum.y += aimed.lux;
    if (aimed.lux == 0.0 || light.source.casts_shadows == 0u) continue;
    Ray ray = ray_to(point.position, aimed.direction, aimed.reach);
    sum.x += aimed.lux * luminance(1.0 - trace_transmittance(world, trees, tops, ray).light);
  }
  sums.at[place] = sum;
}
