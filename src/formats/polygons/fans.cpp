#include "formats/polygons/fans.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "formats/polygons/vertices.hpp"

namespace rushlight {
namespace {

/// Union-find, in which a set is known by its lowest member.
class CornerSets {
 public:
  explicit CornerSets(std::size_t count) : parents_(count) { std::iota(parents_.begin(), parents_.end(), 0); }

  void join(std::uint32_t one, std::uint32_t other) {
    one = root_of(one);
    other = root_of(other);
    parents_[std::max(one, other)] = std::min(one, other);
  }

  std::vector<std::uint32_t> roots() && {
    for (std::uint32_t& parent : parents_) parent = parents_[parent];
    return std::move(parents_);
  }

 private:
  std::uint32_t root_of(std::uint32_t corner) {
    while (parents_[corner] != corner) corner = parents_[corner] = parents_[parents_[corner]];
    return corner;
  }

  std::vector<std::uint32_t> parents_;
};

}  // namespace

std::vector<std::uint32_t> find_fans(const Mesh& mesh, std::span<const std::uint32_t> points,
                                     const JoinsCorners& joins) {
  const auto point_at = [&](std::uint32_t corner) { return points[mesh.indices[corner]]; };
  // A counting sort of the corners by their points.
  std::vector<std::uint32_t> starts(points.size() + 1), corners(mesh.indices.size());
  for (const std::uint32_t vertex : mesh.indices) ++starts[points[vertex]];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  for (std::uint32_t corner = 0; corner < corners.size(); ++corner) corners[--starts[point_at(corner)]] = corner;

  CornerSets fans(corners.size());
  std::vector<std::pair<std::uint32_t, std::uint32_t>> edges;  // The point at the far end, and the corner at this one.
  for (std::size_t point = 0; point < points.size(); ++point) {
    edges.clear();
    for (const std::uint32_t corner : std::span(corners).subspan(starts[point], starts[point + 1] - starts[point])) {
      edges.emplace_back(point_at(next_corner(corner)), corner);
      edges.emplace_back(point_at(next_corner(next_corner(corner))), corner);
    }
    std::ranges::sort(edges);
    // Two sheets back to back put four triangles on an edge. The bound keeps a hostile mesh from taking long.
    constexpr std::size_t most_on_an_edge = 8;
    for (std::size_t one = 0; one < edges.size(); ++one) {
      const std::size_t end = std::min(edges.size(), one + most_on_an_edge);
      for (std::size_t other = one + 1; other < end && edges[other].first == edges[one].first; ++other) {
        if (joins(edges[one].second, edges[other].second)) fans.join(edges[one].second, edges[other].second);
      }
    }
  }
  return std::move(fans).roots();
}

std::vector<std::uint32_t> split_between_fans(Mesh& mesh, std::span<const std::uint32_t> fans) {
  const std::size_t count = mesh.positions.size();
  std::vector<std::uint32_t> fan_of(count), picks(count), indices = std::move(mesh.indices);
  std::iota(picks.begin(), picks.end(), 0);
  for (std::size_t corner = indices.size(); corner-- > 0;) fan_of[indices[corner]] = fans[corner];
  std::unordered_map<std::uint64_t, std::uint32_t> copies;
  for (std::size_t corner = 0; corner < indices.size(); ++corner) {
    std::uint32_t& vertex = indices[corner];
    if (fan_of[vertex] == fans[corner]) continue;
    const auto [copy, is_new] = copies.try_emplace(std::uint64_t{vertex} << 32 | fans[corner], picks.size());
    if (is_new) {
      picks.push_back(vertex);
      fan_of.push_back(fans[corner]);
    }
    vertex = copy->second;
  }
  if (picks.size() > count) mesh = pick_vertices(mesh, picks);
  mesh.indices = std::move(indices);
  return fan_of;
}

}  // namespace rushlight
