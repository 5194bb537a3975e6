#version 460
// Queues a path from the camera for each sample of a wave.
#define MORE_BUFFERS \
  WordsIn counts;    \
  RayStream stream;  \
  QuadsOut paths
#define MORE_CONSTANTS Wave wave
#include "gpu_trace/camera.glsl"
#include "gpu_trace/path/queues.glsl"

layout(local_size_x = 256) in;

void main() {
  PixelSample wanted = sample_of(wave, counts, THREAD_INDEX);
  if (!wanted.is_wanted) return;
  Ray ray = sample_camera(wanted.pixel, first_square(wanted.seed, wanted.index), wanted.seed, wanted.index);
  if (ray.reach == 0.0) return;
  write_path(paths, wave.size, append(stream),
             path_from_camera(ray, make_sampler(wanted.seed, wanted.index), THREAD_INDEX));
}
