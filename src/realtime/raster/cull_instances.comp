#version 460
// A thread takes an instance through a few views, and lists its chunks of meshlets for each that may see it.
#include "realtime/raster/culling.glsl"

layout(local_size_x = 64) in;

ARGUMENTS {
  World world;
  RasterViewsIn views;
  FloatsIn pyramid;
  WordsOut seen_in_frame;
  WorkListOut chunks;
  View camera;
  uint frame;
  uint instance_count;
  uint view_count;
  uint views_per_thread;
};

void main() {
  uint slot = min(THREAD_INDEX, instance_count - 1u);
  Instance instance = world.instances.at[slot];
  uint first_view = gl_WorkGroupID.z * views_per_thread;
  for (uint view = first_view; view < min(first_view + views_per_thread, view_count); ++view) {
    bool was_early = phase != PHASE_ONLY && seen_in_frame.at[slot] == frame - 1u;
    vec4 sphere =
        padded(relative_to(instance.position, views.at[view].origin) + instance.sphere.xyz, instance.sphere.w);
    bool seen = THREAD_INDEX < instance_count && (instance.flags & views.at[view].draws) != 0u &&
                !overlooks(views.at[view].flags >> UNSEEN_LAYERS_SHIFT, layers_of(instance.flags)) &&
                (phase != PHASE_EARLY || was_early) && is_in_view(views, view, sphere);
    if (phase == PHASE_LATE && seen) {
      seen = !is_occluded(pyramid, camera, views, sphere);
      if (seen) seen_in_frame.at[slot] = frame;
    }
    uint count = seen ? divide_up(world.meshes.at[instance.mesh].meshlet_count, CHUNK_SIZE) : 0u;
    uint first = reserve(chunks, count, gl_WorkGroupSize.x / CHUNK_SIZE);
    for (uint chunk = 0u; chunk < count; ++chunk) {
      chunks.at[first + chunk] = pack_draw(slot | (was_early ? WAS_EARLY : 0u), chunk * CHUNK_SIZE, view);
    }
  }
}
