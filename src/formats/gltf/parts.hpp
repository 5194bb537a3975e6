#pragma once

#include "formats/gltf/file.hpp"
#include "formats/light_files.hpp"
#include "formats/polygons/points_and_lines.hpp"
#include "scene/material_table.hpp"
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

/// Where in the file a material's numbers and maps are, or would be, so that an animation's pointer can find them.
struct FieldPlaces {
  std::vector<std::pair<Json, const MaterialParameter*>> factors;
  std::vector<std::pair<Json, TextureMap Material::*>> maps;
};

struct ReadMaterial {
  MaterialId id;
  UvSets uv_sets{0, 1};
  FieldPlaces places;
  std::array<MaterialId, 2> for_points_and_lines;  ///< Unlit and lit, once some need it.
};

using ReadMaterials = std::map<std::size_t, ReadMaterial>;

/// The key of the material of a primitive that names none.
inline constexpr std::size_t default_material = SIZE_MAX;

/// Whether read_materials() reads an extension.
bool is_material_extension(std::string_view name);

/// Adds the given materials, and their textures, to the scene.
std::map<std::size_t, ReadMaterial> read_materials(File& file, const std::set<std::size_t>& used, Scene& scene,
                                                   Model& model);

enum Mode { points, lines, line_loop, line_strip, triangles, triangle_strip, triangle_fan };

Mode mode_of(const Json& primitive);
/// It has only triangles, only points or only lines.
Primitives read_primitive(File& file, const Json& primitive, UvSets uv_sets);

/// The meshes that the model's nodes show, their materials, and the variants of those.
ReadMaterials read_meshes(File& file, Scene& scene, Model& model);

/// What the steps so far have made of a file.
struct ReadModel {
  std::span<const std::size_t> node_places;
  const ReadMaterials& materials;
  const Scene& scene;
  Model& model;
};

void read_animations(File& file, const ReadModel& read);

}  // namespace rushlight::gltf
