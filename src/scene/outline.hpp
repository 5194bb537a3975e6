#pragma once

#include <functional>

#include "scene/scene_data.hpp"

// How far a scene's surfaces reach, exactly: by their vertices as they are posed, and not by boxes round them.
namespace rushlight {

/// A mesh as an object, or a node of a model, holds it.
struct PosedMesh {
  const MeshRecord* mesh;
  Affine to_world;
  std::shared_ptr<const Pose> pose;  ///< Null if it is rigid.

  static PosedMesh of(const SceneData& scene, const ObjectRecord& record) {
    return {&scene.meshes[record.object.mesh], record.mesh_to_world(), record.pose};
  }
};

/// The points that lie farthest along some directions, of all that it has been shown.
class Outline {
 public:
  explicit Outline(std::vector<dvec3> directions);

  /// Takes in the visible objects that have not been scaled to nothing, but for those under `least_size` across.
  void add(const SceneData& scene, double least_size = 0);
  /// Takes in one mesh, unless it has been scaled to nothing.
  void add(const PosedMesh& part);
  /// One for each direction; none if it has seen nothing.
  std::span<const dvec3> points() const { return found_ ? points_ : std::span<const dvec3>(); }
  Aabb bounds() const;

 private:
  bool may_reach_further(const Affine& to_world, const Aabb& box) const;

  std::vector<dvec3> directions_, points_;
  std::vector<double> reaches_;
  bool found_ = false;
};

/// Both ways along each axis.
std::vector<dvec3> axis_directions();

/// Whether anything plays a clip that has a length.
bool is_animated(const SceneData& scene);
/// By its clips, or by its shaders.
bool follows_clock(const SceneData& scene);

/// Calls `visit` with the scene's objects as they would stand at moments all through the clips that they play.
void for_each_moment(const SceneData& scene, const std::function<void(const SceneData&)>& visit);

}  // namespace rushlight
