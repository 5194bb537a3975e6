#include "formats/gltf/gltf.hpp"

#include "formats/gltf/parts.hpp"
#include "formats/gltf/uri.hpp"
#include "formats/model_building.hpp"

namespace rushlight {
namespace gltf {
namespace {

/// Those that only a skipped extension uses are still the model's.
void mention_files(const File& file, const References& references) {
  for (const char* list : {"images", "buffers"}) {
    for (const Json& item : file.root()[list].is_array() ? file.root()[list].items() : std::vector<Json>()) {
      if (!item.is_object() || !item["uri"].is_string() || is_data_uri(item["uri"].string())) continue;
      try {
        references.resolve(file_name_in(item["uri"].string(), references));
      } catch (const Error&) {
        // Reading it says so, if it is needed.
      }
    }
  }
}

}  // namespace
}  // namespace gltf

ModelId read_gltf(Scene& scene, const std::filesystem::path& path, std::vector<std::byte> content,
                  const References& references) {
  gltf::File file(path, std::move(content), references);
  return build_model(scene, path, [&](Model& model) {
    LightFiles light_files(
        scene, [&](const std::string& uri) { return gltf::read_uri(uri, references); }, &model);
    const std::vector<std::size_t> node_places = gltf::read_nodes(file, light_files, model);
    const gltf::ReadMaterials materials = gltf::read_meshes(file, scene, model);
    gltf::read_animations(file, {node_places, materials, scene, model});
    gltf::mention_files(file, references);
  });
}

}  // namespace rushlight
