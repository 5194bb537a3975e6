#pragma once

#include "gpu/device_arrays.hpp"
#include "gpu_scene/lights/light_tree_build.hpp"
#include "gpu_scene/lights/light_tree_records.h"

namespace rushlight::gpu_scene {

/// Which light hangs where in the light tree. Its items are lamps and ready-made subtrees of triangles. An edit
/// rebuilds only the subtrees that it puts out of shape, and of a large one only the top.
class LightTreeShape {
 public:
  /// Each is a subtree of its own, so that none spoils the bounds of another.
  enum Part : std::uint8_t { boundless, boundless_travelling, bounded, bounded_travelling, on_camera, part_count };

  struct Item {
    EmitterBounds bounds;         ///< From origin().
    EmitterLeaf leaf{};           ///< If it is one;
    std::uint32_t pair = ABSENT;  ///< or else its root's children,
    std::uint32_t height = 0;     ///< and how far below the root its leaves lie.
  };

  LightTreeShape();

  /// Where bounds count from: the first place that it is asked about.
  dvec3 origin(dvec3 place) { return *(origin_ = origin_.value_or(place)); }

  std::uint32_t add(Part part, const Item& item);
  void remove(std::uint32_t item);
  Part part_of(std::uint32_t item) const { return nodes_[item].part; }
  const Item& item(std::uint32_t number) const { return nodes_[number]; }
  /// Whether an item that now has this middle should be put in anew. Only so many are in one frame, the furthest first.
  bool should_move(std::uint32_t item, vec3 middle);

  /// For the subtrees that items bring.
  gpu::Range allocate_pairs(std::size_t count) { return ranges_.allocate(count); }
  void free_pairs(gpu::Range range);

  /// Carries out the edits since the last call, and returns the height of the tallest subtree that moved whole.
  std::uint32_t commit(std::uint32_t frame);
  bool is_empty() const { return root_ == ABSENT; }
  std::uint32_t node_count() const { return std::min(leaves.size(), 2 * ranges_.end()); }

  gpu::DeviceTable<EmitterLeaf> leaves;
  gpu::DeviceTable<EmitterPair> pairs;

 private:
  struct Node : Item {
    std::array<std::uint32_t, 2> children{ABSENT, ABSENT};
    std::uint32_t parent = ABSENT;
    std::uint32_t place = ABSENT;  ///< On the GPU.
    std::uint32_t items_at_build = 0;
    float overlap_at_build = 0;
    float tolerance = std::numeric_limits<float>::infinity();  ///< How far an item may stray.
    Part part = boundless;
    bool is_edited = false;  ///< It or something below it.
    bool is_removed = false;

    bool is_item() const { return children[0] == ABSENT; }
  };

  std::uint32_t new_node();
  void release(std::uint32_t node);
  std::uint32_t join(std::uint32_t node, std::uint32_t first, std::uint32_t second);
  float overlap_of(const Node& node) const;
  std::uint32_t edit(std::uint32_t node, std::span<std::uint32_t> added, int room);
  std::uint32_t rebuild(std::uint32_t node, std::span<const std::uint32_t> added, std::uint32_t most_kept, int room);
  void take_apart(std::uint32_t node, std::uint32_t most_kept, std::vector<EmitterItem>& items);
  std::uint32_t adopt(const EmitterForks& tree, std::uint32_t reference);
  std::uint32_t send(std::uint32_t node, std::uint32_t place, float tolerance, std::uint32_t frame);

  std::optional<dvec3> origin_;
  std::vector<Node> nodes_;
  std::vector<std::uint32_t> free_nodes_, free_pairs_;
  gpu::RangeAllocator ranges_;
  std::array<std::vector<std::uint32_t>, part_count> added_;
  std::array<std::uint32_t, part_count> parts_;      ///< Their roots.
  std::array<std::uint32_t, part_count - 1> joins_;  ///< The nodes above those.
  std::uint32_t root_ = ABSENT;
  bool is_edited_ = false;
  std::uint32_t strays_ = 0;  ///< In this frame.
  float patience_ = 1;        ///< Scales every tolerance.
};

}  // namespace rushlight::gpu_scene
