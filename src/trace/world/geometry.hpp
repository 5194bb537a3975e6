#pragma once

#include <memory>
#include <vector>

#include "scene/deform.hpp"
#include "trace/ray.hpp"

namespace rushlight::trace {

/// Where an object's surface is in the hierarchy.
enum class TreeKind {
  none,    ///< It is not drawn.
  merged,  ///< In the one tree of all that stands still, which is the fastest to trace.
  shared,  ///< An instance of its mesh's tree.
  own,     ///< A tree of its own, refitted as it changes: it is posed, or its transform has no inverse.
  sphere,
};

/// An object's shape and place. Its pointers last until the scene is next edited.
struct ObjectGeometry {
  TreeKind tree_kind = TreeKind::none;
  Affine world;
  dmat3 normal_matrix{1.0};  ///< Takes normals to the world, at any length.
  double stretch = 1;        ///< The length of the longest axis of `world`.
  bool mirrored = false;

  const Mesh* mesh = nullptr;
  std::span<const Vec3> positions, normals;  ///< As posed.
  std::span<const Vec4> tangents;
  std::uint32_t instance = no_index;  ///< In SceneTree::instances, unless it is merged.
};

/// Keeps a SceneTree in step with a scene. In a sequence, what moves leaves the merged tree and the rest stays built.
/// For a still everything goes where a new renderer would put it, so that not even rounding depends on the past.
class Geometry {
 public:
  void update(const SceneData& scene, bool still);

  const SceneTree& tree() const { return tree_; }
  const ObjectGeometry& body(std::uint32_t object) const { return bodies_[object]; }
  /// The origin of the merged tree's space.
  dvec3 merged_origin() const { return merged_origin_; }
  /// Sets what rays may heed of an object. Its winding is allowed for here.
  void set_traits(std::uint32_t object, bool single_sided, std::uint8_t others, const Tint& tint);
  void set_layers(std::uint32_t object, std::uint32_t layers) {
    tree_.layers[object] = static_cast<std::uint8_t>(layers);
  }

 private:
  /// What a ObjectGeometry was made from.
  struct Source {
    MeshId mesh;
    std::shared_ptr<const Pose> pose;
    DeformedVertices deformed;
    std::uint32_t own_tree = no_index;
    bool changed = false;  ///< In this update.
  };

  bool apply_changes(const SceneData& scene);
  void update_object(const SceneData& scene, std::uint32_t object, bool mesh_changed);
  void merge_still_objects(const SceneData& scene);
  void evict_changed_objects();
  TreeKind unmerged_kind(const SceneData& scene, std::uint32_t object) const;
  void build_instances(const SceneData& scene, bool still);
  void fit_top_level(const SceneData& scene, bool rebuild);
  std::uint32_t new_tree();
  void drop_tree(std::uint32_t& tree);

  SceneTree tree_;
  std::vector<ObjectGeometry> bodies_;
  std::vector<Source> sources_;
  std::vector<std::uint32_t> mesh_trees_;  ///< By mesh.
  std::vector<std::uint32_t> free_trees_;
  std::uint32_t merged_tree_ = no_index;
  dvec3 merged_origin_{0};
  float top_cost_when_built_ = 0;
  bool settled_ = true;  ///< Whether everything is where a still wants it.
  ChangeCursor mesh_cursor_, object_cursor_;
};

}  // namespace rushlight::trace
