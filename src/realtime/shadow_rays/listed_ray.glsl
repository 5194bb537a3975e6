// Reads an entry of a list of shadow rays.
#include "gpu/work_list.glsl"
#include "gpu_scene/rays/trace.glsl"
#include "realtime/shadow_rays/shadow_rays.glsl"

Ray listed_ray(QuadsIn rays, uint index) {
  uvec4 start = rays.at[2u * index];
  uvec4 way = rays.at[2u * index + 1u];
  return masked_ray(ray_to(uintBitsToFloat(start.xyz), uintBitsToFloat(way.xyz), unpack_reach(start.w)),
                    unpack_unseen_layers(start.w));
}

uint place_of_result(QuadsIn rays, uint index) {
  return rays.at[2u * index + 1u].w;
}
