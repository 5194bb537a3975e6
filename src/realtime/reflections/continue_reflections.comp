#version 460
// Starts a path for each reflected ray that the picture could not answer.
#include "optics/sampler.h"
#include "realtime/paths/path_lists.glsl"
#include "realtime/reflections/lost_ray.glsl"

layout(local_size_x = 64) in;

ARGUMENTS {
  WorkListIn lost;
  WorkListOut starts;
  View view;
};

void main() {
  if (THREAD_INDEX >= lost.count) return;
  LostRay from = read_lost_ray(view, lost.at[THREAD_INDEX]);
  uint place = uint(from.pixel.y * view.size.x + from.pixel.x);
  start_path(starts, PathStart(from.origin, from.direction, from.spread, 0u, ABSENT, place,
                               mix_bits(place + mix_bits(~view.tick))));
}
