#version 460
// Queues the paths that train a guide: see trace/guiding/guide_training.hpp.
#define MORE_BUFFERS \
  RayStream stream;  \
  QuadsOut paths
#define MORE_CONSTANTS \
  uint size;           \
  uint seed;           \
  uint first_path
#include "gpu_trace/camera.glsl"
#include "gpu_trace/path/queues.glsl"

layout(local_size_x = 256) in;

void main() {
  if (THREAD_INDEX >= size) return;
  uint index = first_path + THREAD_INDEX;
  Ray ray = camera_ray(first_square(seed, index) * vec2(setup.camera.size));
  if (ray.reach == 0.0) return;
  write_path(paths, size, append(stream), path_from_camera(ray, make_sampler(seed, index), THREAD_INDEX));
}
