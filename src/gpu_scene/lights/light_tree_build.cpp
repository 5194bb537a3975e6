// A binned, top-down build. It tries to split by place, by direction and by range, and takes the cheapest.
#include "gpu_scene/lights/light_tree_build.hpp"

#include <algorithm>
#include <cmath>

#include <tbb/parallel_invoke.h>

namespace rushlight::gpu_scene {
namespace {

constexpr int most_emitter_bins = 12;
constexpr std::size_t fewest_items_for_a_task = 4096;
// Places and powers are clamped to these, so that no cost overflows.
constexpr double most_emitter_metres = 1e15, most_emitter_power = 1e28;

/// A tree of some height can hold items whose loads add up to no more than that height's (Kraft's inequality).
std::uint64_t load_of_height(int height) {
  return std::uint64_t{1} << std::clamp(height, 0, 40);
}

struct EmitterBin {
  EmitterBounds bounds;
  std::uint64_t load = 0;

  void grow(const EmitterBounds& more, std::uint64_t more_load) {
    bounds.grow(more);
    load += more_load;
  }
};

struct EmitterSplit {
  int axis = 0, bins = 0;
  float start = 0, scale = 0;
  int first_bin_above = 0;
  float cost = std::numeric_limits<float>::infinity();

  int bin_of(const EmitterItem& item) const {
    return std::min(static_cast<int>((item.bounds.middle(axis) - start) * scale), bins - 1);
  }
};

/// The cheapest split along an axis that leaves neither side more than `most_load`.
EmitterSplit split_along(std::span<const EmitterItem> items, const EmitterBounds& middles, int axis,
                         std::uint64_t most_load) {
  const float extent = middles.high[axis] - middles.low[axis];
  if (!(extent > 1e-20f)) return {};
  const int count = static_cast<int>(std::min<std::size_t>(items.size() + 1, most_emitter_bins));
  EmitterSplit split{axis, count, middles.low[axis], static_cast<float>(count) / extent};
  std::array<EmitterBin, most_emitter_bins> bins;
  for (const EmitterItem& item : items)
    bins[split.bin_of(item)].grow(item.bounds, load_of_height(static_cast<int>(item.height)));

  const auto cost_of = [&](const EmitterBin& side) {
    const bool fits = side.load > 0 && side.load <= most_load;
    return fits ? side.bounds.cost_within(middles) : std::numeric_limits<float>::infinity();
  };
  std::array<float, most_emitter_bins> costs_above{};
  EmitterBin above, below;
  for (int bin = count - 1; bin > 0; --bin) {
    above.grow(bins[bin].bounds, bins[bin].load);
    costs_above[bin] = cost_of(above);
  }
  for (int bin = 1; bin < count; ++bin) {
    if (bins[bin - 1].load == 0) continue;
    below.grow(bins[bin - 1].bounds, bins[bin - 1].load);
    if (const float cost = cost_of(below) + costs_above[bin]; cost < split.cost) {
      split.cost = cost;
      split.first_bin_above = bin;
    }
  }
  return split;
}

/// Into halves of the load. With the tallest items first, neither half passes a power of two that the mean keeps to.
std::size_t split_by_load(std::span<EmitterItem> items, int axis) {
  std::ranges::sort(
      items, {}, [&](const EmitterItem& item) { return std::tuple(~item.height, item.bounds.middle(axis), item.id); });
  std::uint64_t total = 0, below = 0;
  for (const EmitterItem& item : items) total += load_of_height(static_cast<int>(item.height));
  std::size_t count = 0;
  while (2 * below < total && count + 1 < items.size())
    below += load_of_height(static_cast<int>(items[count++].height));
  return count;
}

/// Sets dim lights apart from far brighter ones, so that they can still be found where those are hidden. Returns how
/// many are dim, and puts them first; or 0.
std::size_t split_by_power(std::span<EmitterItem> items, int room) {
  constexpr float widest_ratio = 256;
  constexpr int spare_levels = 4;
  float least = EmitterBounds::far, most = 0;
  for (const EmitterItem& item : items) {
    if (item.height > 0) return 0;
    if (item.bounds.power > 0) least = std::min(least, item.bounds.power);
    most = std::max(most, item.bounds.power);
  }
  if (!(most / widest_ratio > least) || items.size() > load_of_height(room - spare_levels)) return 0;
  const float middle = std::sqrt(least) * std::sqrt(most);
  const auto is_dim = [&](const EmitterItem& item) { return item.bounds.power < middle; };
  return static_cast<std::size_t>(std::partition(items.begin(), items.end(), is_dim) - items.begin());
}

/// Returns how many items go to the first child, and puts them first.
std::size_t split_emitters(std::span<EmitterItem> items, int room) {
  if (items.size() == 2) return 1;
  if (const std::size_t dim = split_by_power(items, room)) return dim;
  EmitterBounds middles;
  for (const EmitterItem& item : items) {
    EmitterBounds point = item.bounds;
    for (int axis = 0; axis < EmitterBounds::axes; ++axis)
      point.low[axis] = point.high[axis] = item.bounds.middle(axis);
    middles.grow(point);
  }
  const auto widest_from = [&](int first) {
    const dvec3 size = middles.box(first).half_size();
    return first + (size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2);
  };
  EmitterSplit best;
  for (const int axis : {widest_from(0), widest_from(EmitterBounds::first_lean), EmitterBounds::range_axis}) {
    const EmitterSplit split = split_along(items, middles, axis, load_of_height(room - 1));
    if (split.cost < best.cost) best = split;
  }
  if (best.first_bin_above == 0) return split_by_load(items, widest_from(0));
  const auto is_below = [&](const EmitterItem& item) { return best.bin_of(item) < best.first_bin_above; };
  return static_cast<std::size_t>(std::partition(items.begin(), items.end(), is_below) - items.begin());
}

/// The fork between the items at n and n + 1 of the whole list is fork n.
std::uint32_t build_forks(std::span<EmitterItem> items, std::size_t first, int room, EmitterForks& tree) {
  if (items.size() == 1) return items[0].id;
  const std::size_t below = split_emitters(items, room);
  const std::size_t fork = first + below - 1;
  const auto one = [&] { tree.forks[fork][0] = build_forks(items.first(below), first, room - 1, tree); };
  const auto other = [&] { tree.forks[fork][1] = build_forks(items.subspan(below), first + below, room - 1, tree); };
  if (items.size() >= fewest_items_for_a_task) {
    tbb::parallel_invoke(one, other);
  } else {
    one();
    other();
  }
  return static_cast<std::uint32_t>(fork) | EmitterForks::fork_bit;
}

}  // namespace

EmitterBounds EmitterBounds::of(const Aabb& place, const Aabb& lean, float range, double power) {
  const auto tame = [](double value, double most) {
    return static_cast<float>(std::isnan(value) ? 0 : std::clamp(value, -most, most));
  };
  const auto corner = [&](dvec3 at, dvec3 towards) {
    Corner values{};
    for (int axis = 0; axis < 3; ++axis) {
      values[axis] = tame(at[axis], most_emitter_metres);
      values[first_lean + axis] = tame(towards[axis], 1);
    }
    values[range_axis] = tame(range, most_emitter_metres);
    return values;
  };
  return {corner(place.min, lean.min), corner(place.max, lean.max), tame(power, most_emitter_power), 1};
}

Aabb EmitterBounds::box(int first_axis) const {
  return {{low[first_axis], low[first_axis + 1], low[first_axis + 2]},
          {high[first_axis], high[first_axis + 1], high[first_axis + 2]}};
}

float EmitterBounds::looseness() const {
  // Triangles that face all ways then count four times those in one plane, as their solid angle does.
  constexpr float weight_of_lean = 1.3f;
  const auto diagonal_squared = [&](int first) {
    const vec3 size(high[first] - low[first], high[first + 1] - low[first + 1], high[first + 2] - low[first + 2]);
    return glm::dot(size, size);
  };
  return (diagonal_squared(0) + high[range_axis] * high[range_axis]) *
         (1 + weight_of_lean * std::sqrt(diagonal_squared(first_lean)));
}

float EmitterBounds::cost_within(const EmitterBounds& whole) const {
  // Strengths change without a new build, so a light counts for something however dark it is now.
  const float by_count = static_cast<float>(items) / static_cast<float>(whole.items);
  return looseness() * (by_count + (whole.power > 0 ? power / whole.power : 0));
}

EmitterForks build_emitter_tree(std::span<EmitterItem> items, int room) {
  EmitterForks tree;
  tree.forks.resize(items.size() - 1);
  tree.root = build_forks(items, 0, room, tree);
  return tree;
}

}  // namespace rushlight::gpu_scene
