#include "gpu_scene/decals/decals.hpp"

#include <algorithm>
#include <numeric>

#include "gpu_scene/assets/materials.hpp"
#include "gpu_scene/decals/records.h"

namespace rushlight::gpu_scene {
namespace {

/// Of a decal's longer side. The last quarter of its depth fades, so this leaves half of that side to fold.
constexpr float usual_decal_depth = 2.0f / 3;

class DecalTree {
 public:
  /// The boxes count from the tree's origin.
  explicit DecalTree(std::vector<Aabb> boxes) : boxes_(std::move(boxes)), pairs_(1) {
    std::vector<std::uint32_t> all(boxes_.size());
    std::iota(all.begin(), all.end(), 0);
    build(0, all);
  }
  const std::vector<uvec2>& pairs() const { return pairs_; }

 private:
  /// A decal that a plane cuts is on both sides. A node stays a leaf if that would lengthen its list by more than this.
  static constexpr double most_growth = 1.3;
  static constexpr std::size_t few_decals = 2;

  void build(std::size_t node, const std::vector<std::uint32_t>& members) {
    const auto place = static_cast<std::uint32_t>(pairs_.size());
    if (members.size() > few_decals) {
      const auto [axis, plane] = median_plane(members);
      std::vector<std::uint32_t> below, above;
      for (const std::uint32_t member : members) {
        if (boxes_[member].min[axis] <= plane) below.push_back(member);
        if (boxes_[member].max[axis] >= plane) above.push_back(member);
      }
      if (std::max(below.size(), above.size()) < members.size() &&
          static_cast<double>(below.size() + above.size()) <= most_growth * static_cast<double>(members.size()) + 1) {
        pairs_[node] = {4 * place + axis, std::bit_cast<std::uint32_t>(plane)};
        pairs_.resize(place + 2);
        build(place, below);
        return build(place + 1, above);
      }
    }
    pairs_[node] = {4 * place + DECAL_LEAF, members.size()};
    for (const std::uint32_t member : members) pairs_.emplace_back(member, 0);
  }

  /// Across the axis along which their centres spread most.
  std::pair<int, float> median_plane(std::vector<std::uint32_t> members) const {
    Aabb centers;
    for (const std::uint32_t member : members) centers.grow(boxes_[member].center());
    const dvec3 spread = centers.half_size();
    const int axis = spread.x > std::max(spread.y, spread.z) ? 0 : spread.y > spread.z ? 1 : 2;
    const auto middle = members.begin() + std::ssize(members) / 2;
    std::ranges::nth_element(members, middle, {}, [&](std::uint32_t member) { return boxes_[member].center()[axis]; });
    return {axis, static_cast<float>(boxes_[*middle].center()[axis])};
  }

  std::vector<Aabb> boxes_;
  std::vector<uvec2> pairs_;
};

void replace_content(gpu::FrameGraph& graph, gpu::GrowingBuffer& buffer, std::span<const std::byte> bytes) {
  graph.copy(graph.stage(bytes), buffer.reserve(graph, bytes.size()).part(0, bytes.size()));
}

}  // namespace

Decals DecalsCopy::update(gpu::FrameGraph& graph, const SceneData& scene) {
  if (scene.decals.capacity() == 0) return {graph.buffer(0), graph.buffer(0)};
  if (scene.decals.catch_up(cursor_)) {
    std::vector<PlacedDecal> placed;
    std::vector<Aabb> boxes;
    Aabb all;
    for (const DecalId id : scene.decals_in_order()) {
      const DecalRecord& record = scene.decals[id];
      if (!record.shown) continue;
      const Decal& decal = record.decal;
      const float depth = decal.depth > 0 ? decal.depth : usual_decal_depth * std::max(decal.size.x, decal.size.y);
      const vec3 half_size(to_glm(decal.size) / 2.0f, depth);
      placed.push_back({far_point(record.position), record.axes, half_size, Materials::place_of(decal.material),
                        unseen_layers_of(decal.layer_mask)});
      all.grow(boxes.emplace_back(Affine{record.axes, record.position} * Aabb{-half_size, half_size}));
    }
    const dvec3 origin = all.empty() ? dvec3(0) : all.center(), half_size = all.empty() ? dvec3(0) : all.half_size();
    // Points are found in the tree in floats.
    const double margin = 1e-6 * glm::length(half_size);
    for (Aabb& box : boxes) box = {box.min - origin - margin, box.max - origin + margin};
    replace_content(graph, placed_, gpu::with_header(DecalsHeader{far_point(origin), half_size + margin}, placed));
    replace_content(graph, tree_, gpu::bytes_of(DecalTree(std::move(boxes)).pairs()));
  }
  return {placed_.reserve(graph, 0), tree_.reserve(graph, 0), true};
}

}  // namespace rushlight::gpu_scene
