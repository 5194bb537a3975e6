#pragma once

#include <bit>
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
    for (std::size_t index = 0; index < groups_.size(); ++index) {
      if (!group_boxes_[index].touches(box)) continue;
      for (std::uint32_t near = groups_[index].touching(box); near != 0; near &= near - 1) {
        visit(edges_[index * group_size + std::countr_zero(near)]);
      }
    }
  }

 private:
  /// Edges that follow each other lie close together, so a box round each few skips most of them.
  static constexpr std::size_t group_size = 32;

  /// The boxes of a group's edges, laid out for the compiler to test several at once.
  struct Group {
    std::array<float, group_size> left, top, right, bottom;

    /// One bit for each.
    std::uint32_t touching(const Box& box) const;
  };

  void group_edges();
  void begin_caster(const Blocking& blocking, std::uint32_t owner = 0, bool upright = false);
  void add_sides(std::span<const Segment> sides, const Placement& placement);
  void add_cells(const SceneData& scene, const LayerRecord& layer);
  void add_sprite(const SceneData& scene, SpriteId id, const Sprite& sprite);

  Viewport viewport_;
  Box region_;
  std::vector<Edge> edges_;
  std::vector<Caster> casters_;
  std::vector<Group> groups_;
  std::vector<Box> group_boxes_;
  std::vector<std::uint8_t> solid_;
};

}  // namespace rushlight::flat
