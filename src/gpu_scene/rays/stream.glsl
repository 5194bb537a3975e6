// Traces a list of rays whose length only the GPU knows. The shader declares its ARGUMENTS, defines
//
//   Ray fetch_ray(uint index);
//   void finish_ray(uint index, RayHit hit);
//
// includes this file, and calls trace_stream() from main(). Its pass ends with Trees::cover_stream(). finish_ray() is
// called once for each index below the stream's count, and fetch_ray() at least once before that, in no set order.
#ifndef RUSHLIGHT_GPU_SCENE_RAYS_STREAM_GLSL
#define RUSHLIGHT_GPU_SCENE_RAYS_STREAM_GLSL

#include "gpu_scene/rays/trace.glsl"

layout(local_size_x = 64) in;

void trace_stream(World world, Trees trees, TreeTops tops, RayStream stream, uint mask, bool any_hit) {
  if (THREAD_INDEX >= stream.count) return;
  finish_ray(THREAD_INDEX, trace_ray(world, trees, tops, fetch_ray(THREAD_INDEX), mask, any_hit));
}

#endif
