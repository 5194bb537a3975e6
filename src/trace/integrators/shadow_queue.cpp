#include "trace/integrators/shadow_queue.hpp"

#include <algorithm>

namespace rushlight::trace {
namespace {

constexpr std::size_t stream_size = 256;

/// Stops a ray at all but holes, and notes the rays that met something that passes light.
struct OcclusionFilter final : HitFilter {
  OcclusionFilter(const World& seen, const Ray* rays) : world(seen), first(rays) {}

  bool stops(const Ray& ray, const Hit& hit) override {
    if (!(world.tree().traits[hit.primitive.object] & passes_light)) return coverage_at(world, ray, hit) > 0;
    return unsure[&ray - first] = true;
  }

  const World& world;
  const Ray* first;
  bool unsure[stream_size] = {};
};

}  // namespace

void ShadowQueue::flush() {
  for (std::size_t first = 0; first < lists_->rays.size(); first += stream_size) {
    const auto rays = std::span(lists_->rays).subspan(first, std::min(stream_size, lists_->rays.size() - first));
    OcclusionFilter filter(world_, rays.data());
    bool blocked[stream_size];
    find_blocked(world_.tree(), rays, filter, blocked);
    for (std::size_t index = 0; index < rays.size(); ++index) {
      const auto& [light, sum] = lists_->waiting[first + index];
      if (filter.unsure[index]) {
        *sum += shadowed_light(light, transmittance_along(world_, rays[index]));
      } else {
        *sum += light.open * (blocked[index] ? 0.0f : 1.0f);
      }
    }
  }
  clear();
}

}  // namespace rushlight::trace
