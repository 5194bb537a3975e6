#version 460
// The mean of each cell's samples.
#include "realtime/billboards/lit_cells.glsl"
#include "realtime/environment/sky.glsl"
#include "realtime/paths/path_lists.glsl"
#include "realtime/shadow_rays/shadow_rays.glsl"

layout(local_size_x = 64) in;

ARGUMENTS {
  WorkListIn listed;
  VectorsIn offers;
  WordsIn transmittances;
  QuadsIn ends;
  VectorsOut means;  // In the order of the list. Each has the number of its samples.
  SkyFactors sky;
  CellSampling sampling;
};

vec3 mean_sky() {
  vec3 sum = vec3(0.0);
  for (int face = 0; face < 6; ++face)
    sum += diffuse_sky(sky, vec3(equal(ivec3(face / 2), ivec3(0, 1, 2))) * float(face % 2 * 2 - 1));
  return sum / 6.0;
}

void main() {
  if (THREAD_INDEX >= listed.count) return;
  CellShares shares = shares_of(sampling, listed.count);
  vec4 far = vec4(0.0), near = vec4(0.0);
  for (uint own = 0u; own < shares.each && THREAD_INDEX % shares.stride == shares.turn; ++own) {
    uint index = THREAD_INDEX / shares.stride * shares.each + own;
    [[unroll]] for (uint ray = 0u; ray <= CELL_LAMP_RAYS; ++ray) {
      uint place = ray * sampling.budget + index;
      vec4 found = offers.at[place] * vec4(unpack_transmittance(transmittances.at[place]), 1.0);
      if (ray == 0u) far += found;
      if (ray > 0u) near += found;
    }
    if (sampling.has_paths == 0u || offers.at[index].a == 0.0) continue;
    PathEnd end = read_path_end(ends, index);
    far.rgb += extrapolated_light(end) + (end.inverse_luminance == 0.0 ? end.glow : vec3(0.0));
  }
  vec3 light =
      far.rgb / max(far.a, 1.0) + near.rgb / max(near.a, 1.0) + (sampling.has_paths == 0u ? mean_sky() : vec3(0.0));
  means.at[THREAD_INDEX] = vec4(min(light, 1e15), min(far.a, near.a));
}
