#pragma once

#include <span>
#include <vector>

#include "optics/light_tree.h"
#include "trace/ray.hpp"

namespace rushlight::trace {

/// Where some lights are, which way they shine and how strongly.
struct LightBounds {
  Aabb box;
  float intensity = 0;  ///< The sum of their peaks, in candela.
  vec3 axis{0, 0, 1};
  float cos_spread = -1;  ///< Their own axes are within this angle of `axis`.
  float cos_beam = 0;     ///< Each shines within this angle of its own axis.
  float range = infinity;
};

/// What stands for a colour in LightBounds::intensity.
inline float brightness(vec3 color) {
  return optics::sum_of(color) / 3;
}

/// A point that wants light. With a zero normal it takes it from all round.
struct Receiver {
  dvec3 position{0};
  vec3 normal{0};
  vec3 extent{0};  ///< If it is not zero, the receiver is the fog along this line from `position`.
};

/// Picks one of many lights, by how much each may give to a point, in time that grows with the logarithm of their
/// number. See optics/light_tree.h.
class LightTree {
 public:
  LightTree() = default;
  /// Lights of no intensity are left out.
  explicit LightTree(std::span<const LightBounds> lights);

  struct Choice {
    std::uint32_t light = no_index;
    float probability = 0;  ///< 0 if no light reaches the receiver.
  };
  Choice pick(const Receiver& receiver, float u) const;
  float probability_of(std::uint32_t light, const Receiver& receiver) const;

  /// Calls `visit(light)` for each light whose bounds a ray's line may meet.
  template <class Visit>
  void for_each_along(const Ray& ray, const Visit& visit) const {
    const vec3 origin = ray.origin - origin_;
    for (std::uint32_t index = 0; index < nodes_.size();) {
      const optics::LightNode& node = nodes_[index];
      const bool met = line_may_meet(node, origin, ray.direction);
      if (met && node.light != optics::INNER_LIGHT_NODE) visit(node.light);
      index = met ? index + 1 : node.end;
    }
  }

  dvec3 origin() const { return origin_; }
  std::span<const optics::LightNode> nodes() const { return nodes_; }
  /// Each light's node, or none.
  std::span<const std::uint32_t> leaves() const { return leaves_; }

 private:
  LightBounds add_subtree(std::span<const LightBounds> lights, std::span<std::uint32_t> members, int depth);
  /// Of the first child of an inner node. Negative if neither gives any light.
  float first_probability(std::uint32_t index, vec3 point, const Receiver& receiver) const;

  dvec3 origin_{0};
  std::vector<optics::LightNode> nodes_;
  std::vector<std::uint32_t> leaves_;  ///< By light.
};

}  // namespace rushlight::trace
