#include <algorithm>

#include <tbb/parallel_for.h>

#include "bvh/binary_tree.hpp"
#include "bvh/binning.hpp"

namespace rushlight::bvh {
namespace {

/// Cuts may add this many leaves for each item.
constexpr float most_extra_leaves = 1;
/// A cut is sought where the sides of a plain split overlap by this share of the whole tree's area. The paper's 1e-5
/// takes twice as long, and saves rays one step in a hundred.
constexpr float least_overlap_to_cut = 1e-3f;
constexpr int cut_slices = 16;
constexpr std::size_t pieces_worth_a_task = 1024;
/// Below this depth nodes are halved, which bounds the recursion.
constexpr int deepest_split_by_area = 64;

Box3 overlap_of(const Box3& one, const Box3& other) {
  return {glm::max(one.min, other.min), glm::min(one.max, other.max)};
}

bool holds_nothing(const Box3& box) {
  return glm::any(glm::greaterThan(box.min, box.max));
}

/// Both a cut and a ray's test round in proportion to the whole item, however small the piece.
float margin_of(const TrianglePair& corners) {
  vec3 extent(0);
  for (const vec3 corner : corners) extent = glm::max(extent, glm::abs(corner));
  return box_slack * std::max({extent.x, extent.y, extent.z});
}

/// The boxes of what lies of an item within `box` on either side of a plane.
std::array<Box3, 2> cut_item(const TrianglePair& corners, const Box3& box, int axis, float plane) {
  std::array<Box3, 2> sides;
  for (const vec3 corner : corners) {
    if (corner[axis] <= plane) sides[0].grow({corner, corner});
    if (corner[axis] >= plane) sides[1].grow({corner, corner});
  }
  for (const auto& [first, second] : {std::pair{0, 1}, {0, 2}, {1, 2}, {3, 1}, {3, 2}}) {
    const vec3 from = corners[first], to = corners[second];
    if ((from[axis] < plane) == (to[axis] < plane)) continue;
    const vec3 point = from + (to - from) * ((plane - from[axis]) / (to[axis] - from[axis]));
    for (Box3& side : sides) side.grow({point, point});
  }
  const float margin = margin_of(corners);
  for (Box3& side : sides) side = overlap_of({side.min - margin, side.max + margin}, box);
  sides[0].max[axis] = std::min(sides[0].max[axis], plane + margin);
  sides[1].min[axis] = std::max(sides[1].min[axis], plane - margin);
  return sides;
}

using Pieces = std::vector<BuildBox>;

/// One side of a split.
struct Side {
  void add(const Side& other) {
    box.grow(other.box);
    count += other.count;
  }
  float cost() const { return box.half_area() * static_cast<float>(count); }

  Box3 box;
  std::size_t count = 0;
};

struct Cut {
  int axis = 0;
  float plane = 0;
  std::array<Side, 2> sides{};
  float cost = infinity;
};

class SplitBuilder {
 public:
  SplitBuilder(std::span<const TrianglePair> items, float area)
      : items_(items), least_overlap_(least_overlap_to_cut * area) {}

  /// Appends the subtree, each node with its second child counted from itself. It has at most `room` leaves.
  void divide(Pieces pieces, std::size_t room, int depth, BinaryTree& tree) const {
    const Extent extent = measure(pieces);
    const std::size_t own = tree.size();
    tree.push_back({extent.bounds, {no_index, pieces[0].number()}});
    if (pieces.size() == 1) return;
    std::array<Pieces, 2> sides = split(std::move(pieces), extent, room, depth);
    const std::size_t first_room = room * sides[0].size() / (sides[0].size() + sides[1].size());
    const bool is_large = sides[0].size() + sides[1].size() > pieces_worth_a_task;
    BinaryTree second;
    const auto divide_side = [&](int side) {
      divide(std::move(sides[side]), side == 0 ? first_room : room - first_room, depth + 1,
             side == 1 && is_large ? second : tree);
    };
    is_large ? tbb::parallel_for(0, 2, divide_side) : divide_side(0);
    tree[own].children = {1, static_cast<std::uint32_t>(tree.size() - own)};
    is_large ? void(tree.insert(tree.end(), second.begin(), second.end())) : divide_side(1);
  }

 private:
  std::array<Pieces, 2> split(Pieces pieces, const Extent& extent, std::size_t room, int depth) const {
    const Slicing slicing(extent.doubled_centers, pieces.size());
    Bins bins(slicing);
    fill_bins(pieces, slicing, bins);
    const Split plain = best_split(bins, slicing, 0);
    if (plain.axis < 0 || depth >= deepest_split_by_area) {
      const auto middle = pieces.begin() + std::ssize(pieces) / 2;
      return {Pieces(pieces.begin(), middle), Pieces(middle, pieces.end())};
    }
    std::array<Side, 2> sides;
    for (int slice = 0; slice < slicing.count; ++slice) {
      sides[slice >= plain.first_right_slice].add(
          {bins.boxes[slice][plain.axis].box(), static_cast<std::size_t>(bins.counts[slice][plain.axis])});
    }
    const Box3 overlap = overlap_of(sides[0].box, sides[1].box);
    if (room > pieces.size() && !holds_nothing(overlap) && overlap.half_area() > least_overlap_) {
      const Cut cut = best_cut(pieces, extent.bounds, room);
      if (cut.cost < plain.cost) {
        std::array<Pieces, 2> parts = apply(cut, pieces);
        if (!parts[0].empty() && !parts[1].empty() && parts[0].size() + parts[1].size() <= room) return parts;
      }
    }
    Pieces sorted(pieces.size());
    distribute(pieces, slicing, plain, sorted.data(), &sorted[sides[0].count]);
    const auto middle = sorted.begin() + static_cast<std::ptrdiff_t>(sides[0].count);
    return {Pieces(sorted.begin(), middle), Pieces(middle, sorted.end())};
  }

  Cut best_cut(const Pieces& pieces, const Box3& bounds, std::size_t room) const {
    std::array<Cut, 3> cuts;
    const auto try_axis = [&](int axis) { cuts[axis] = best_cut_along(axis, pieces, bounds, room); };
    if (pieces.size() > pieces_worth_a_task) {
      tbb::parallel_for(0, 3, try_axis);
    } else {
      for (const int axis : {0, 1, 2}) try_axis(axis);
    }
    return std::ranges::min(cuts, {}, &Cut::cost);
  }

  Cut best_cut_along(int axis, const Pieces& pieces, const Box3& bounds, std::size_t room) const {
    const float start = bounds.min[axis], width = (bounds.max[axis] - start) / cut_slices;
    Cut best{axis};
    if (!(width > 1e-30f && width < infinity)) return best;
    const auto slice_of = [&](float place) {
      return std::min(static_cast<int>((place - start) / width), cut_slices - 1);
    };
    const auto start_of = [&](int slice) { return start + width * static_cast<float>(slice); };
    std::array<Side, cut_slices> entering;
    std::array<std::size_t, cut_slices> leaving{};
    for (const BuildBox& piece : pieces) {
      Box3 rest = piece.box();
      const int first = slice_of(rest.min[axis]), last = slice_of(rest.max[axis]);
      for (int slice = first; slice < last; ++slice) {
        const auto [before, after] = cut_item(items_[piece.number()], rest, axis, start_of(slice + 1));
        if (!holds_nothing(before)) entering[slice].box.grow(before);
        rest = after;
      }
      if (!holds_nothing(rest)) entering[last].box.grow(rest);
      ++entering[first].count;
      ++leaving[last];
    }
    std::array<Side, cut_slices + 1> after;
    for (int slice = cut_slices - 1; slice > 0; --slice)
      (after[slice] = after[slice + 1]).add({entering[slice].box, leaving[slice]});
    Side before;
    for (int slice = 1; slice < cut_slices; ++slice) {
      before.add(entering[slice - 1]);
      const float cost = before.cost() + after[slice].cost();
      if (cost < best.cost && before.count + after[slice].count <= room)
        best = {axis, start_of(slice), {before, after[slice]}, cost};
    }
    return best;
  }

  /// A piece that the plane crosses goes whole to one side where that costs less.
  std::array<Pieces, 2> apply(Cut cut, const Pieces& pieces) const {
    std::array<Pieces, 2> parts;
    for (const BuildBox& piece : pieces) {
      const Box3 box = piece.box();
      if (box.max[cut.axis] <= cut.plane || box.min[cut.axis] >= cut.plane) {
        parts[box.min[cut.axis] >= cut.plane].push_back(piece);
        continue;
      }
      std::array<std::array<Side, 2>, 3> choices{cut.sides, cut.sides, cut.sides};
      for (const int side : {0, 1}) {
        choices[side][side].box.grow(box);
        choices[side][1 - side].count -= choices[side][1 - side].count > 0;
      }
      const auto chosen =
          std::ranges::min_element(choices, {}, [](const auto& two) { return two[0].cost() + two[1].cost(); });
      cut.sides = *chosen;
      if (chosen != &choices[2]) {
        parts[chosen - choices.begin()].push_back(piece);
        continue;
      }
      const std::array<Box3, 2> halves = cut_item(items_[piece.number()], box, cut.axis, cut.plane);
      for (const int side : {0, 1}) {
        if (!holds_nothing(halves[side])) parts[side].emplace_back(halves[side], piece.number());
      }
    }
    return parts;
  }

  std::span<const TrianglePair> items_;
  float least_overlap_;
};

}  // namespace

BinaryTree build_with_spatial_splits(std::span<const TrianglePair> items) {
  Pieces pieces(items.size());
  for (std::uint32_t index = 0; index < items.size(); ++index) {
    const float margin = margin_of(items[index]);
    Box3 box;
    for (const vec3 corner : items[index]) box.grow({corner - margin, corner + margin});
    pieces[index] = BuildBox(box, index);
  }
  const SplitBuilder builder(items, measure(pieces).bounds.half_area());
  BinaryTree tree;
  builder.divide(std::move(pieces),
                 static_cast<std::size_t>(static_cast<float>(items.size()) * (1 + most_extra_leaves)), 0, tree);
  for (std::uint32_t index = 0; index < tree.size(); ++index) {
    if (!tree[index].is_leaf()) tree[index].children = {index + 1, index + tree[index].children[1]};
  }
  return tree;
}

}  // namespace rushlight::bvh
