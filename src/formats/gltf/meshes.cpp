// The meshes of a file, with a part for each primitive, and what KHR_materials_variants puts in the parts' places.
#include <algorithm>

#include "core/checks.hpp"
#include "formats/gltf/accessor.hpp"
#include "formats/gltf/parts.hpp"
#include "formats/model_building.hpp"
#include "formats/polygons/tangents.hpp"

namespace rushlight::gltf {
namespace {

std::size_t material_of(const File& file, const Json& holder) {
  return holder["material"] ? file.index("materials", holder["material"]) : default_material;
}

std::vector<Json> mappings_of(const Json& primitive) {
  return primitive["extensions"]["KHR_materials_variants"]["mappings"].items();
}

/// A variant with no name is named by its index, and one whose name is taken gets its index too.
std::vector<ModelVariant> read_variant_names(const File& file) {
  std::vector<ModelVariant> variants;
  std::set<std::string> names;
  for (const Json& json : file.root()["extensions"]["KHR_materials_variants"]["variants"].items()) {
    const std::string index = std::to_string(variants.size());
    std::string name = json["name"].is_string() ? json["name"].string() : "";
    if (name.empty()) name = index;
    while (!names.insert(name).second) name += "." + index;
    variants.push_back({std::move(name)});
  }
  return variants;
}

/// Equal for primitives that make the same Mesh. Files repeat a primitive to give it another material.
std::string geometry_key(const Json& primitive, UvSets uv_sets) {
  std::string key = fmt::format("{} {} {} {} {}", uv_sets[0], uv_sets[1], primitive["mode"].number_or(4),
                                primitive["indices"].number_or(-1),
                                primitive["extensions"]["KHR_draco_mesh_compression"]["bufferView"].number_or(-1));
  std::vector<Json> groups = primitive["targets"].items();
  groups.push_back(primitive["attributes"]);
  for (const Json& group : groups) {
    for (const Json& accessor : group.members()) key += fmt::format(" {} {}", accessor.key(), accessor.number());
    key += ';';
  }
  return key;
}

/// glTF asks that points and lines with no normals show the sum of their base colour and emission, with no light.
Material material_for_points_and_lines(Material material, bool lit) {
  material.double_sided = true;
  if (lit || material.unlit) return material;
  material.unlit = true;
  const vec3 sum = glm::min(to_glm(material.base_color) + to_glm(material.emission), 1.0f);
  if (!material.emission_map.texture) material.base_color = {sum.x, sum.y, sum.z};
  return material;
}

std::size_t bytes_per_vertex(const Mesh& mesh) {
  constexpr std::size_t most_without_deformation = 72;
  return most_without_deformation + mesh.morph_targets.size() * 3 * sizeof(Vec3) +
         (mesh.positions.empty() ? 0 : mesh.joints.size() / mesh.positions.size() * 6);
}

class MeshReader {
 public:
  MeshReader(File& file, Scene& scene, Model& model) : file_(file), scene_(scene), model_(model) {}

  ReadMaterials read() {
    const Json list = file_.root()["meshes"];
    std::set<std::size_t> used_meshes, used_materials;
    for (const ModelNode& node : model_.nodes) {
      if (!node.mesh || !used_meshes.insert(*node.mesh).second) continue;
      for (const Json& primitive : list.item(*node.mesh)["primitives"].items()) {
        used_materials.insert(material_of(file_, primitive));
        for (const Json& mapping : mappings_of(primitive)) used_materials.insert(material_of(file_, mapping));
        count_points_and_lines(primitive);
      }
    }
    check_points_and_lines(extent_, file_.name());
    materials_ = read_materials(file_, used_materials, scene_, model_);
    model_.variants = read_variant_names(file_);
    model_.meshes.resize(list.size());
    for (const std::size_t index : used_meshes) read_mesh(list.item(index)["primitives"].items(), index);
    return std::move(materials_);
  }

 private:
  static constexpr int no_tangents = -1;

  void count_points_and_lines(const Json& primitive) {
    const Mode mode = mode_of(primitive);
    const Json corners = primitive["indices"] ? primitive["indices"] : primitive["attributes"]["POSITION"];
    if (mode >= triangles || !corners) return;
    const auto count = static_cast<std::size_t>(file_.item("accessors", corners)["count"].integer(0, max_count));
    if (mode == points) extent_.points += count;
    if (mode == lines) extent_.segments += count / 2;
    if (mode == line_loop || mode == line_strip) extent_.segments += count;
  }

  /// CAD programs write each edge of a part as a primitive, and all should have one width.
  double diagonal_of_mesh(std::span<const Json> primitives) {
    Aabb whole;
    for (const Json& primitive : primitives) {
      const Json positions = primitive["attributes"]["POSITION"];
      if (!positions || primitive["extensions"]["KHR_draco_mesh_compression"]) continue;
      const auto [bounds, fresh] = accessor_bounds_.try_emplace(file_.index("accessors", positions));
      if (fresh) {
        const Accessor accessor(file_, positions, 3);
        file_.spend(accessor.count() * sizeof(Vec3), positions);
        const std::vector<float> values = accessor.floats();
        for (std::size_t at = 0; at < values.size(); at += 3) {
          const dvec3 position(values[at], values[at + 1], values[at + 2]);
          if (glm::length(position) <= max_magnitude) bounds->second.grow(position);
        }
      }
      whole.grow(bounds->second);
    }
    return whole.empty() ? 0 : 2 * glm::length(whole.half_size());
  }

  void read_mesh(std::span<const Json> primitives, std::size_t index) {
    const bool has_only_triangles =
        std::ranges::all_of(primitives, [](const Json& primitive) { return mode_of(primitive) >= triangles; });
    extent_.diagonal = has_only_triangles ? 0 : diagonal_of_mesh(primitives);
    std::vector<ModelPart>& parts = model_.meshes[index];
    for (const Json& primitive : primitives) {
      const ModelPart own = read_part(primitive, material_of(file_, primitive));
      if (!own.mesh) continue;
      for (const Json& mapping : mappings_of(primitive)) {
        const ModelPart other = read_part(primitive, material_of(file_, mapping));
        for (const Json& reference : mapping["variants"].items()) {
          const auto variant = static_cast<std::size_t>(reference.integer(0, max_count));
          if (variant >= model_.variants.size())
            reference.fail("index {} is out of range: the file has {} variants", variant, model_.variants.size());
          model_.variants[variant].parts.try_emplace({index, parts.size()}, other);
        }
      }
      parts.push_back(own);
    }
  }

  /// It has no mesh if there is nothing to draw.
  ModelPart read_part(const Json& primitive, std::size_t material_index) {
    ReadMaterial& material = materials_.at(material_index);
    const Json attributes = primitive["attributes"];
    const bool is_surface = mode_of(primitive) >= triangles;
    const bool lacks_tangents = is_surface && attributes["NORMAL"] && !attributes["TANGENT"];
    const int tangent_set =
        lacks_tangents ? uv_set_for_tangents(scene_.get(material.id)).value_or(no_tangents) : no_tangents;
    const auto [entry, fresh] = known_.try_emplace(fmt::format("{} {} {}", geometry_key(primitive, material.uv_sets),
                                                               tangent_set, is_surface ? 0 : extent_.diagonal));
    if (Mesh mesh = fresh ? make_mesh(primitive, material.uv_sets, tangent_set) : Mesh{}; !mesh.indices.empty()) {
      entry->second = model_.own_meshes.emplace_back(primitive.at_place([&] { return scene_.add(std::move(mesh)); }));
    }
    if (is_surface || !entry->second) return {entry->second, material.id};
    const bool lit = static_cast<bool>(attributes["NORMAL"]);
    MaterialId& id = material.for_points_and_lines[lit];
    if (!id)
      id = model_.own_materials.emplace_back(scene_.add(material_for_points_and_lines(scene_.get(material.id), lit)));
    return {entry->second, id};
  }

  Mesh make_mesh(const Json& primitive, UvSets uv_sets, int tangent_set) {
    Primitives read = read_primitive(file_, primitive, uv_sets);
    const std::size_t drawn_vertices = 4 * std::min(read.points.size(), most_drawn_points) + 3 * read.segments.size();
    file_.spend(drawn_vertices * bytes_per_vertex(read.mesh), primitive);
    if (!read.points.empty()) return mesh_of_points(read, extent_);
    if (!read.segments.empty()) return mesh_of_lines(read, extent_);
    if (tangent_set != no_tangents) {
      // Each morph target visits every corner, and any corner may get a vertex of its own.
      file_.spend(read.mesh.indices.size() * (1 + read.mesh.morph_targets.size()) * sizeof(Vec3), primitive);
      add_tangents(read.mesh, tangent_set);
    }
    return std::move(read.mesh);
  }

  File& file_;
  Scene& scene_;
  Model& model_;
  ReadMaterials materials_;
  Extent extent_;
  std::map<std::string, MeshId> known_;
  std::map<std::size_t, Aabb> accessor_bounds_;
};

}  // namespace

ReadMaterials read_meshes(File& file, Scene& scene, Model& model) {
  return MeshReader(file, scene, model).read();
}

}  // namespace rushlight::gltf
