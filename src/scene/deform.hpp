#pragma once

#include "scene/scene_data.hpp"

namespace rushlight {

/// A mesh's vertices in a pose, in the object's own space. Normals and tangents are empty if the mesh's are.
struct DeformedVertices {
  std::vector<Vec3> positions;
  std::vector<Vec3> normals;
  std::vector<Vec4> tangents;
};

/// Adds the morph targets, then blends the joints. `pose` is that of an object with this mesh.
DeformedVertices deform(const Mesh& mesh, const Pose& pose);

}  // namespace rushlight
