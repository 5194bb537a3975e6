// The node hierarchy, with its skins and instances.
#include <algorithm>

#include "core/checks.hpp"
#include "formats/gltf/accessor.hpp"
#include "formats/gltf/parts.hpp"
#include "formats/model_building.hpp"
#include "formats/parents_first.hpp"
#include "formats/reading/values.hpp"

namespace rushlight::gltf {
namespace {

std::vector<std::size_t> find_parents(const File& file) {
  const Json nodes = file.root()["nodes"];
  std::vector<std::size_t> parents(nodes.size(), no_parent);
  for (std::size_t index = 0; index < parents.size(); ++index) {
    for (const Json& child : nodes.item(index)["children"].items()) {
      std::size_t& parent = parents[file.index("nodes", child)];
      if (parent != no_parent && parent != index) {
        child.fail("node {} is already a child of node {}; nodes must form trees, with no cycle or second parent",
                   child.number(), parent);
      }
      parent = index;
    }
  }
  return parents;
}

/// The roots of the file's scene. With no scene, every node shows.
std::vector<bool> find_shown_roots(File& file) {
  const Json root = file.root();
  std::vector<bool> shown(root["nodes"].size(), root["scenes"].size() == 0);
  if (root["scenes"].size() == 0) return shown;
  const Json scene = root["scene"] ? file.item("scenes", root["scene"]) : root["scenes"].item(0);
  if (root["scenes"].size() > 1)
    file.warn_once(fmt::format("skipped all of its {} scenes but {}", root["scenes"].size(), scene.path()));
  for (const Json& node : scene["nodes"].items()) shown[file.index("nodes", node)] = true;
  return shown;
}

Decomposed read_transform(const Json& json) {
  Decomposed result;
  Transform& transform = result.outer;
  if (json["matrix"]) {
    const Matrix matrix = json["matrix"].numbers<16>();
    for (const double entry : matrix) json.at_field([&] { check_finite("matrix", entry); });
    // Some exporters write an identity matrix beside the real values.
    if (to_affine(matrix) != Affine{}) return decompose(to_affine(matrix));
  }
  read(json["translation"], transform.position);
  read(json["rotation"], transform.rotation);
  read(json["scale"], transform.scale);
  if (transform.rotation == Rotation{0, 0, 0, 0}) transform.rotation = {};
  json.at_place([&] { check_transform(transform); });
  return result;
}

std::vector<Transform> read_instances(File& file, const Json& attributes) {
  std::optional<std::vector<Transform>> instances;
  const auto take = [&](std::string_view name, int width, auto store) {
    if (!attributes[name]) return;
    const Accessor accessor(file, attributes[name], width);
    if (!instances) file.spend(accessor.count() * sizeof(Transform), attributes);
    if (!instances) instances.emplace(accessor.count());
    if (accessor.count() != instances->size()) attributes.fail("its accessors differ in count");
    const std::vector<float> values = accessor.floats();
    for (std::size_t i = 0; i < instances->size(); ++i) store((*instances)[i], &values[i * width]);
  };
  take("TRANSLATION", 3, [](Transform& to, const float* v) { to.position = {v[0], v[1], v[2]}; });
  take("ROTATION", 4, [](Transform& to, const float* v) { to.rotation = {v[0], v[1], v[2], v[3]}; });
  take("SCALE", 3, [](Transform& to, const float* v) { to.scale = {v[0], v[1], v[2]}; });
  if (!instances) return {Transform{}};
  for (const Transform& instance : *instances) attributes.at_place([&] { check_transform(instance); });
  return std::move(*instances);
}

std::vector<float> read_morph_weights(File& file, const Json& mesh, const Json& overridden) {
  std::size_t targets = 0;
  for (const Json& primitive : mesh["primitives"].items()) targets = std::max(targets, primitive["targets"].size());
  file.spend(targets * sizeof(float), mesh);
  std::vector<float> weights(targets);
  const Json given = overridden ? overridden : mesh["weights"];
  for (std::size_t i = 0; i < std::min(targets, given.size()); ++i) {
    read(given.item(i), weights[i]);
    given.at_place([&] { check_finite("weight", weights[i]); });
  }
  return weights;
}

void read_contents(File& file, const Json& json, ModelNode& node) {
  const Json extensions = json["extensions"];
  read(extensions["KHR_node_visibility"]["visible"], node.visible);
  file.read_extras(json, [&](const Json& extras) { read(extras["cast_shadows"], node.cast_shadows); });
  if (!json["mesh"]) return;
  node.mesh = file.index("meshes", json["mesh"]);
  node.morph_weights = read_morph_weights(file, file.item("meshes", json["mesh"]), json["weights"]);
  if (json["skin"]) node.skin = file.index("skins", json["skin"]);
  if (const Json instancing = extensions["EXT_mesh_gpu_instancing"]) {
    node.instances = read_instances(file, instancing["attributes"]);
  }
}

ModelSkin read_skin(File& file, const Json& json, std::span<const std::size_t> places) {
  ModelSkin skin;
  constexpr std::size_t most_joints = 1 << 16;
  if (json["joints"].size() > most_joints) json["joints"].fail("has more than the limit of {} joints", most_joints);
  for (const Json& joint : json["joints"].items()) skin.joints.push_back(places[file.index("nodes", joint)]);
  const Json binds = json["inverseBindMatrices"];
  if (!binds) return skin;
  const Accessor accessor(file, binds, 16);
  if (accessor.count() < skin.joints.size()) {
    binds.fail("has {} matrices for {} joints", accessor.count(), skin.joints.size());
  }
  file.spend(accessor.count() * sizeof(Matrix), binds);
  const std::vector<float> values = accessor.floats();
  for (const float entry : values) binds.at_place([&] { check_finite("matrix", entry); });
  for (std::size_t joint = 0; joint < skin.joints.size(); ++joint) {
    std::copy_n(&values[joint * 16], 16, skin.inverse_binds.emplace_back().begin());
  }
  return skin;
}

/// A node for all to hang from, if the file gives a centre. That has Z up, as the globe has, though the model has Y up.
std::optional<std::size_t> add_center(const Json& center, Model& model) {
  if (!center) return std::nullopt;
  const auto [x, y, z] = center.numbers<3>();
  model.nodes.push_back({.transform = {{x, z, -y}}});
  center.at_place([&] { check_transform(model.nodes.back().transform); });
  return model.nodes.size() - 1;
}

}  // namespace

std::vector<std::size_t> read_nodes(File& file, LightFiles& light_files, Model& model) {
  const Json root = file.root();
  const std::vector<std::size_t> parents = find_parents(file);
  std::vector<bool> shown = find_shown_roots(file);
  std::vector<std::size_t> places(parents.size());
  std::multimap<std::size_t, std::size_t> camera_nodes;
  std::size_t primitives = 0;
  const std::optional<std::size_t> top = add_center(root["extensions"]["CESIUM_RTC"]["center"], model);
  for (const std::size_t index : parents_first(parents, "nodes")) {
    const Json json = root["nodes"].item(index);
    ModelNode node{.parent = top, .id = static_cast<std::uint32_t>(index + 1)};
    if (parents[index] != no_parent) {
      node.parent = places[parents[index]];
      shown[index] = shown[index] || shown[parents[index]];
    }
    if (json["name"].is_string()) node.name = json["name"].string();
    places[index] = append_node(model, std::move(node), read_transform(json));
    if (!shown[index]) continue;
    if (json["mesh"]) check_object_count(primitives += file.item("meshes", json["mesh"])["primitives"].size());
    read_contents(file, json, model.nodes.back());
    if (json["camera"]) camera_nodes.emplace(file.index("cameras", json["camera"]), places[index]);
    if (const Json light = json["extensions"]["KHR_lights_punctual"]) {
      read_light(file, light_files, light["light"], places[index], model);
    }
  }
  // A library of meshes with no nodes shows them all.
  for (std::size_t mesh = 0; parents.empty() && mesh < root["meshes"].size(); ++mesh) {
    model.nodes.push_back({.parent = top, .id = static_cast<std::uint32_t>(mesh + 1), .mesh = mesh});
  }

  for (const auto& [index, node] : camera_nodes) {
    Camera& camera = model.cameras.emplace_back(node, read_camera(root["cameras"].item(index))).second;
    if (camera.name.empty()) camera.name = model.nodes[node].name;
  }
  for (const Json& skin : root["skins"].items()) model.skins.push_back(read_skin(file, skin, places));
  return places;
}

}  // namespace rushlight::gltf
