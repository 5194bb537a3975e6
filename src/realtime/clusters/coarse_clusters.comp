#version 460
// For each coarse tile, a bit for each lamp of the batch that its rays may meet.
#include "realtime/clusters/beam.glsl"
#include "realtime/clusters/clusters.glsl"

layout(local_size_x = 64) in;

ARGUMENTS {
  VectorsIn bounds;
  WordsOut pool;
  View view;
  uint count;
};

void main() {
  uint words = divide_up(count, 32u);
  uint word = gl_GlobalInvocationID.x;
  if (word >= words) return;
  Beam beam = beam_of_tile(view, gl_WorkGroupID.yz, COARSE_TILE);
  uint bits = 0u;
  [[unroll]] for (uint bit = 0u; bit < 32u; ++bit) {
    vec2 span = span_in_beam(beam, bounds.at[min(word * 32u + bit, count - 1u)]);
    if (word * 32u + bit < count && span.y >= max(span.x, beam.start)) bits |= 1u << bit;
  }
  pool.at[POOL_COARSE_MASKS + (gl_WorkGroupID.z * gl_NumWorkGroups.y + gl_WorkGroupID.y) * words + word] = bits;
}
