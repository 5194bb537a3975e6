// Compiles the kernels for each instruction set, and picks one at run time.
#include "trace/bvh/traverse.hpp"

#include <algorithm>
#include <bit>

#include "trace/bvh/simd.hpp"
#include "trace/bvh/sphere.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "trace/bvh/traverse.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// Each builds on the one before.
#include "trace/bvh/lanes.inl"

#include "trace/bvh/single_ray.inl"

#include "trace/bvh/packet.inl"

#include "trace/bvh/fan.inl"

#if HWY_ONCE
namespace rushlight::trace {

HWY_EXPORT(find_nearest);
HWY_EXPORT(find_any);
HWY_EXPORT(find_for_packet);
HWY_EXPORT(screen);

Hit nearest_hit(const SceneTree& scene, const Ray& ray, HitFilter& filter) {
  Hit hit;
  HWY_DYNAMIC_DISPATCH(find_nearest)(scene, ray, filter, hit);
  return hit;
}

void nearest_hits(const SceneTree& scene, const Packet& packet, HitFilter& filter, PacketHits& hits) {
  HWY_DYNAMIC_DISPATCH(find_for_packet)(scene, packet, filter, hits);
}

bool is_blocked(const SceneTree& scene, const Ray& ray, HitFilter& filter) {
  return HWY_DYNAMIC_DISPATCH(find_any)(scene, ray, filter);
}

FanVerdict screen_fan(const SceneTree& scene, const Fan& fan) {
  return HWY_DYNAMIC_DISPATCH(screen)(scene, fan);
}

std::uint32_t count_steps(const SceneTree& scene, const Ray& ray, HitFilter& filter) {
  Hit hit;
  return HWY_DYNAMIC_DISPATCH(find_nearest)(scene, ray, filter, hit);
}

}  // namespace rushlight::trace
#endif
