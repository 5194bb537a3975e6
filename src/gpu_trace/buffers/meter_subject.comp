#version 460
// Adds up the meter's readings. A thread takes one pixel of a square.
#define TRACES_RAYS
#define MORE_BUFFERS  \
  WordsIn counts;     \
  VectorsIn light;    \
  WordsOut histogram; \
  WordsOut faults
#define MORE_CONSTANTS \
  uint film_start;     \
  uint is_whitted
#include "gpu_trace/buffers/subject.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy) * meter_stride(setup.camera.size);
  if (!is_in_picture(pixel)) return;
  Subject mean = no_subject();
  add_subjects(mean, pixel, 0u, min(counts.at[tile_of(pixel)], FIRST_SUBJECT_SAMPLES));
  uvec2 reading = meter_reading(light.at[place_of(pixel)].rgb, mean, setup.sky.is_metered != 0u);
  atomicAdd(histogram.at[reading.x], reading.y);
}
