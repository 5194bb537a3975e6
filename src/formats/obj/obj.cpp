// Finds an OBJ file's materials, and makes a model of its groups.
#include "formats/obj/obj.hpp"

#include <fstream>
#include <set>
#include <utility>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/spelling.hpp"
#include "formats/model_building.hpp"
#include "formats/obj/geometry.hpp"
#include "formats/obj/mtl.hpp"
#include "formats/phong/converter.hpp"
#include "formats/words.hpp"

namespace rushlight {
namespace obj {
namespace {

/// The format parts several names with blanks, and exporters write one name with blanks in it.
std::vector<std::string> library_names(std::string_view list) {
  std::vector<std::string> names;
  std::string_view rest = list;
  while (!rest.empty()) {
    const std::string word = lower_case(take_word(rest));
    if (!rest.empty() && !word.ends_with(".mtl") && !word.ends_with(".mtl\"")) continue;
    names.emplace_back(without_quotes(without_blanks_around(list.substr(0, list.size() - rest.size()))));
    if (without_blanks_around(rest).starts_with('#')) break;
    list = rest;
  }
  return names;
}

class MaterialFinder {
 public:
  MaterialFinder(const std::filesystem::path& path, const Geometry& geometry, const References& references,
                 Omissions& omissions)
      : file_(to_utf8(path)), references_(references), omissions_(omissions) {
    for (const std::string& list : geometry.libraries) {
      for (const std::string& name : library_names(list)) read_library(name);
    }
    // A model and its MTL file are often renamed together.
    if (const std::string twin = to_utf8(path.stem()) + ".mtl"; lacks_a_library_ && references.find(twin)) {
      read_library(twin);
    }
    // Some scanners write one material, and no usemtl.
    if (!geometry.names_materials && library_.last) usual_ = library_.last;
  }

  const phong::Description& find(const std::optional<std::string>& name) {
    if (!name) return *usual_;
    if (const auto found = library_.materials.find(*name); found != library_.materials.end()) return found->second;
    // Blender writes (null) for no material.
    if (!lacks_a_library_ && name != "(null)") omissions_.add("materials that no MTL file defines", *name);
    return undefined_.try_emplace(*name, phong::Description{.name = *name}).first->second;
  }

 private:
  void read_library(const std::string& name) {
    if (!tried_.insert(name).second) return;
    try {
      const std::filesystem::path path = references_.resolve(name);
      std::ifstream file = open_for_reading(path);
      at_place(to_utf8(path), [&] { read_mtl(file, references_, library_, omissions_); });
    } catch (const Error& error) {
      lacks_a_library_ = true;
      warn("{}: left out {}", file_, error.what());
    }
  }

  std::string file_;
  const References& references_;
  Omissions& omissions_;
  Library library_;
  std::set<std::string> tried_;
  bool lacks_a_library_ = false;
  std::map<std::string, phong::Description> undefined_;
  const phong::Description plain_{.name = "DefaultMaterial"};
  const phong::Description* usual_ = &plain_;
};

/// Empties the lists of vertices and polygons.
PlacedMeshes take_meshes(Geometry& geometry) {
  std::vector<Polygons> polygons;
  for (Group& group : geometry.groups) {
    for (Part& part : group.parts) polygons.push_back(std::move(part.polygons));
  }
  return make_meshes(std::exchange(geometry.vertices, {}), std::move(polygons));
}

}  // namespace
}  // namespace obj

ModelId read_obj(Scene& scene, const std::filesystem::path& path, std::istream& file, const References& references) {
  return build_model(scene, path, [&](Model& model) {
    Omissions omissions;
    obj::Geometry geometry = obj::read_geometry(file, omissions);
    const bool has_vertices = !geometry.vertices.positions.empty();
    auto [meshes, extent] = obj::take_meshes(geometry);
    if (!has_vertices) fail(ErrorCode::format, "it holds no mesh");
    check_points_and_lines(extent, to_utf8(path));
    obj::MaterialFinder materials(path, geometry, references, omissions);
    phong::Converter converter(scene, model, to_utf8(path), omissions,
                               [&](const std::string& name) { return read_image(references.resolve(name)); });

    // Scene files count these nodes: the file, then each group with its parts after it.
    model.nodes.push_back({.name = to_utf8(path.filename()), .id = 1});
    if (meshes.empty()) model.nodes.push_back({.parent = 0, .id = 1});
    auto placed = meshes.begin();
    for (std::uint32_t id = 2; const obj::Group& group : geometry.groups) {
      const std::size_t holder = model.nodes.size();
      model.nodes.push_back({.name = group.name, .parent = 0, .id = id});
      for (const obj::Part& part : group.parts) {
        const std::size_t mesh =
            converter.add_mesh(std::move(placed->primitives), extent, materials.find(part.material));
        model.nodes.push_back({.parent = holder, .transform = {to_point(placed->origin)}, .id = id, .mesh = mesh});
        ++placed;
      }
      ++id;
    }
    omissions.warn_of_each(to_utf8(path));
  });
}

}  // namespace rushlight
