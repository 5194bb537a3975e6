// Compiles the kernels for each instruction set, and picks one at run time.
#include "bvh/traverse.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <memory>
#include <utility>

#include "bvh/simd.hpp"
#include "bvh/sphere.hpp"
#include "core/per_thread.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "bvh/traverse.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <hwy/contrib/math/math-inl.h>

// Each builds on the one before.
#include "bvh/lanes.inl"

#include "bvh/course.inl"

#include "bvh/single_ray.inl"

#include "bvh/packet.inl"

#include "bvh/stream.inl"

#include "bvh/fan.inl"

#if HWY_ONCE
namespace rushlight::bvh {

HWY_EXPORT(find_nearest);
HWY_EXPORT(find_any);
HWY_EXPORT(find_for_packet);
HWY_EXPORT(stream_nearest);
HWY_EXPORT(stream_any);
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

void nearest_hits(const SceneTree& scene, std::span<const Ray> rays, HitFilter& filter, std::span<Hit> hits) {
  HWY_DYNAMIC_DISPATCH(stream_nearest)(scene, rays, filter, hits.data());
}

void find_blocked(const SceneTree& scene, std::span<const Ray> rays, HitFilter& filter, std::span<bool> blocked) {
  HWY_DYNAMIC_DISPATCH(stream_any)(scene, rays, filter, blocked.data());
}

FanVerdict screen_fan(const SceneTree& scene, const Fan& fan) {
  return HWY_DYNAMIC_DISPATCH(screen)(scene, fan);
}

std::uint32_t count_steps(const SceneTree& scene, const Ray& ray, HitFilter& filter) {
  Hit hit;
  return HWY_DYNAMIC_DISPATCH(find_nearest)(scene, ray, filter, hit);
}

}  // namespace rushlight::bvh
#endif
