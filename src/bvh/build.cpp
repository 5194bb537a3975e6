#include "bvh/build.hpp"

#include <algorithm>

#include <tbb/parallel_for.h>

#include "bvh/collapse.hpp"
#include "core/error.hpp"

namespace rushlight::bvh {
namespace {

/// Fewer boxes than this are not worth a task.
constexpr std::uint32_t task_boxes = 1024;
/// The boxes of a large node are shared between threads in runs of this many.
constexpr std::uint32_t run_boxes = 8192;
/// Below this depth nodes are halved, which keeps even the most boxes within `max_depth`.
constexpr int max_heuristic_depth = max_depth - std::bit_width(BuildBox::max_count);

struct Range {
  std::uint32_t first, count;
  Extent extent;
  int depth;
  int buffer;  ///< Each split copies the boxes from one of two buffers to the other.
};

using Subtree = Collapse::Subtree;

class Builder {
 public:
  Builder(std::vector<BuildBox> boxes, std::uint32_t leaf_size) : leaf_size_(leaf_size), collapse_(boxes.size()) {
    buffers_[1].resize(boxes.size());
    buffers_[0] = std::move(boxes);
  }

  Topology build() && {
    const auto count = static_cast<std::uint32_t>(buffers_[0].size());
    const auto add_leaf = [&](std::uint32_t first) {
      topology_.leaf_starts.push_back(first);
      return static_cast<std::uint32_t>(topology_.leaf_count());
    };
    if (count > 0) topology_.nodes = collapse_.wide_nodes(divide(make_range(0, count, 0, 0)), add_leaf);
    topology_.leaf_starts.push_back(count);
    topology_.boxes = std::move(buffers_[0]);
    return std::move(topology_);
  }

 private:
  std::span<BuildBox> boxes_of(const Range& range) { return {&buffers_[range.buffer][range.first], range.count}; }

  static std::size_t runs_in(std::span<const BuildBox> boxes) { return (boxes.size() + run_boxes - 1) / run_boxes; }

  template <class Work>
  static void for_each_run(std::span<const BuildBox> boxes, const Work& work) {
    tbb::parallel_for(std::size_t{0}, runs_in(boxes), [&](std::size_t run) {
      work(run, boxes.subspan(run * run_boxes, std::min<std::size_t>(run_boxes, boxes.size() - run * run_boxes)));
    });
  }

  Range make_range(std::uint32_t first, std::uint32_t count, int depth, int buffer) {
    Range range{first, count, {}, depth, buffer};
    if (count <= 2 * run_boxes) {
      range.extent = measure(boxes_of(range));
      return range;
    }
    std::vector<Extent> parts(runs_in(boxes_of(range)));
    for_each_run(boxes_of(range), [&](std::size_t run, auto boxes) { parts[run] = measure(boxes); });
    for (const Extent& part : parts) range.extent.grow(part);
    return range;
  }

  static std::uint32_t count_left(const Bins& bins, const Split& split) {
    std::uint32_t count = 0;
    for (int slice = 0; slice < split.first_right_slice; ++slice) count += bins.counts[slice][split.axis];
    return count;
  }

  /// Copies the boxes to the other buffer, the left side first, and returns how many that is; 0 if nothing parts them.
  std::uint32_t split_by_area(const Range& range) {
    const std::span<const BuildBox> boxes = boxes_of(range);
    const Slicing slicing(range.extent.doubled_centers, range.count);
    Bins bins(slicing);
    std::vector<Bins> parts;
    if (range.count <= 2 * run_boxes) {
      fill_bins(boxes, slicing, bins);
    } else {
      parts.assign(runs_in(boxes), bins);
      for_each_run(boxes, [&](std::size_t run, auto some) { fill_bins(some, slicing, parts[run]); });
      for (const Bins& part : parts) bins.add(part, slicing);
    }
    const Split split = best_split(bins, slicing, std::countr_zero(leaf_size_));
    if (split.axis < 0) return 0;

    const std::uint32_t left_count = count_left(bins, split);
    BuildBox* left = &buffers_[1 - range.buffer][range.first];
    if (parts.empty()) {
      distribute(boxes, slicing, split, left, left + left_count);
      return left_count;
    }
    std::vector<std::size_t> left_before{0};
    for (const Bins& part : parts) left_before.push_back(left_before.back() + count_left(part, split));
    for_each_run(boxes, [&](std::size_t run, auto some) {
      distribute(some, slicing, split, left + left_before[run], left + left_count + run * run_boxes - left_before[run]);
    });
    return left_count;
  }

  Subtree divide(const Range& range) {
    if (range.count <= leaf_size_) {
      if (range.buffer != 0) std::ranges::copy(boxes_of(range), &buffers_[0][range.first]);
      return {leaf_bit | range.first};
    }
    const std::uint32_t by_area = range.depth < max_heuristic_depth ? split_by_area(range) : 0;
    const std::uint32_t left_count = by_area > 0 ? by_area : range.count / 2;
    const int buffer = by_area > 0 ? 1 - range.buffer : range.buffer;
    Subtree sides[2];
    const auto divide_side = [&](int side) {
      const std::uint32_t count = side == 0 ? left_count : range.count - left_count;
      sides[side] = divide(make_range(range.first + side * left_count, count, range.depth + 1, buffer));
    };
    if (range.count > task_boxes) {
      tbb::parallel_for(0, 2, divide_side);
    } else {
      for (const int side : {0, 1}) divide_side(side);
    }
    return collapse_.join(sides[0], sides[1], range.extent.bounds.half_area());
  }

  std::uint32_t leaf_size_;
  std::vector<BuildBox> buffers_[2];
  Collapse collapse_;
  Topology topology_;
};

void order_children(Node& node) {
  std::ranges::fill(node.order, 0);
  for (std::uint32_t octant = 0; octant < 4; ++octant) {
    const vec3 way(octant & 1 ? -1 : 1, octant & 2 ? -1 : 1, 1);
    float along[node_width];
    for (int slot = 0; slot < node_width; ++slot) along[slot] = glm::dot(node.box(slot).min + node.box(slot).max, way);
    for (std::uint32_t slot = 0; slot < node_width; ++slot) {
      int farther = 0;
      for (std::uint32_t other = 0; other < node_width; ++other) {
        farther += (along[other] > along[slot]) | ((along[other] == along[slot]) & (other < slot));
      }
      node.order[farther] |= slot << (3 * octant);
      node.order[node_width - 1 - farther] |= slot << (3 * (7 - octant));
    }
  }
}

}  // namespace

Topology build_topology(std::vector<BuildBox> boxes, std::uint32_t leaf_size) {
  if (boxes.size() > BuildBox::max_count) {
    fail(ErrorCode::limit, "the ray tracers take at most {} triangles in one place, got {}", BuildBox::max_count,
         boxes.size());
  }
  return Builder(std::move(boxes), leaf_size).build();
}

std::vector<Node> build_nodes(std::span<const Box3> boxes) {
  std::vector<BuildBox> numbered(boxes.size());
  for (std::uint32_t index = 0; index < boxes.size(); ++index) numbered[index] = BuildBox(boxes[index], index);
  Topology topology = build_topology(std::move(numbered), 1);
  for (Node& node : topology.nodes) {
    for (std::uint32_t& child : node.children) {
      if (child != no_index && child & leaf_bit) child = leaf_bit | topology.boxes[child & ~leaf_bit].number();
    }
  }
  return std::move(topology.nodes);
}

float fit_boxes(std::span<Node> nodes, std::span<const Box3> leaves) {
  if (nodes.empty()) return 0;
  std::vector<Box3> wholes(nodes.size());
  double area = 0;
  for (std::size_t index = nodes.size(); index-- > 0;) {
    for (const std::uint32_t child : nodes[index].children) {
      if (child == no_index) break;
      const Box3& box = child & leaf_bit ? leaves[child & ~leaf_bit] : wholes[child];
      wholes[index].grow(box);
      area += box.half_area();
    }
  }
  tbb::parallel_for(
      tbb::blocked_range<std::size_t>(0, nodes.size(), 64), [&](const tbb::blocked_range<std::size_t>& some) {
        for (Node& node : nodes.subspan(some.begin(), some.size())) {
          for (int slot = 0; slot < node_width; ++slot) {
            const std::uint32_t child = node.children[slot];
            const Box3 box = child == no_index ? Box3{} : child & leaf_bit ? leaves[child & ~leaf_bit] : wholes[child];
            for (int axis = 0; axis < 3; ++axis) {
              node.planes[axis][0][slot] = box.min[axis] - box_slack * std::abs(box.min[axis]);
              node.planes[axis][1][slot] = box.max[axis] + box_slack * std::abs(box.max[axis]);
            }
          }
          order_children(node);
        }
      });
  return static_cast<float>(area / std::max(wholes[0].half_area(), std::numeric_limits<float>::min()));
}

}  // namespace rushlight::bvh
