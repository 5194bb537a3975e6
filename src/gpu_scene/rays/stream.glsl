// Traces a list of rays whose length only the GPU knows. The shader declares its ARGUMENTS, defines
//
//   Ray fetch_ray(uint index);
//   void finish_ray(uint index, RayHit hit);
//
// includes this file, and calls trace_stream() from main(). Its pass ends with Trees::cover_stream(). finish_ray() is
// called once for each index below the stream's count, and fetch_ray() once before that, in no set order.
// All threads of the group must call trace_stream().
#ifndef RUSHLIGHT_GPU_SCENE_RAYS_STREAM_GLSL
#define RUSHLIGHT_GPU_SCENE_RAYS_STREAM_GLSL

#include "gpu_scene/rays/trace.glsl"

layout(local_size_x = 64) in;

#ifdef RAY_QUERIES
void trace_stream(World world, Trees trees, TreeTops tops, RayStream stream, uint mask, bool any_hit) {
  if (THREAD_INDEX >= stream.count) return;
  finish_ray(THREAD_INDEX, trace_ray(world, trees, tops, fetch_ray(THREAD_INDEX), mask, any_hit));
}
#else
// New rays are fetched when one thread in this many is idle. Fetching takes about a sixth as long as a step.
const uint THREADS_PER_IDLE = 8u;

uint count_of(bool condition) {
  return subgroupBallotBitCount(subgroupBallot(condition));
}

// Threads persist, and take a new ray when enough of their subgroup are idle (Aila and Laine 2009, "Understanding the
// Efficiency of Ray Traversal on GPUs").
void trace_stream(World world, Trees trees, TreeTops tops, RayStream stream, uint mask, bool any_hit) {
  uint threads = count_of(true);
  uint count = stream.count;
  uint batches_left = tops.most_batches;
  uvec2 batch = uvec2(0u);  // The rays that the subgroup has taken and not started.
  uint index = ABSENT;
  Ray ray;
  RayHit hit;
  Traversal at;
  at.next = Children(0u, 0u);
  int steps = 0;
  bool is_idle = true;
  do {
    if (is_idle && index != ABSENT) {
      if (!is_done(at)) hit.triangle_id = UNFINISHED;
      finish_ray(index, hit);
      index = ABSENT;
    }
    if (batch.x >= batch.y && batches_left > 0u) {
      if (subgroupElect()) batch.x = atomicAdd(stream.fetched, threads);
      batch.x = subgroupBroadcastFirst(batch.x);
      batch.y = min(batch.x + threads, count);
      batches_left = batch.y < count ? batches_left - 1u : 0u;
    }
    uvec4 idle = subgroupBallot(is_idle);
    uint own = batch.x + subgroupBallotExclusiveBitCount(idle);
    batch.x += subgroupBallotBitCount(idle);
    if (is_idle && own < batch.y) {
      index = own;
      ray = fetch_ray(index);
      hit = miss_of(ray);
      at = start_traversal(tops, ray, mask, any_hit, NO_HIT, hit);
      steps = tops.most_steps;
    }
    uint enough_idle = batch.x < batch.y || batches_left > 0u ? max(threads / THREADS_PER_IDLE, 1u) : threads;
    do {
      if (!is_done(at) && steps > 0) {
        take_step(at, world, trees, tops, ray, mask, any_hit, NO_HIT, hit);
        --steps;
      }
      is_idle = is_done(at) || steps <= 0;
    } while (count_of(is_idle) < enough_idle);
  } while (count_of(index != ABSENT) > 0u);
}
#endif

#endif
