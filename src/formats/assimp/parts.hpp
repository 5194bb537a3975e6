#pragma once

#include <assimp/scene.h>

#include "formats/omissions.hpp"
#include "formats/phong/phong.hpp"
#include "formats/reading/references.hpp"
#include "scene/model_data.hpp"

// The steps from Assimp's scene to a model.
namespace rushlight::assimp {

struct Source {
  const aiScene& imported;
  const References& references;
  Omissions& omissions;
  std::string name;       ///< For warnings.
  std::string extension;  ///< With its dot, in lower case.
};

/// The materials and textures of the file's meshes, and the meshes: one of the model's for each.
void read_meshes(const Source& source, Scene& scene, Model& model);
/// One for each of the file's.
std::vector<phong::Description> read_materials(const Source& source);
/// From within the file, or from beside it.
Image read_texture(const Source& source, const std::string& name);
/// The hierarchy in metres with Y up, its skins and its clips. The meshes must have been read.
void read_nodes(const Source& source, Model& model);

}  // namespace rushlight::assimp
