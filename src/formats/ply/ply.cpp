// Makes a model of a PLY file, with a mesh for each material and texture.
#include "formats/ply/ply.hpp"

#include <utility>

#include "core/error.hpp"
#include "core/files.hpp"
#include "formats/model_building.hpp"
#include "formats/phong/converter.hpp"
#include "formats/ply/surface.hpp"
#include "formats/reading/text.hpp"

namespace rushlight {
namespace ply {
namespace {

phong::Description describe(FaceMaterial face_material, const Surface& surface,
                            const std::vector<std::string>& textures, Omissions& omissions) {
  phong::Description description{.diffuse = {1, 1, 1}};
  if (face_material.material < surface.materials.size()) {
    description = surface.materials[face_material.material];
  } else if (face_material.material != 0 && face_material.material != no_index) {
    omissions.add("materials that the file does not define", std::to_string(face_material.material));
  }
  const VertexAttribute<Vec2>& uvs = surface.vertices.uvs;
  const bool has_uvs = uvs.per_position ? !uvs.values.empty() : !surface.parts.at(face_material).uvs.empty();
  if (face_material.texture < textures.size() && has_uvs) {
    description.diffuse_map.name = textures[face_material.texture];
  } else if (face_material.texture < textures.size()) {
    omissions.add("textures on faces with no texture coordinates", textures[face_material.texture]);
  } else if (face_material.texture != 0 && face_material.texture != no_index) {
    omissions.add("texnumbers that have no TextureFile comment", std::to_string(face_material.texture));
  }
  return description;
}

}  // namespace
}  // namespace ply

ModelId read_ply(Scene& scene, const std::filesystem::path& path, std::vector<std::byte> content,
                 const References& references) {
  return build_model(scene, path, [&](Model& model) {
    check_has_content(content);
    content = without_byte_order_mark(std::move(content));
    Omissions omissions;
    ply::File file(as_text(content));
    for (const std::string& texture : file.textures()) references.mention(texture);
    ply::Surface surface = ply::read_surface(file, omissions);
    content = std::vector<std::byte>();

    std::vector<phong::Description> descriptions;
    std::vector<Polygons> parts;
    for (auto& [face_material, polygons] : surface.parts) {
      descriptions.push_back(ply::describe(face_material, surface, file.textures(), omissions));
      parts.push_back(std::move(polygons));
    }
    auto [meshes, extent] = make_meshes(std::exchange(surface.vertices, {}), std::move(parts));
    check_points_and_lines(extent, to_utf8(path));
    phong::Converter converter(scene, model, to_utf8(path), omissions,
                               [&](const std::string& name) { return read_image(references.resolve(name)); });
    model.nodes.push_back({.id = 1});
    for (std::size_t index = 0; index < meshes.size(); ++index) {
      const std::size_t mesh = converter.add_mesh(std::move(meshes[index].primitives), extent, descriptions[index]);
      model.nodes.push_back({.parent = 0, .transform = {to_point(meshes[index].origin)}, .id = 1, .mesh = mesh});
    }
    omissions.warn_of_each(to_utf8(path));
  });
}

}  // namespace rushlight
