#pragma once

#include <map>
#include <tuple>

#include "formats/light_files.hpp"
#include "formats/reading/fields.hpp"
#include "formats/reading/references.hpp"

// The readers of a scene file's parts.
namespace rushlight::scene_file {

/// The named materials, and the textures of all.
class Materials {
 public:
  Materials(Scene& scene, const References& references, const Json& named);

  /// From a name, or a material written in place. None if it is absent.
  MaterialId find(const Json& json);
  /// From what is written as a map, but with no place on a mesh. None if it is absent.
  TextureId find_texture(const Json& json);

 private:
  MaterialId add(const Json& json);
  void read_map(const Json& json, TextureMap& map);
  ShaderId find_shader(const Json& json);

  Scene& scene_;
  const References& references_;
  std::map<std::string_view, MaterialId> named_;
  std::map<std::tuple<std::filesystem::path, Wrap, Wrap, Filter, bool, int, int>, TextureId> textures_;
  std::map<std::filesystem::path, ShaderId> shaders_;
};

/// The shapes and meshes. Equal shapes share a mesh.
class Geometry {
 public:
  using Key = std::pair<std::size_t, std::vector<double>>;

  /// Throws Error, before any is made, if the objects' shapes are past the limit.
  Geometry(Scene& scene, const Json& objects, const Json& meshes);

  /// An object's "shape" with its sizes, or its "mesh". None if it has neither.
  MeshId find(Fields& object);

 private:
  Scene& scene_;
  std::map<Key, MeshId> shapes_;
  std::map<std::string_view, MeshId> named_;
};

/// Three angles in degrees or a quaternion.
void read_rotation(const Json& json, Rotation& rotation);
/// A bit for each of the eight.
inline void read_layers(const Json& json, std::uint32_t& layers) {
  layers = json.integer_or(layers, 0, all_layers);
}
/// What is not given stays as in `transform`.
Transform read_transform(Fields& fields, Transform transform = {});
/// A copy's node, by its name or its place in the model.
ObjectId node_of(const Scene& scene, ObjectId copy, const Json& json);
/// From an object's keys of those names, which may be absent.
void change_copy(Scene& scene, ObjectId copy, const Json& nodes, const Json& model_lights);
void add_billboards(Scene& scene, Materials& materials, const Json& json);
/// Each leaves the keys "parent" and "joint" to the caller.
Light read_light(Fields& fields, LightFiles& files);
Fog read_fog(Fields& fields);
Decal read_decal(Fields& fields, Materials& materials);
Camera read_camera(Fields& fields);

}  // namespace rushlight::scene_file
