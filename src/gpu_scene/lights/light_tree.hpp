#pragma once

#include "gpu_scene/lights/light_tree_lamps.hpp"
#include "gpu_scene/lights/light_tree_objects.hpp"
#include "gpu_scene/lights/lights.hpp"

namespace rushlight::gpu_scene {

/// For Pass::cost(): of one walk from the root to a leaf.
inline constexpr double nanoseconds_per_light_walk = 0.3;

/// The lamps and the emissive triangles in this frame's graph. Shaders take it as `LightTree` (light_tree.glsl).
struct LightTree {
  gpu::BufferId nodes, corners, members;
  std::uint32_t leaves = 0;  ///< Every lamp is one, whatever its strength.
  bool has_triangles = false;

  void declare(gpu::Pass& pass) const { pass.read(nodes, corners, members); }
};

LightTree empty_light_tree(gpu::FrameGraph& graph);

/// Keeps one scene's light tree, for any number of views. The CPU keeps its shape, and the GPU fits it to each frame.
class LightTreeCopy {
 public:
  /// Reads the scene's changes, for a caller that must know before update() whether the tree will have triangles.
  bool prepare(const Job& job, WorldCopy& world);
  /// After the world's own update. Lamps have the strengths of `lights.placed`. A still's tree depends on the scene
  /// alone.
  /// A second call in a view's frame fits the same shape to other strengths; none of its nodes is new or has changed.
  LightTree update(gpu::FrameGraph& graph, const Job& job, WorldCopy& world, const Lights& lights);

 private:
  /// What only a frame's first fit does.
  struct Tracking {
    std::uint32_t is_on = 0, frame = 0, last_frame = 0, graft_height = 0;
  };

  LightTree fit(gpu::FrameGraph& graph, const Job& job, const World& world, const Lights& lights, gpu::BufferId corners,
                gpu::BufferId history, const Tracking& tracking);

  LightTreeShape shape_;
  TreeLamps lamps_;
  TreeObjects objects_;
  bool is_as_built_ = true;                             ///< Whether nothing has changed since the shape was empty.
  std::uint32_t prepared_for_ = 0;                      ///< A World::frame.
  std::pair<std::uint32_t, std::uint32_t> fitted_for_;  ///< One of those, and a view.
  gpu::GrowingBuffer history_;
  std::uint32_t frame_ = 0;                             ///< It counts the calls of update().
  std::uint32_t graft_height_ = 0;                      ///< The most of LightTreeShape::commit() since the last.
  std::map<std::uint32_t, std::uint32_t> last_frames_;  ///< By view.

  // In this frame's graph.
  gpu::BufferId leaves_, pairs_;
  LightTree latest_;
  Lights fitted_lights_;
};

}  // namespace rushlight::gpu_scene
