// A scene file's objects, their hierarchy, and its settings.
#include "formats/scene_file/scene_file.hpp"

#include <limits>

#include "core/files.hpp"
#include "core/settings.hpp"
#include "core/spelling.hpp"
#include "formats/model_building.hpp"
#include "formats/parents_first.hpp"
#include "formats/scene_file/parts.hpp"
#include "os/files.hpp"
#include "scene/scene_data.hpp"

namespace rushlight {
namespace scene_file {
namespace {

constexpr int version = 1;

void check_header(const Json& root) {
  const Json declared = root["rushlight"];
  if (!declared) root.fail("not a scene file or glTF; a scene file starts with {{ \"rushlight\": {},", version);
  if (declared.number() != version) declared.fail("is version {}; this program reads {}", declared.number(), version);
  if (root["kind"] && root["kind"].choice({"3d", "2d"}) == 1) root["kind"].fail("this is a 2D scene, not a 3D one");
  root.allow_keys({"$schema", "rushlight", "kind", "materials", "meshes", "objects", "lights", "fogs", "decals",
                   "billboards", "cameras", "settings"});
}

/// As it would be written on the command line.
std::string setting_text(const Json& json) {
  if (json.is_boolean()) return json.boolean() ? "on" : "off";
  if (json.is_number()) return fmt::format("{:.15g}", json.number());
  if (!json.is_array()) return json.string();
  const auto [r, g, b] = json.numbers<3>();
  return fmt::format("{},{},{}", r, g, b);
}

void read_settings(const Json& json, const References& references, Settings& settings) {
  for (const Json& member : json.members()) {
    const SettingRow& row = json.at_place([&]() -> const SettingRow& { return setting_row(member.key()); });
    if (!member) continue;
    std::string text = setting_text(member);
    if (row.is_path && text != "none") text = member.at_place([&] { return to_utf8(references.resolve(text)); });
    json.at_field([&] { settings.set(member.key(), text); });
  }
}

Playback read_playback(const Json& json) {
  if (json.is_string()) return {json.string()};
  Fields fields(json);
  Playback playback{fields["clip"].string()};
  fields.take("time", playback.time);
  fields.take("speed", playback.speed);
  fields.take("weight", playback.weight);
  fields.take("loop", playback.loop);
  fields.refuse_unknown_keys();
  return playback;
}

class Reader {
 public:
  Reader(const Json& root, const References& references)
      : root_(root),
        references_(references),
        materials_(scene_, references, root["materials"]),
        geometry_(scene_, root["objects"], root["meshes"]) {}

  Scene read_scene() {
    read_settings(root_["settings"], references_, scene_.settings());
    // The file's own cameras count before those of its models, but may hang from them.
    std::vector<CameraId> cameras(root_["cameras"].size());
    for (CameraId& id : cameras) id = scene_.add(Camera{});
    add_objects(root_["objects"]);
    add_lights(root_["lights"]);
    for (const Json& json : root_["fogs"].items()) {
      Fields fields(json);
      Fog fog = read_fog(fields);
      fog.volume.parent = find_parent(fields);
      fields.refuse_unknown_keys();
      json.at_field([&] { scene_.add(fog); });
    }
    for (const Json& json : root_["decals"].items()) {
      Fields fields(json);
      Decal decal = read_decal(fields, materials_);
      decal.parent = find_parent(fields);
      fields.refuse_unknown_keys();
      json.at_field([&] { scene_.add(decal); });
    }
    for (const Json& json : root_["billboards"].items()) add_billboards(scene_, materials_, json);
    for (std::size_t index = 0; index < cameras.size(); ++index) {
      Fields fields(root_["cameras"].item(index));
      Camera camera = read_camera(fields);
      camera.parent = find_parent(fields);
      fields.refuse_unknown_keys();
      fields.json.at_field([&] { scene_.set(cameras[index], camera); });
    }
    Origins& origins = SceneData::of(scene_).origins;
    origins.spellings = references_.named_files();
    if (root_["$schema"].is_string()) origins.schema = root_["$schema"].string();
    return std::move(scene_);
  }

 private:
  std::size_t index_of(const Json& name) const {
    if (!name) return no_parent;
    const auto [first, end] = named_.equal_range(name.string());
    if (first != end && std::next(first) != end) name.fail("several objects are named \"{}\"", name.string());
    if (first != end) return first->second;
    std::vector<std::string_view> names;
    for (const auto& [known, index] : named_) names.push_back(known);
    name.fail("no object is named \"{}\"; {}", name.string(), suggest(name.string(), names));
  }

  ObjectId find_parent(Fields& fields) const {
    const std::size_t index = index_of(fields["parent"]);
    const Json joint = fields["joint"];
    if (!joint) return index == no_parent ? ObjectId{} : objects_[index];
    if (index == no_parent) joint.fail("needs a \"parent\" that names the model");
    return node_of(scene_, objects_[index], joint);
  }

  /// All are read before any is added, since adding bakes their patterns.
  void add_lights(const Json& list) {
    LightFiles files(scene_, [&](const std::string& name) { return read_file(references_.resolve(name)); });
    std::vector<Light> lights;
    for (const Json& json : list.items()) {
      Fields fields(json);
      std::visit([&](auto& any) { any.parent = find_parent(fields); }, lights.emplace_back(read_light(fields, files)));
      fields.refuse_unknown_keys();
    }
    for (const auto& [generation, name] : files.names())
      SceneData::of(scene_).origins.sources[generation] = std::filesystem::absolute(references_.resolve(name));
    for (std::size_t index = 0; index < lights.size(); ++index) {
      list.item(index).at_field([&] { scene_.add(lights[index]); });
    }
  }

  void add_objects(const Json& list) {
    const std::vector<Json> items = list.items();
    for (std::size_t index = 0; index < items.size(); ++index) {
      if (const Json name = items[index]["name"]) named_.emplace(name.string(), index);
    }
    std::vector<std::size_t> parents;
    std::size_t cost = items.size();
    for (const Json& json : items) {
      parents.push_back(index_of(json["parent"]));
      if (json["model"]) cost += find_model(json["model"]).cost;
      check_object_count(cost);
    }
    objects_.resize(items.size());
    for (const std::size_t index : parents_first(parents, "objects")) objects_[index] = add_object(items[index], index);
  }

  ObjectId add_object(const Json& json, std::size_t index) {
    Fields fields(json);
    const Json model = fields["model"];
    if (!!model + !!json["shape"] + !!json["mesh"] > 1) json.fail("must have only one of model, shape and mesh");
    Placement placement{.transform = read_transform(fields), .parent = find_parent(fields)};
    fields.take("visible", placement.visible);
    fields.take("tint", placement.tint);
    read_layers(fields["layers"], placement.layers);
    fields.take("cast_shadows", placement.cast_shadows);
    placement.id = fields["id"].integer_or(0, 0, std::numeric_limits<std::uint32_t>::max());
    const auto preferred_number = static_cast<std::uint32_t>(json["id"] ? 0 : index + 1);
    placement.material = materials_.find(fields["material"]);
    fields.take("name", placement.name);
    if (model) fields.take("variant", placement.variant);
    if (const Json animation = model ? fields["animation"] : model) {
      placement.animation.emplace();
      for (const Json& item : animation.is_array() ? animation.items() : std::vector{animation}) {
        placement.animation->push_back(read_playback(item));
      }
    }
    const MeshId mesh = geometry_.find(fields);
    const Json nodes = model ? fields["nodes"] : model, model_lights = model ? fields["model_lights"] : model;
    fields.refuse_unknown_keys();
    if (model) {
      const ObjectId copy =
          json.at_field([&] { return place_copy(scene_, find_model(model).id, placement, preferred_number); });
      change_copy(scene_, copy, nodes, model_lights);
      return copy;
    }

    const bool carried = placement.parent && scene_.get(placement.parent).cast_shadows == CastShadows::dynamic_caster;
    const CastShadows usual = carried ? CastShadows::dynamic_caster : CastShadows::static_caster;
    const ObjectId object = json.at_field([&] {
      return scene_.add(Object{mesh, placement.material, placement.transform, placement.parent, placement.visible,
                               placement.cast_shadows.value_or(usual), placement.id, placement.name, placement.tint,
                               placement.layers});
    });
    if (preferred_number != 0) number_as(SceneData::of(scene_), object, NumberRole::covering, preferred_number);
    return object;
  }

  struct LoadedModel {
    ModelId id;
    std::size_t cost = 0;
  };

  const LoadedModel& find_model(const Json& json) {
    const std::string& name = json.string();
    const std::filesystem::path path = json.at_place([&] { return references_.resolve(name); });
    LoadedModel& model = models_[plain_spelling_of(path)];
    if (model.id) return model;
    model.id = json.at_place([&] { return read_model(scene_, path, references_); });
    model.cost = SceneData::of(scene_).models[model.id].model.cost_of_a_copy();
    return model;
  }

  Json root_;
  const References& references_;
  Scene scene_;
  Materials materials_;
  Geometry geometry_;
  std::map<std::filesystem::path, LoadedModel> models_;
  std::multimap<std::string_view, std::size_t> named_;
  std::vector<ObjectId> objects_;
};

}  // namespace
}  // namespace scene_file

Scene read_scene_file(const JsonDocument& document, const References& references) {
  scene_file::check_header(document.root());
  document.refuse_repeated_keys();
  return scene_file::Reader(document.root(), references).read_scene();
}

}  // namespace rushlight
