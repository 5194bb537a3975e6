#include "trace/lights/light_tree.hpp"

#include <algorithm>

namespace rushlight::trace {
namespace {

/// Below this depth lights are split by count, which bounds the recursion.
constexpr int max_spatial_depth = 48;
/// Lights that face different ways are parted as if a unit of their axes were this share of their box.
constexpr double facing_weight = 0.25;

/// Cones are widened by more than the rounding of an arccosine near 1, in radians, and of a dot product.
constexpr float spread_slack = 1e-3f, cone_slack = 1e-4f;

LightBounds join(LightBounds wide, LightBounds narrow) {
  if (narrow.cos_spread < wide.cos_spread) std::swap(wide, narrow);
  wide.box.grow(narrow.box);
  wide.intensity += narrow.intensity;
  wide.cos_beam = std::min(wide.cos_beam, narrow.cos_beam);
  wide.range = std::max(wide.range, narrow.range);
  if (wide.cos_spread == -1) return wide;

  const float along = glm::dot(wide.axis, narrow.axis);
  const vec3 aside = narrow.axis - wide.axis * along;
  const float own = std::acos(wide.cos_spread);
  const float spread = (own + std::atan2(glm::length(aside), along) + std::acos(narrow.cos_spread)) / 2;
  if (spread <= own) return wide;
  const vec3 towards = glm::length(aside) > cone_slack ? glm::normalize(aside) : optics::basis_around(wide.axis)[0];
  wide.axis = glm::normalize(wide.axis * std::cos(spread - own) + towards * std::sin(spread - own));
  wide.cos_spread = std::cos(std::min(spread + spread_slack, pi));
  return wide;
}

}  // namespace

LightTree::LightTree(std::span<const LightBounds> lights) : leaves_(lights.size(), no_index) {
  std::vector<std::uint32_t> members;
  Aabb all;
  for (std::uint32_t light = 0; light < lights.size(); ++light) {
    if (!(lights[light].intensity > 0)) continue;
    members.push_back(light);
    all.grow(lights[light].box);
  }
  if (members.empty()) return;
  origin_ = all.center();
  nodes_.reserve(2 * members.size());
  add_subtree(lights, members, 0);
}

LightBounds LightTree::add_subtree(std::span<const LightBounds> lights, std::span<std::uint32_t> members, int depth) {
  const auto index = static_cast<std::uint32_t>(nodes_.size());
  nodes_.emplace_back();
  LightBounds bounds = lights[members[0]];
  if (members.size() == 1) {
    leaves_[members[0]] = index;
  } else {
    // Halves the longest side of the six-dimensional box round their places and axes.
    const auto facing = [&](std::uint32_t light) {
      return dvec3(lights[light].cos_spread > -1 ? lights[light].axis : vec3(0));
    };
    Aabb centers, axes;
    for (const std::uint32_t light : members) {
      centers.grow(lights[light].box.center());
      axes.grow(facing(light));
    }
    const double scale = facing_weight * glm::length(centers.half_size());
    const auto extent = [&](int side) {
      return side < 3 ? centers.half_size()[side] : axes.half_size()[side - 3] * scale;
    };
    int side = 0;
    for (int other = 1; other < 6; ++other) side = extent(other) > extent(side) ? other : side;
    const auto second = std::partition(members.begin(), members.end(), [&](std::uint32_t light) {
      return side < 3 ? lights[light].box.center()[side] < centers.center()[side]
                      : facing(light)[side - 3] < axes.center()[side - 3];
    });
    auto count = static_cast<std::size_t>(second - members.begin());
    if (count == 0 || count == members.size() || depth > max_spatial_depth) count = members.size() / 2;
    const LightBounds first = add_subtree(lights, members.first(count), depth + 1);
    bounds = join(first, add_subtree(lights, members.subspan(count), depth + 1));
  }
  const dvec3 center = bounds.box.center() - origin_;
  const double radius = glm::length(bounds.box.half_size());
  nodes_[index] = {.center = center,
                   .radius = static_cast<float>(radius + optics::LIGHT_NODE_SLACK * (radius + glm::length(center))),
                   .axis = bounds.axis,
                   .cos_spread = bounds.cos_spread,
                   .sin_spread = optics::sine_of(bounds.cos_spread),
                   .cos_beam = bounds.cos_beam - cone_slack,
                   .intensity = bounds.intensity,
                   .inverse_range_squared = std::min(1 / (bounds.range * bounds.range), 1e30f),
                   .end = static_cast<std::uint32_t>(nodes_.size()),
                   .light = members.size() == 1 ? members[0] : optics::INNER_LIGHT_NODE};
  return bounds;
}

float LightTree::first_probability(std::uint32_t index, vec3 point, const Receiver& receiver) const {
  const optics::LightNode& first = nodes_[index + 1];
  return first_child_probability(first, nodes_[first.end], point, receiver.normal, receiver.extent);
}

LightTree::Choice LightTree::pick(const Receiver& receiver, float u) const {
  if (nodes_.empty()) return {};
  const vec3 point = receiver.position - origin_;
  float probability = 1;
  std::uint32_t index = 0;
  while (nodes_[index].light == optics::INNER_LIGHT_NODE) {
    const float first = first_probability(index, point, receiver);
    if (first < 0) return {};
    index = optics::takes_first_child(first, u, probability) ? index + 1 : nodes_[index + 1].end;
  }
  return {nodes_[index].light, probability};
}

float LightTree::probability_of(std::uint32_t light, const Receiver& receiver) const {
  const std::uint32_t leaf = leaves_[light];
  if (leaf == no_index) return 0;
  const vec3 point = receiver.position - origin_;
  float probability = 1;
  for (std::uint32_t index = 0; index != leaf;) {
    const float first = first_probability(index, point, receiver);
    if (first < 0) return 0;
    const std::uint32_t second = nodes_[index + 1].end;
    probability *= leaf < second ? first : 1 - first;
    index = leaf < second ? index + 1 : second;
  }
  return probability;
}

}  // namespace rushlight::trace
