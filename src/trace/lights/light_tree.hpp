#pragma once

#include <span>
#include <vector>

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

/// A point that wants light. With a zero normal it takes it from all round.
struct Receiver {
  dvec3 position{0};
  vec3 normal{0};
  vec3 extent{0};  ///< If it is not zero, the receiver is the fog along this line from `position`.
};

/// Picks one of many lights, by how much each may give to a point, in time that grows with the logarithm of their
/// number (Conty Estevez and Kulla 2018, "Importance Sampling of Many Lights with Adaptive Tree Splitting").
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
    const float length_squared = glm::dot(ray.direction, ray.direction);
    for (std::uint32_t index = 0; index < nodes_.size();) {
      const Node& node = nodes_[index];
      const vec3 way = node.center - origin, aside = glm::cross(way, ray.direction);
      const float reach = node.radius + box_slack * (std::abs(way.x) + std::abs(way.y) + std::abs(way.z));
      const bool met = glm::dot(aside, aside) <= reach * reach * length_squared;
      if (met && node.light != no_index) visit(node.light);
      index = met ? index + 1 : node.end;
    }
  }

 private:
  /// Its first child follows it, and its second follows the first one's subtree.
  struct Node {
    vec3 center;
    float radius;
    vec3 axis;
    float cos_spread, sin_spread, cos_beam;
    float intensity;
    float inverse_range_squared;
    std::uint32_t end;    ///< Of its subtree.
    std::uint32_t light;  ///< None unless it is a leaf.
  };

  LightBounds add_subtree(std::span<const LightBounds> lights, std::span<std::uint32_t> members, int depth);
  static float importance(const Node& node, vec3 point, vec3 normal);
  static float line_importance(const Node& node, vec3 start, vec3 extent);
  /// Of the first child of an inner node. Negative if neither gives any light.
  float first_probability(std::uint32_t index, vec3 point, const Receiver& receiver) const;

  dvec3 origin_{0};
  std::vector<Node> nodes_;
  std::vector<std::uint32_t> leaves_;  ///< By light.
};

}  // namespace rushlight::trace
