#pragma once

#include <span>
#include <vector>

#include "flat/scene/placement.hpp"

namespace rushlight::flat {

/// What the sides of one occluder, sprite or layer have in common.
struct Caster {
  vec3 transmission{0};
  float height = 0;
  Mask mask = every_mask;
  std::uint32_t owner = 0;  ///< A sprite's slot + 1.
  bool opaque = true;
  bool wall = true;  ///< Opaque and no upright sprite: light fades into it, and a soft light cannot swell into it.
};

struct Edge {
  vec2 from, to;
  std::uint32_t caster;

  Box box() const { return {glm::min(from, to), glm::max(from, to)}; }
};

/// The sides of everything that casts shadows in a region of view space. They form closed loops.
class EdgeList {
 public:
  void build(const SceneData& scene, const Viewport& viewport, const Box& region);

  std::size_t size() const { return edges_.size(); }
  const Caster& caster(std::uint32_t index) const { return casters_[index]; }

  /// Calls `visit(edge)` for the edges whose boxes touch `box`.
  template <class Visit>
  void for_each_near(const Box& box, Visit&& visit) const {
    for (std::size_t group = 0; group < group_boxes_.size(); ++group) {
      if (!group_boxes_[group].touches(box)) continue;
      for (std::size_t at = group * group_size; at < std::min((group + 1) * group_size, edges_.size()); ++at) {
        if (edges_[at].box().touches(box)) visit(edges_[at]);
      }
    }
  }

 private:
  /// Edges that follow each other lie close together, so a box round each few skips most of them.
  static constexpr std::size_t group_size = 16;

  void begin_caster(const Blocking& blocking, std::uint32_t owner = 0, bool upright = false);
  void add_sides(std::span<const Segment> sides, const Placement& placement);
  void add_cells(const SceneData& scene, const LayerRecord& layer);
  void add_sprite(const SceneData& scene, SpriteId id, const Sprite& sprite);

  Viewport viewport_;
  Box region_;
  std::vector<Edge> edges_;
  std::vector<Caster> casters_;
  std::vector<Box> group_boxes_;
  std::vector<std::uint8_t> solid_;
};

}  // namespace rushlight::flat
