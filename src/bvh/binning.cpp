#include "bvh/binning.hpp"

#include <algorithm>

#include "bvh/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "bvh/binning.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace rushlight::bvh::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::FixedTag<float, 4> four;
constexpr hn::FixedTag<std::int32_t, 4> four_ints;
constexpr hn::CappedTag<float, 8> wide;
using Four = hn::Vec<decltype(four)>;

HWY_INLINE Four doubled_center(const BuildBox& box) {
  return hn::Load(four, box.lanes) - hn::Load(four, box.lanes + 4);
}

HWY_INLINE void join(BuildBox& box, const BuildBox& other) {
  for (std::size_t lane = 0; lane < 8; lane += hn::MaxLanes(wide)) {
    hn::Store(hn::Min(hn::Load(wide, other.lanes + lane), hn::Load(wide, box.lanes + lane)), wide, box.lanes + lane);
  }
}

HWY_INLINE Four negated_size(const BuildBox& box) {
  return hn::Min(hn::Load(four, box.lanes) + hn::Load(four, box.lanes + 4), hn::Zero(four));
}

/// Of three boxes, in the first three lanes.
HWY_INLINE Four half_areas(const BuildBox (&boxes)[3]) {
  const Four third = negated_size(boxes[2]);
  const Four low = hn::InterleaveLower(four, negated_size(boxes[0]), negated_size(boxes[1]));
  const Four high = hn::InterleaveUpper(four, negated_size(boxes[0]), negated_size(boxes[1]));
  const Four x = hn::ConcatLowerLower(four, hn::Broadcast<0>(third), low);
  const Four y = hn::ConcatUpperUpper(four, hn::Broadcast<1>(third), low);
  const Four z = hn::ConcatLowerLower(four, hn::Broadcast<2>(third), high);
  return hn::MulAdd(x, y + z, y * z);
}

void measure_boxes(std::span<const BuildBox> boxes, Extent& extent) {
  Four low = hn::Set(four, std::numeric_limits<float>::max());
  Four negated_high = low, center_low = low, center_high = hn::Neg(low);
  for (const BuildBox& box : boxes) {
    low = hn::Min(low, hn::Load(four, box.lanes));
    negated_high = hn::Min(negated_high, hn::Load(four, box.lanes + 4));
    center_low = hn::Min(center_low, doubled_center(box));
    center_high = hn::Max(center_high, doubled_center(box));
  }
  BuildBox bounds, centers;
  hn::Store(low, four, bounds.lanes);
  hn::Store(negated_high, four, bounds.lanes + 4);
  hn::Store(center_low, four, centers.lanes);
  hn::Store(hn::Neg(center_high), four, centers.lanes + 4);
  extent = {bounds.box(), centers.box()};
}

void bin_boxes(std::span<const BuildBox> boxes, const Slicing& slicing, Bins& bins) {
  const Four start = hn::Load(four, slicing.start), scale = hn::Load(four, slicing.scale);
  for (const BuildBox& box : boxes) {
    alignas(16) std::int32_t slices[4];
    hn::Store(hn::ConvertTo(four_ints, (doubled_center(box) - start) * scale), four_ints, slices);
    HWY_UNROLL(3)
    for (int axis = 0; axis < 3; ++axis) {
      join(bins.boxes[slices[axis]][axis], box);
      ++bins.counts[slices[axis]][axis];
    }
  }
}

/// The cost of one side of a split along each axis, as slices join it.
struct Sweep {
  HWY_INLINE Four add(const Bins& bins, int slice, int leaf_shift) {
    HWY_UNROLL(3)
    for (int axis = 0; axis < 3; ++axis) join(boxes[axis], bins.boxes[slice][axis]);
    counts += hn::Load(four_ints, bins.counts[slice]);
    const Four leaves =
        hn::ConvertTo(four, hn::ShiftRightSame(counts + hn::Set(four_ints, (1 << leaf_shift) - 1), leaf_shift));
    return hn::IfThenElse(leaves > hn::Zero(four), half_areas(boxes) * leaves, hn::Set(four, infinity));
  }

  BuildBox boxes[3] = {BuildBox(Box3{}), BuildBox(Box3{}), BuildBox(Box3{})};
  hn::Vec<decltype(four_ints)> counts;
};

void sweep_bins(const Bins& bins, const Slicing& slicing, int leaf_shift, Split& split) {
  Four right_costs[Slicing::max_count];
  Sweep right{.counts = hn::Zero(four_ints)}, left = right;
  for (int slice = slicing.count - 1; slice > 0; --slice) right_costs[slice] = right.add(bins, slice, leaf_shift);
  Four least = hn::Set(four, infinity), where = hn::Zero(four);
  for (int slice = 1; slice < slicing.count; ++slice) {
    const Four cost = left.add(bins, slice - 1, leaf_shift) + right_costs[slice];
    where = hn::IfThenElse(cost < least, hn::Set(four, static_cast<float>(slice)), where);
    least = hn::Min(cost, least);
  }
  alignas(16) float costs[4], slices[4];
  hn::Store(least, four, costs);
  hn::Store(where, four, slices);
  for (int axis = 0; axis < 3; ++axis) {
    if (costs[axis] < split.cost) split = {axis, static_cast<int>(slices[axis]), costs[axis]};
  }
}

}  // namespace rushlight::bvh::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rushlight::bvh {

HWY_EXPORT(measure_boxes);
HWY_EXPORT(bin_boxes);
HWY_EXPORT(sweep_bins);

Slicing::Slicing(const Box3& doubled_centers, std::size_t boxes)
    : count(static_cast<int>(std::min<std::size_t>(4 + boxes / 8, max_count))) {
  for (int axis = 0; axis < 3; ++axis) {
    const float size = doubled_centers.max[axis] - doubled_centers.min[axis];
    start[axis] = doubled_centers.min[axis];
    scale[axis] = size > 1e-30f ? 0.999f * static_cast<float>(count) / size : 0;
  }
}

Bins::Bins(const Slicing& slicing) {
  for (int slice = 0; slice < slicing.count; ++slice) {
    std::ranges::fill(boxes[slice], BuildBox(Box3{}));
    std::ranges::fill(counts[slice], 0);
  }
}

void Bins::add(const Bins& other, const Slicing& slicing) {
  for (int slice = 0; slice < slicing.count; ++slice) {
    for (int axis = 0; axis < 3; ++axis) {
      Box3 box = boxes[slice][axis].box();
      box.grow(other.boxes[slice][axis].box());
      boxes[slice][axis] = BuildBox(box);
      counts[slice][axis] += other.counts[slice][axis];
    }
  }
}

Extent measure(std::span<const BuildBox> boxes) {
  Extent extent;
  HWY_DYNAMIC_DISPATCH(measure_boxes)(boxes, extent);
  return extent;
}

void fill_bins(std::span<const BuildBox> boxes, const Slicing& slicing, Bins& bins) {
  HWY_DYNAMIC_DISPATCH(bin_boxes)(boxes, slicing, bins);
}

Split best_split(const Bins& bins, const Slicing& slicing, int leaf_shift) {
  Split split;
  HWY_DYNAMIC_DISPATCH(sweep_bins)(bins, slicing, leaf_shift, split);
  return split;
}

void distribute(std::span<const BuildBox> boxes, const Slicing& slicing, const Split& split, BuildBox* left,
                BuildBox* right) {
  const int axis = split.axis;
  const float start = slicing.start[axis], scale = slicing.scale[axis];
  const auto border = static_cast<float>(split.first_right_slice);
  for (const BuildBox& box : boxes) {
    // The same operations as in binning, so the same answer. Arithmetic picks the side: a branch would be a coin toss.
    const std::ptrdiff_t goes_left = (box.lanes[axis] - box.lanes[4 + axis] - start) * scale < border;
    right[(left - right) & -goes_left] = box;
    left += goes_left;
    right += 1 - goes_left;
  }
}

}  // namespace rushlight::bvh
#endif
