#include "gpu_scene/rays/triangle_pairs.hpp"

#include <algorithm>
#include <numeric>

namespace rushlight::gpu_scene {
namespace {

/// The area of a pair's box over those of its triangles' boxes, which is a half for a quad. Better pairs are joined
/// first, and worse ones than the last not at all.
constexpr std::array pair_area_limits{0.51f, 0.6f, 0.72f, 0.9f};
/// The middle of a fan may have any number of edges, and only so many are searched.
constexpr std::uint32_t most_edges_searched = 32;

/// An edge is a triangle's place times 3, plus the corner that it lies opposite.
class Edges {
 public:
  Edges(std::span<const uvec4> triangles, std::size_t vertex_count)
      : triangles_(triangles), starts_(vertex_count + 2), by_start_(3 * triangles.size()) {
    for (std::uint32_t edge = 0; edge < by_start_.size(); ++edge) ++starts_[vertex(edge, 1) + 2];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (std::uint32_t edge = 0; edge < by_start_.size(); ++edge) by_start_[starts_[vertex(edge, 1) + 1]++] = edge;
  }

  /// 0 is the opposite corner, 1 the edge's start and 2 its end.
  std::uint32_t vertex(std::uint32_t edge, std::uint32_t which) const {
    return triangles_[edge / 3][static_cast<int>((edge + which) % 3)];
  }

  /// The edge of a later triangle that runs the other way, or ABSENT.
  std::uint32_t twin_of(std::uint32_t edge) const {
    const std::uint32_t first = starts_[vertex(edge, 2)];
    const std::uint32_t count = std::min(starts_[vertex(edge, 2) + 1] - first, most_edges_searched);
    for (const std::uint32_t other : std::span(by_start_).subspan(first, count)) {
      if (other / 3 > edge / 3 && vertex(other, 2) == vertex(edge, 1)) return other;
    }
    return ABSENT;
  }

 private:
  std::span<const uvec4> triangles_;
  std::vector<std::uint32_t> starts_, by_start_;
};

}  // namespace

std::vector<TreeLeaf> pair_triangles(std::span<const uvec4> triangles, std::span<const Vec3> positions) {
  const Edges edges(triangles, positions.size());
  const auto leaf_of = [&](std::uint32_t edge, std::uint32_t twin) {
    const auto corner = [&](std::uint32_t of, std::uint32_t which) {
      return to_glm(positions[edges.vertex(of, which)]);
    };
    const bool is_alone = twin == ABSENT;
    return TreeLeaf{{corner(edge, 0), corner(edge, 1), corner(edge, 2), is_alone ? corner(edge, 1) : corner(twin, 0)},
                    {triangles[edge / 3].w, is_alone ? ABSENT : triangles[twin / 3].w},
                    edge % 3 | twin % 3 << 2,
                    ABSENT};
  };
  std::vector<float> areas(triangles.size());
  for (std::uint32_t index = 0; index < areas.size(); ++index)
    areas[index] = box_round(leaf_of(3 * index, ABSENT)).half_area();

  std::array<std::vector<uvec2>, pair_area_limits.size()> candidates;
  for (std::uint32_t edge = 0; edge < 3 * triangles.size(); ++edge) {
    const std::uint32_t twin = edges.twin_of(edge);
    if (twin == ABSENT) continue;
    const float share = box_round(leaf_of(edge, twin)).half_area() / (areas[edge / 3] + areas[twin / 3]);
    const auto grade = std::ranges::find_if(pair_area_limits, [&](float limit) { return share <= limit; });
    if (grade != pair_area_limits.end()) candidates[grade - pair_area_limits.begin()].emplace_back(edge, twin);
  }

  std::vector<TreeLeaf> leaves;
  std::vector<bool> is_taken(triangles.size());
  for (const std::vector<uvec2>& grade : candidates) {
    for (const uvec2 pair : grade) {
      if (is_taken[pair.x / 3] || is_taken[pair.y / 3]) continue;
      is_taken[pair.x / 3] = is_taken[pair.y / 3] = true;
      leaves.push_back(leaf_of(pair.x, pair.y));
    }
  }
  for (std::uint32_t index = 0; index < triangles.size(); ++index) {
    if (!is_taken[index]) leaves.push_back(leaf_of(3 * index, ABSENT));
  }
  return leaves;
}

}  // namespace rushlight::gpu_scene
