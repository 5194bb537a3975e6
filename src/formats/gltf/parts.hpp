#pragma once

#include "formats/gltf/file.hpp"
#include "formats/light_files.hpp"
#include "scene/model_data.hpp"

// The steps of reading a glTF model, in the order that read_gltf() takes them.
namespace rushlight::gltf {

/// The hierarchy, with its lights, cameras, skins and instances. Returns where each of the file's nodes is in the
/// model. Nodes outside the file's scene are kept bare, since they may be joints.
std::vector<std::size_t> read_nodes(File& file, LightFiles& light_files, Model& model);
void read_light(File& file, LightFiles& files, const Json& reference, std::size_t node, Model& model);
Camera read_camera(const Json& json);

/// Which TEXCOORD_n go in a mesh's two sets.
using UvSets = std::array<int, 2>;

struct ReadMaterial {
  MaterialId id;
  UvSets uv_sets{0, 1};
};

/// The key of the material of a primitive that names none.
inline constexpr std::size_t default_material = SIZE_MAX;

/// Whether read_materials() reads an extension.
bool is_material_extension(std::string_view name);

/// Adds the given materials, and their textures, to the scene.
std::map<std::size_t, ReadMaterial> read_materials(File& file, const std::set<std::size_t>& used, Scene& scene,
                                                   Model& model);

/// The triangles of a primitive; none, after a warning, for points and lines.
Mesh read_primitive(File& file, const Json& primitive, UvSets uv_sets);

void read_animations(File& file, std::span<const std::size_t> node_places, Model& model);

}  // namespace rushlight::gltf
