#include "trace/guiding/cell_tree.hpp"

#include <algorithm>
#include <array>

namespace rushlight::trace {
namespace {

using Place = std::array<float, 6>;  ///< A position and a normal.

/// The tree is built from a part of the records, of which a cell has up to this many.
constexpr std::size_t places_per_cell = 48;
/// A node is split by normals if one of their coordinates has more variance than this. A quarter cylinder has half.
constexpr double most_normal_variance = 0.2;
constexpr int most_cell_depth = 24;

/// At the mean of the coordinate that varies most. Its link is only the axis.
optics::GuideNode choose_split(std::span<const Place> places) {
  std::array<double, 6> means{}, variances{};
  for (const Place& place : places) {
    for (std::size_t axis = 0; axis < place.size(); ++axis) {
      const double offset = double{place[axis]} - places[0][axis];
      means[axis] += offset;
      variances[axis] += offset * offset;
    }
  }
  for (std::size_t axis = 0; axis < means.size(); ++axis) {
    means[axis] /= static_cast<double>(places.size());
    variances[axis] = variances[axis] / static_cast<double>(places.size()) - means[axis] * means[axis];
  }
  auto widest = std::max_element(variances.begin() + 3, variances.end());
  if (*widest <= most_normal_variance) widest = std::max_element(variances.begin(), variances.begin() + 3);
  const auto axis = static_cast<std::uint32_t>(widest - variances.begin());
  return {static_cast<float>(places[0][axis] + means[axis]), axis};
}

void split_node(std::span<Place> places, std::uint32_t node, int depth, PathGuide& guide) {
  if (places.size() > places_per_cell && depth < most_cell_depth) {
    const optics::GuideNode plane = choose_split(places);
    const auto is_below = [&](const Place& place) { return place[plane.link] <= plane.split; };
    const auto below =
        static_cast<std::size_t>(std::partition(places.begin(), places.end(), is_below) - places.begin());
    if (below > 0 && below < places.size()) {
      const auto children = static_cast<std::uint32_t>(guide.nodes.size());
      guide.nodes[node] = {plane.split, children << 3 | plane.link};
      guide.nodes.resize(children + 2);
      split_node(places.first(below), children, depth + 1, guide);
      split_node(places.subspan(below), children + 1, depth + 1, guide);
      return;
    }
  }
  guide.nodes[node] = {0, static_cast<std::uint32_t>(guide.cells.size()) << 3 | optics::GUIDE_LEAF};
  guide.cells.emplace_back();
}

}  // namespace

PathGuide divide_into_cells(std::span<const GuideRecord> records) {
  // More records buy more cells and better cells alike: a cell has about the square root of their number.
  const auto per_cell = static_cast<std::size_t>(std::sqrt(static_cast<double>(records.size())));
  const std::size_t paths = records.size() / optics::GUIDE_PATH_RECORDS;
  const std::size_t taken = paths * places_per_cell / std::max(per_cell, places_per_cell);
  std::vector<Place> places;
  for (const GuideRecord& record : records.first(taken * optics::GUIDE_PATH_RECORDS)) {
    const vec3 at = record.position, normal = record.normal;
    if (is_usable(record)) places.push_back({at.x, at.y, at.z, normal.x, normal.y, normal.z});
  }
  PathGuide guide;
  if (places.empty()) return guide;
  guide.nodes.resize(1);
  split_node(places, 0, 0, guide);
  guide.words.resize(guide.cells.size() * optics::GUIDE_BINS);
  return guide;
}

}  // namespace rushlight::trace
