#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "core/math.hpp"

namespace rushlight::gpu_scene {

/// What the CPU knows of some lights, to keep those that are alike together. No light's correctness rests on it.
struct EmitterBounds {
  /// A box in seven dimensions: the place; the mean direction of the light; and the range, or 0 for none.
  static constexpr int first_lean = 3, range_axis = 6, axes = 8;
  using Corner = std::array<float, axes>;
  static constexpr float far = std::numeric_limits<float>::max();

  Corner low{far, far, far, far, far, far, far, far};
  Corner high{-far, -far, -far, -far, -far, -far, -far, -far};
  float power = 0;  ///< Mean candela.
  std::uint32_t items = 0;

  /// Of one item.
  static EmitterBounds of(const Aabb& place, const Aabb& lean, float range, double power);

  void grow(const EmitterBounds& other) {
    for (int axis = 0; axis < axes; ++axis) low[axis] = std::min(low[axis], other.low[axis]);
    for (int axis = 0; axis < axes; ++axis) high[axis] = std::max(high[axis], other.high[axis]);
    power += other.power;
    items += other.items;
  }

  float middle(int axis) const { return 0.5f * (low[axis] + high[axis]); }
  Aabb box(int first_axis = 0) const;
  /// How badly one node stands for them all: it grows with their extent, range and spread of directions.
  float looseness() const;
  /// Of their being one node below `whole`, after Conty Estevez and Kulla 2018.
  float cost_within(const EmitterBounds& whole) const;
};

/// A leaf, or a subtree that is kept as it is.
struct EmitterItem {
  EmitterBounds bounds;
  std::uint32_t id;
  std::uint32_t height;
};

/// A binary tree. A reference is an item's id, or `fork_bit` and a place in `forks`.
struct EmitterForks {
  static constexpr std::uint32_t fork_bit = 1u << 31;

  std::vector<std::array<std::uint32_t, 2>> forks;
  std::uint32_t root;
};

/// Builds a tree over at least one item, and reorders them. It is at most `room` high, if any tree over them can be.
EmitterForks build_emitter_tree(std::span<EmitterItem> items, int room);

}  // namespace rushlight::gpu_scene
