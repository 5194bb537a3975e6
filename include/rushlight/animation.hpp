#pragma once

#include <string>
#include <vector>

#include "rushlight/ids.hpp"
#include "rushlight/math.hpp"

namespace rushlight {

/// One of a model's animations. No two of a model have one name; an unnamed one is named by its index.
struct ClipInfo {
  std::string name;
  double duration = 0;  ///< Seconds.
};

/// A clip that a copy of a model plays. It shows the moment `time + speed * Scene::time()`.
struct Playback {
  std::string clip;  ///< Its name, or its index as text.
  double time = 0;
  double speed = 1;
  /// Clips that move the same thing blend by weight. Where the weights sum to less than 1, the rest pose fills in.
  float weight = 1;
  bool loop = false;  ///< Otherwise it holds its last pose.
};

/// The objects that bend a mesh. Mesh::joints counts in this list.
struct Skin {
  std::vector<ObjectId> joints;
  /// From the mesh's space to each joint's, as it was when the mesh was bound. With none, they are the identity.
  std::vector<Matrix> inverse_binds;
};

}  // namespace rushlight
