#pragma once

#include <vector>

#include "optics/guided_sampling.h"
#include "trace/world/visibility.hpp"

namespace rushlight::trace {

using optics::UnshadowedLight;

/// Traces shadow rays, and adds the light that they let through to sums.
class ShadowQueue {
 public:
  struct Waiting {
    Waiting(vec3 open, vec3 dimmed, vec3 through_glass, vec3& total)
        : light{open, dimmed, through_glass}, sum(&total) {}
    UnshadowedLight light;
    vec3* sum;
  };
  struct Lists {
    std::vector<Waiting> waiting;
    std::vector<Ray> rays;
  };

  /// Given lists, it keeps its rays there for flush(), which traces them as a stream. Otherwise it traces each at once.
  explicit ShadowQueue(const World& world, Lists* lists = nullptr) : world_(world), lists_(lists) {
    if (lists_) clear();
  }

  /// The ray's `t_min` must be 0.
  void add(const Ray& ray, const UnshadowedLight& light, vec3& sum) {
    if (!lists_) {
      sum += shadowed_light(light, transmittance_along(world_, ray));
      return;
    }
    Ray& kept = lists_->rays.emplace_back();
    // Field by field: a block copy of what was just written in pieces would stall.
    for (int axis = 0; axis < 3; ++axis)
      kept.origin[axis] = ray.origin[axis], kept.direction[axis] = ray.direction[axis];
    kept.t_max = ray.t_max;
    kept.leaving = ray.leaving;
    kept.heeds = shadow_traits;
    kept.unseen_layers = ray.unseen_layers;
    lists_->waiting.emplace_back(light.open, light.dimmed, light.through_glass, sum);
  }
  void flush();

 private:
  void clear() {
    lists_->waiting.clear();
    lists_->rays.clear();
  }

  const World& world_;
  Lists* lists_;
};

/// What a guide does with one kind of shadow ray at a surface.
struct ShadowRoulette {
  const optics::Guidance& guidance;
  std::uint32_t kind;
  float u;
  float* offered;  ///< Is added to, on a training path.
};

/// Where light goes, and what it is multiplied by on the way.
struct Accumulator {
  Accumulator times(vec3 factor) const { return {queue, sum, weight * factor, roulette}; }
  Accumulator times(float factor) const { return {queue, sum, weight * factor, roulette}; }

  void add(vec3 light) const { sum += weight * light; }
  /// As far as a shadow ray lets it through.
  void add(const Ray& ray, vec3 light) const { add(ray, optics::unshared_light(light)); }
  void add(const Ray& ray, const UnshadowedLight& light) const {
    UnshadowedLight weighted = scaled_light(light, weight);
    if (roulette) {
      const float offered = offered_light(weighted),
                  survival = shadow_survival(roulette->guidance, roulette->kind, offered);
      if (roulette->offered) *roulette->offered += offered;
      if (roulette->u >= survival) return;
      weighted = scaled_light(weighted, vec3(1 / survival));
    }
    queue.add(ray, weighted, sum);
  }

  ShadowQueue& queue;
  vec3& sum;
  vec3 weight{1};
  const ShadowRoulette* roulette = nullptr;
};

}  // namespace rushlight::trace
