#version 460
// The part of each pixel's light that comes straight from unlit surfaces, a range of samples at a time. After the first
// range, only tiles with an edge of such a surface go on.
#define TRACES_RAYS
#define MORE_BUFFERS \
  WordsIn counts;    \
  VectorsIn light;   \
  VectorsOut means;  \
  VectorsOut unlit;  \
  WordsOut kinds;    \
  WordsOut faults
#define MORE_CONSTANTS \
  uint film_start;     \
  uint is_whitted;     \
  uint first;          \
  uint end
#include "gpu_trace/buffers/subject.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (!is_in_picture(pixel)) return;
  uint tile = tile_of(pixel), place = place_of(pixel);
  if (first > 0u && kinds.at[tile] != (SOME_UNLIT | SOME_LIT)) return;
  Subject mean = no_subject();
  if (first > 0u) mean.unlit = means.at[place];
  add_subjects(mean, pixel, first, min(counts.at[tile], end));
  means.at[place] = mean.unlit;
  unlit.at[place] = mean.unlit.a == 1.0 ? light.at[place] : mean.unlit;
  if (first == 0u)
    atomicOr(kinds.at[tile], (mean.unlit != vec4(0.0) ? SOME_UNLIT : 0u) | (mean.unlit.a != 1.0 ? SOME_LIT : 0u));
}
