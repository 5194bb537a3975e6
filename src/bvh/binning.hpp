#pragma once

#include <bit>
#include <span>

#include "bvh/layout.hpp"

// The inner loops of a binned SAH build (Wald 2007, "On Fast Construction of SAH-based Bounding Volume Hierarchies").
namespace rushlight::bvh {

/// A numbered box. Its maximum is negated, so that one vector minimum joins two of them.
struct alignas(32) BuildBox {
  /// Set in a stored number, so that its lane never holds a denormal, which is slow to multiply.
  static constexpr std::uint32_t normal_bit = 1u << 30;
  static constexpr std::uint32_t max_count = 1u << 29;

  BuildBox() {}  // Uninitialised, as TriangleBlock is.
  explicit BuildBox(const Box3& box, std::uint32_t number = 0)
      : lanes{box.min.x,  box.min.y,  box.min.z,  std::bit_cast<float>(number | normal_bit),
              -box.max.x, -box.max.y, -box.max.z, 0} {}

  Box3 box() const { return {{lanes[0], lanes[1], lanes[2]}, {-lanes[4], -lanes[5], -lanes[6]}}; }
  std::uint32_t number() const { return std::bit_cast<std::uint32_t>(lanes[3]) & ~normal_bit; }

  float lanes[8];
};

/// Sorts boxes into `count` slices along each axis, by the sum of their minimum and maximum.
struct Slicing {
  static constexpr int max_count = 32;

  Slicing(const Box3& doubled_centers, std::size_t boxes);

  alignas(16) float start[4]{};
  alignas(16) float scale[4]{};
  int count;
};

struct Bins {
  explicit Bins(const Slicing& slicing);
  void add(const Bins& other, const Slicing& slicing);

  BuildBox boxes[Slicing::max_count][3];
  alignas(16) std::int32_t counts[Slicing::max_count][4];
};

struct Split {
  int axis = -1;  ///< None if the boxes all fell in one slice.
  int first_right_slice = 0;
  float cost = infinity;  ///< The sum over both sides of half the area times the leaves that it takes.
};

/// Round some boxes, and round the sums of their minima and maxima.
struct Extent {
  void grow(const Extent& other) {
    bounds.grow(other.bounds);
    doubled_centers.grow(other.doubled_centers);
  }

  Box3 bounds, doubled_centers;
};

Extent measure(std::span<const BuildBox> boxes);
void fill_bins(std::span<const BuildBox> boxes, const Slicing& slicing, Bins& bins);
/// A leaf holds 2 to the `leaf_shift` boxes.
Split best_split(const Bins& bins, const Slicing& slicing, int leaf_shift);
/// Copies each box to the next place of `left` or of `right`.
void distribute(std::span<const BuildBox> boxes, const Slicing& slicing, const Split& split, BuildBox* left,
                BuildBox* right);

}  // namespace rushlight::bvh
