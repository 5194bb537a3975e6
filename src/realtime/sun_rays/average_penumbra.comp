#version 460
// Gives each pixel of a penumbra the mean of all its rays.
#include "gpu/work_list.glsl"
#include "realtime/sun_rays/sun_rays.glsl"

layout(local_size_x = PENUMBRA_PIXELS_IN_GROUP) in;

ARGUMENTS {
  WorkListIn penumbra;
  WordsIn more;
  WordsOut results;
  View view;
  uvec2 limits;
};

void main() {
  if (THREAD_INDEX >= penumbra.count) return;
  uint place = place_of_pixel(view, ivec2(penumbra.at[THREAD_INDEX]));
  uint rays = rays_in_penumbra(penumbra.count, limits);
  vec3 sum = unpack_transmittance(results.at[place]);
  for (uint ray = 0u; ray < rays; ++ray) sum += unpack_transmittance(more.at[THREAD_INDEX * rays + ray]);
  results.at[place] = pack_transmittance(sum / float(rays + 1u));
}
