// The points are split as in a k-d tree, and neighbours are sought only within a leaf.
#include "formats/polygons/point_spacing.hpp"

#include <algorithm>

#include <tbb/parallel_invoke.h>

namespace rushlight {
namespace {

struct NumberedPoint {
  vec3 position;
  std::uint32_t index;
};

/// On a grid, the fourth nearest point is one step away. Among random points it is about as far.
float distance_to_fourth_nearest(std::span<const NumberedPoint> leaf, vec3 from) {
  std::array<float, 4> nearest;
  nearest.fill(std::numeric_limits<float>::infinity());
  float found = 0;
  for (const NumberedPoint& point : leaf) {
    float square = glm::dot(point.position - from, point.position - from);
    if (square == 0 || square >= nearest.back()) continue;
    found = std::max(found, square);
    for (float& known : nearest) {
      if (square < known) std::swap(square, known);
    }
  }
  return std::sqrt(std::min(nearest.back(), found));
}

float spacing_in_leaf(std::span<const NumberedPoint> leaf) {
  constexpr std::size_t probes = 24;
  std::array<float, probes> distances;
  for (std::size_t probe = 0; probe < probes; ++probe)
    distances[probe] = distance_to_fourth_nearest(leaf, leaf[probe * leaf.size() / probes].position);
  std::ranges::sort(distances);
  // Below the median, since points at the leaf's rim miss some of their neighbours.
  return distances[probes / 3];
}

void measure_subtree(std::span<NumberedPoint> points, std::span<float> spacings) {
  constexpr std::size_t most_in_a_leaf = 160;
  if (points.size() <= most_in_a_leaf) {
    const float spacing = spacing_in_leaf(points);
    for (const NumberedPoint& point : points) spacings[point.index] = spacing;
    return;
  }
  Aabb bounds;
  for (const NumberedPoint& point : points) bounds.grow(point.position);
  const dvec3 size = bounds.half_size();
  const int axis = size.x >= std::max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
  const std::size_t half = points.size() / 2;
  std::ranges::nth_element(points, points.begin() + static_cast<std::ptrdiff_t>(half), {},
                           [axis](const NumberedPoint& point) { return point.position[axis]; });
  tbb::parallel_invoke([&] { measure_subtree(points.first(half), spacings); },
                       [&] { measure_subtree(points.subspan(half), spacings); });
}

}  // namespace

std::vector<float> measure_spacing(std::span<const vec3> points) {
  if (points.empty()) return {};
  std::vector<NumberedPoint> numbered(points.size());
  for (std::uint32_t index = 0; index < points.size(); ++index) numbered[index] = {points[index], index};
  std::vector<float> spacings(points.size());
  measure_subtree(numbered, spacings);

  // A whole leaf of strays would be boulders, and one of repeats would vanish.
  constexpr float most_above_usual = 4;
  std::vector<float> sorted = spacings;
  std::erase(sorted, 0.0f);
  if (sorted.empty()) return spacings;
  const auto usual = sorted.begin() + std::ssize(sorted) / 2;
  std::ranges::nth_element(sorted, usual);
  for (float& spacing : spacings) spacing = spacing > 0 ? std::min(spacing, most_above_usual * *usual) : *usual;
  return spacings;
}

}  // namespace rushlight
