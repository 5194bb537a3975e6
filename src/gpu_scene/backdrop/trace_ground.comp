#version 460
// Adds some of its rays to each cell of the ground: see optics/ground.h.
#include "gpu_scene/rays/transmittance.glsl"
#include "optics/ground.h"

layout(local_size_x = 8, local_size_y = 8) in;

BUFFER(GroundLights, GroundLight, 4);
BUFFER(Sums, vec3, 4);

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
  vec3 sum = first > 0u ? sums.at[place] : vec3(0.0);
  uint last = ground_at_cell(ground, cell).strength > 0.0 ? end : first;
  for (uint index = first; index < last; ++index) {
    uint number = first_ground_light(ground, cell) + index;
    GroundLight light = lights.at[number];
    GroundRay aimed = ground_ray(ground, cell, light, number);
    sum.x += aimed.lux;
    // The whole ray and then its start, in a loop so that the search is compiled once.
    float reach = aimed.lux > 0.0 && light.source.casts_shadows != 0u ? aimed.reach : 0.0;
    [[dont_unroll]] for (int part = 0; part < 2 && reach > 0.0; ++part) {
      float blocked =
          luminance(1.0 - trace_transmittance(world, trees, tops, ray_to(aimed.origin, aimed.direction, reach)).light);
      sum.yz += aimed.lux * blocked * vec2(1 - part, part);
      reach = blocked > 0.0 ? aimed.contact_reach : 0.0;
    }
  }
  sums.at[place] = sum;
}
