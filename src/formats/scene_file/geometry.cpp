// A scene file's shapes and meshes.
#include <limits>

#include "formats/scene_file/parts.hpp"
#include "scene/validation.hpp"

namespace rushlight::scene_file {
namespace {

/// Returns the numbers that make it.
template <class Kind>
std::vector<double> read_sizes(Fields& fields, Kind& shape) {
  std::vector<double> sizes;
  const auto take = [&](std::string_view key, auto& field) {
    fields.take(key, field);
    sizes.push_back(field);
  };
  if constexpr (requires { shape.radius; }) take("radius", shape.radius);
  if constexpr (requires { shape.height; }) take("height", shape.height);
  if constexpr (requires { shape.tube_radius; }) take("tube_radius", shape.tube_radius);
  if constexpr (requires { shape.segments; }) take("segments", shape.segments);
  if constexpr (requires { shape.size; }) {
    fields.take("size", shape.size);
    sizes = {shape.size.x, shape.size.y};
  }
  if constexpr (requires { shape.size.z; }) sizes.push_back(shape.size.z);
  return sizes;
}

template <class Value>
void read_list(const Json& json, std::vector<Value>& values) {
  for (const Json& item : json.items()) {
    if (!item) item.fail("must not be null");
    read(item, values.emplace_back());
  }
}

Mesh read_mesh(const Json& json) {
  Fields fields(json);
  Mesh mesh;
  read_list(fields["positions"], mesh.positions);
  read_list(fields["normals"], mesh.normals);
  read_list(fields["tangents"], mesh.tangents);
  read_list(fields["uvs"], mesh.uvs[0]);
  read_list(fields["second_uvs"], mesh.uvs[1]);
  read_list(fields["colors"], mesh.colors);
  for (const Json& index : fields["indices"].items()) {
    mesh.indices.push_back(index.integer(0, std::numeric_limits<std::uint32_t>::max()));
  }
  fields.refuse_unknown_keys();
  if (!json["positions"]) json["positions"].fail("is missing");
  return mesh;
}

/// Also gives the numbers that tell it from other shapes.
Shape read_shape(Fields& object, Geometry::Key& key) {
  constexpr std::array<Shape, 6> defaults{Sphere{}, Quad{}, Box{}, Cylinder{}, Cone{}, Torus{}};
  Shape shape = defaults[object.json["shape"].choice({"sphere", "quad", "box", "cylinder", "cone", "torus"})];
  key = {shape.index(), std::visit([&](auto& kind) { return read_sizes(object, kind); }, shape)};
  object.json.at_field([&] { validate(shape); });
  return shape;
}

/// Near enough for a limit.
template <class Kind>
std::size_t triangles_of(const Kind& shape) {
  if constexpr (requires { shape.segments; }) {
    return static_cast<std::size_t>(shape.segments) * (requires { shape.height; } ? 4 : shape.segments);
  }
  return 12;
}

}  // namespace

Geometry::Geometry(Scene& scene, const Json& objects, const Json& meshes) : scene_(scene) {
  constexpr std::size_t most_triangles = 1 << 25;
  std::size_t triangles = 0;
  for (const Json& json : objects.items()) {
    Fields object(json);
    if (!json["shape"]) continue;
    Key key;
    const Shape shape = read_shape(object, key);
    if (shapes_.try_emplace(key).second) triangles += std::visit([](auto& any) { return triangles_of(any); }, shape);
    if (triangles <= most_triangles) continue;
    fail(ErrorCode::limit, "objects: the limit is {} triangles in shapes that differ; size them with \"scale\" instead",
         most_triangles);
  }
  for (const Json& json : meshes.members())
    named_[json.key()] = json.at_field([&, mesh = read_mesh(json)] { return scene_.add(mesh); });
}

MeshId Geometry::find(Fields& object) {
  if (const Json json = object["mesh"]) {
    if (json.is_string()) {
      if (const auto found = named_.find(json.string()); found != named_.end()) return found->second;
      json.fail("no mesh is named \"{}\"", json.string());
    }
    Mesh mesh = read_mesh(json);
    return json.at_field([&] { return scene_.add(std::move(mesh)); });
  }
  if (!object["shape"]) return {};
  Key key;
  const Shape shape = read_shape(object, key);
  MeshId& id = shapes_[key];
  if (!id) id = object.json.at_field([&] { return scene_.add(shape); });
  return id;
}

}  // namespace rushlight::scene_file
