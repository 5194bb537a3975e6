// Writes a scene's hierarchy. A copy of a model is written as its file, and what has changed in it.
#include "formats/scene_file/writer.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "core/files.hpp"
#include "core/settings.hpp"
#include "core/writing.hpp"
#include "formats/reading/text.hpp"
#include "rushlight/load.hpp"
#include "scene/deform.hpp"
#include "scene/own_light.hpp"
#include "scene/parameters.hpp"

namespace rushlight {
namespace scene_file {
namespace {

using json_text::lines_of;

const char* word_for(CastShadows shadows) {
  return std::array{"disabled", "static", "dynamic"}[static_cast<int>(shadows)];
}

std::string playback_text(const Playback& playback, double now) {
  Members members;
  members.put("clip", playback.clip);
  members.put("time", playback.time + playback.speed * now, 0);
  members.put("speed", playback.speed, 1);
  members.put("weight", playback.weight, 1);
  members.put("loop", playback.loop, false);
  return members.on_one_line();
}

/// Hands out names that differ.
class Names {
 public:
  std::string take(const std::string& wanted, const char* fallback) {
    const std::string stem = wanted.empty() ? fallback : as_utf8(wanted);
    std::string name = stem;
    while (!taken_.insert(name).second) name = fmt::format("{} {}", stem, ++counts_[stem] + 1);
    return name;
  }

 private:
  std::set<std::string> taken_;
  std::map<std::string, int> counts_;
};

class Writer {
 public:
  Writer(const Scene& scene, const std::filesystem::path& path)
      : scene_(scene), data_(SceneData::of(scene)), files_(data_, path) {
    for (const auto& [index, copy] : data_.copies) {
      if (is_as_in_its_file(copy)) {
        claim_nodes(*(copies_[index] = &copy));
      } else if (!copy.playing.empty()) {
        warn("{} has been changed, so it is saved as it stands, without its animation", files_.of(copy.model));
      }
    }
    data_.objects.for_each([&](ObjectId id, const ObjectRecord& record) {
      if (within_models_.contains(id.index)) return;
      const bool bears = record.children.size() + record.lights.size() + record.fogs.size() + record.decals.size() +
                             record.cameras.size() >
                         0;
      if (bears || !record.object.name.empty()) names_[id.index] = object_names_.take(record.object.name, "object");
    });
  }

  Members write(const std::optional<Camera>& first_camera) {
    std::vector<std::string> objects, lights, fogs, decals, billboards, cameras;
    data_.objects.for_each([&](ObjectId id, const ObjectRecord& record) {
      if (!within_models_.contains(id.index)) objects.push_back(object_text(id, record, objects.size()));
    });
    data_.lights.for_each([&](LightId id, const LightRecord& record) {
      const ObjectId parent = std::visit([](const auto& any) { return any.parent; }, record.light);
      if (models_lights_.contains(id.index)) return;
      Light light = record.light;
      std::visit(
          [&](auto& any) {
            if constexpr (requires { any.id; }) any.id = record.numbering.given ? any.id : 0;
          },
          light);
      lights.push_back(hung(light_members(light, files_), parent));
    });
    for (const FogId id : scene_.fogs())
      fogs.push_back(hung(fog_members(scene_.get(id)), scene_.get(id).volume.parent));
    for (const DecalId id : scene_.decals()) {
      const Decal& decal = scene_.get(id);
      decals.push_back(hung(decal_members(decal, material_name(decal.material)), decal.parent));
    }
    data_.billboards.for_each([&](BillboardsId, const BillboardsRecord& record) {
      billboards.push_back(billboards_members(record, data_, files_).on_one_line());
    });
    if (first_camera) cameras.push_back(hung(camera_members(*first_camera), first_camera->parent));
    for (const CameraId id : scene_.cameras()) {
      const Camera& camera = scene_.get(id);
      const bool replaced = first_camera && !camera.name.empty() && camera.name == first_camera->name;
      if (!replaced && !comes_with_a_model(camera)) cameras.push_back(hung(camera_members(camera), camera.parent));
    }

    keep_unused_materials();

    Members root;
    root.put("rushlight", 1);
    root.put("$schema", data_.origins.schema, "");
    root.put_json("settings", settings_text());
    for (const auto& [key, list] : {std::pair("cameras", &cameras),
                                    {"lights", &lights},
                                    {"fogs", &fogs},
                                    {"decals", &decals},
                                    {"billboards", &billboards},
                                    {"objects", &objects}}) {
      if (!list->empty()) root.put_json(key, lines_of(*list));
    }
    if (!materials_.items.empty()) root.put_json("materials", lines_of(materials_.items, '{'));
    if (!meshes_.items.empty()) root.put_json("meshes", lines_of(meshes_.items, '{'));
    return root;
  }

 private:
  /// A node of a copy, or one of the parts that draw its mesh.
  struct PlaceInModel {
    const Copy* copy;
    std::size_t node;
  };

  const Model& model_of(const Copy& copy) const { return data_.models[copy.model].model; }

  /// Whether the model's file, with what a scene file can change in it, gives the copy's meshes and materials.
  bool is_as_in_its_file(const Copy& copy) const {
    const Model& model = model_of(copy);
    const auto any_edited = [](const auto& slots, const auto& ids) {
      return std::ranges::any_of(ids, [&](auto id) { return slots[id].edited; });
    };
    const MaterialId replacing = scene_.get(copy.root).material;
    if (any_edited(data_.meshes, model.own_meshes)) return false;
    if (!replacing &&
        (any_edited(data_.materials, model.own_materials) || any_edited(data_.textures, model.own_textures)))
      return false;
    const auto is_edited = [&](const auto& own) { return data_.materials[own.second].edited; };
    if (!replacing && std::ranges::any_of(copy.materials, is_edited)) return false;
    const auto is_own = [&](const Copy::Part& part) {
      if (!data_.objects.contains(part.object)) return true;
      const Object& object = scene_.get(part.object);
      return object.mesh == part.original.mesh && object.material == (replacing ? replacing : part.original.material);
    };
    const auto has_mesh = [&](ObjectId node) { return data_.objects.contains(node) && scene_.get(node).mesh; };
    const auto is_a_node = [&](const Copy::Part& part) {
      return part.object == copy.nodes[part.node] && has_mesh(part.object);
    };
    return std::ranges::all_of(copy.parts, is_own) &&
           std::ranges::count_if(copy.nodes, has_mesh) == std::ranges::count_if(copy.parts, is_a_node);
  }

  /// A scene file's list of materials is also its author's library.
  void keep_unused_materials() {
    std::set<std::uint32_t> of_models;
    data_.models.for_each([&](ModelId, const ModelRecord& record) {
      for (const MaterialId id : record.model.own_materials) of_models.insert(id.index);
    });
    for (const auto& [index, copy] : data_.copies) {
      for (const auto& [original, own] : copy.materials) of_models.insert(own.index);
    }
    data_.materials.for_each([&](MaterialId id, const MaterialRecord& record) {
      if (!record.material.name.empty() && !of_models.contains(id.index)) material_name(id);
    });
  }

  void claim_nodes(const Copy& copy) {
    for (std::size_t node = 0; node < copy.nodes.size(); ++node) {
      if (data_.objects.contains(copy.nodes[node])) within_models_[copy.nodes[node].index] = {&copy, node};
    }
    for (const Copy::Part& part : copy.parts) {
      if (data_.objects.contains(part.object)) within_models_[part.object.index] = {&copy, part.node};
    }
  }

  /// A name outlasts changes to the model, so a number is for a node that has none of its own.
  std::string node_text(const Copy& copy, std::size_t index) const {
    const std::vector<ModelNode>& nodes = model_of(copy).nodes;
    const std::string& name = nodes[index].name;
    const bool by_name = !name.empty() && std::ranges::count(nodes, name, &ModelNode::name) == 1;
    return by_name ? json_text::of(name) : std::to_string(index);
  }

  std::string hung(Members members, ObjectId parent) const {
    const auto within = parent ? within_models_.find(parent.index) : within_models_.end();
    if (within == within_models_.end()) {
      if (parent) members.put("parent", names_.at(parent.index));
      return members.on_one_line();
    }
    const auto [copy, node] = within->second;
    members.put("parent", names_.at(copy->root.index));
    members.put_json("joint", node_text(*copy, node));
    return members.on_one_line();
  }

  bool comes_with_a_model(const Camera& camera) const {
    const auto within = camera.parent ? within_models_.find(camera.parent.index) : within_models_.end();
    return within != within_models_.end() &&
           std::ranges::any_of(model_of(*within->second.copy).cameras, [&](const auto& own) {
             return own.first == within->second.node && own.second.name == camera.name;
           });
  }

  std::string object_text(ObjectId id, const ObjectRecord& record, std::size_t place) {
    const Object& object = record.object;
    Members members;
    if (names_.contains(id.index)) members.put("name", names_.at(id.index));
    const auto copy = copies_.find(id.index);
    if (copy != copies_.end()) {
      put_copy(members, *copy->second);
    } else if (object.mesh) {
      put_geometry(members, record);
      if (object.material) members.put("material", material_name(object.material));
    }
    put_transform(members, object.transform);
    members.put("visible", object.visible, true);
    members.put("tint", object.tint, Object{}.tint);
    members.put("layers", object.layers, 0);
    if (object.cast_shadows != CastShadows::static_caster || object.parent || copy != copies_.end())
      members.put("cast_shadows", word_for(object.cast_shadows));
    // The nodes of a copy keep their own numbers, and so does what takes its number from above.
    const bool inherits =
        !record.numbering.given && record.numbering.role != NumberRole::covering && record.shares_number;
    const bool by_nodes = copy != copies_.end() && !record.shares_number;
    const std::uint32_t number = inherits || by_nodes ? 0 : object.id;
    if (number != place + 1 || record.numbering.given) members.put("id", number);
    return hung(std::move(members), object.parent);
  }

  void put_geometry(Members& members, const ObjectRecord& record) {
    const MeshRecord& mesh = data_.meshes[record.object.mesh];
    if (record.pose && record.pose->is_rigged()) {
      Mesh posed = mesh.mesh;
      DeformedVertices vertices = deform(posed, *record.pose);
      posed.positions = std::move(vertices.positions);
      posed.normals = std::move(vertices.normals);
      posed.tangents = std::move(vertices.tangents);
      return members.put_json("mesh", mesh_members(posed).on_one_line());
    }
    if (mesh.shape) return put_shape(members, *mesh.shape);
    const auto [known, is_new] =
        mesh_names_.try_emplace(record.object.mesh.index, fmt::format("mesh {}", mesh_names_.size() + 1));
    if (is_new) meshes_.put_json(known->second, mesh_members(mesh.mesh).on_one_line());
    members.put("mesh", known->second);
  }

  const std::string& material_name(MaterialId id) {
    std::string& name = material_names_[id.index];
    if (!name.empty()) return name;
    name = all_material_names_.take(scene_.get(id).name, "material");
    materials_.put_json(name, material_members(scene_.get(id), data_, files_).on_one_line());
    return name;
  }

  void put_copy(Members& members, const Copy& copy) {
    members.put("model", files_.of(copy.model));
    if (const MaterialId material = scene_.get(copy.root).material) members.put("material", material_name(material));
    members.put("variant", scene_.variant(copy.root), "");
    if (!model_of(copy).clips.empty()) {
      std::string clips;
      for (const Playback& playback : copy.playing)
        clips += (clips.empty() ? "" : ", ") + playback_text(playback, data_.time);
      members.put_json("animation", "[" + clips + "]");
    }
    members.put("model_lights", claim_lights(copy), true);
    if (const std::string nodes = changed_nodes(copy); !nodes.empty()) members.put_json("nodes", "[" + nodes + "]");
  }

  /// Leaves the model's lights to the model, unless one of them has changed.
  bool claim_lights(const Copy& copy) {
    // Files are named by their ids here, so that none is written for a light that stays in its model.
    const auto text_of = [&](Light light) {
      std::string patterns;
      std::visit(
          [&](auto& any) {
            if constexpr (requires { any.cookie; })
              patterns += std::to_string(std::exchange(any.cookie, {}).generation);
            if constexpr (requires { any.profile; })
              patterns += " " + std::to_string(std::exchange(any.profile, {}).generation);
          },
          light);
      return light_members(light, files_).on_one_line() + patterns;
    };
    std::set<std::uint32_t> found;
    for (const auto& entry : animated_lights(model_of(copy), copy)) {
      if (!data_.objects.contains(copy.nodes[entry.first])) continue;
      const std::vector<LightId>& lights = data_.objects[copy.nodes[entry.first]].lights;
      const auto same = std::ranges::find_if(lights, [&](LightId id) {
        return !found.contains(id.index) && text_of(scene_.get(id)) == text_of(entry.second);
      });
      if (same == lights.end()) return false;
      found.insert(same->index);
    }
    models_lights_.merge(found);
    return true;
  }

  std::string changed_nodes(const Copy& copy) const {
    const Model& model = model_of(copy);
    std::set<std::pair<std::size_t, AnimatedProperty>> animated;
    for (const Clip& clip : model.clips) {
      for (const Channel& channel : clip.channels) animated.emplace(channel.target, channel.property);
    }
    // What each node would get from above it, and whether that overrules the model.
    const CastShadows at_root = scene_.get(copy.root).cast_shadows;
    std::vector<std::pair<CastShadows, bool>> shadows;
    std::string text;
    for (std::size_t index = 0; index < model.nodes.size(); ++index) {
      const ModelNode& node = model.nodes[index];
      shadows.push_back(node.parent ? shadows[*node.parent] : std::pair(at_root, at_root == CastShadows::disabled));
      auto& [expected, overruled] = shadows.back();
      if (!overruled) expected = node.cast_shadows.value_or(expected);
      Members members;
      if (data_.objects.contains(copy.nodes[index])) {
        const Object& object = scene_.get(copy.nodes[index]);
        Transform usual = node.transform;
        if (animated.contains({index, AnimatedProperty::translation})) usual.position = object.transform.position;
        if (animated.contains({index, AnimatedProperty::rotation})) usual.rotation = object.transform.rotation;
        if (animated.contains({index, AnimatedProperty::scale})) usual.scale = object.transform.scale;
        put_transform(members, object.transform, usual);
        if (!animated.contains({index, AnimatedProperty::visibility}))
          members.put("visible", object.visible, node.visible);
        members.put("tint", object.tint, Object{}.tint);
        members.put("layers", object.layers, 0);
        if (object.cast_shadows != expected) {
          members.put("cast_shadows", word_for(expected = object.cast_shadows));
          overruled = true;
        }
      } else {
        members.put("visible", false);
      }
      if (members.items.empty()) continue;
      members.items.insert(members.items.begin(), "\"node\": " + node_text(copy, index));
      text += (text.empty() ? "" : ", ") + members.on_one_line();
    }
    return text;
  }

  /// The lights and emitters of a model that is written out would count as the user's own.
  bool would_lose_the_studio() const {
    const SettingValues settings = values_of(scene_.settings());
    const bool has_sky = settings.environment_color || !settings.environment_map.empty() || settings.environment_sky;
    if (settings.studio != Studio::automatic || has_sky || lights_itself(data_)) return false;
    return std::ranges::any_of(data_.copies, [&](const auto& entry) {
      const Model& model = model_of(entry.second);
      const auto glows = [&](MaterialId id) { return data_.glows(scene_.get(id)); };
      return !copies_.contains(entry.first) &&
             (!model.lights.empty() || std::ranges::any_of(model.own_materials, glows));
    });
  }

  std::string settings_text() const {
    Members members;
    for (const SettingRow& row : settings_table()) {
      std::string value = scene_.settings().get(row.info.key);
      if (row.info.key == "environment.studio" && would_lose_the_studio()) value = "on";
      // The device belongs to the machine, not to the scene.
      if (value == row.info.default_value || row.info.key == "device") continue;
      members.put(row.info.key, row.is_path ? files_.of_setting(value) : value);
    }
    return members.on_one_line();
  }

  const Scene& scene_;
  const SceneData& data_;
  FileNames files_;
  // By index.
  std::map<std::uint32_t, const Copy*> copies_;  ///< Those that are written as their files.
  std::map<std::uint32_t, PlaceInModel> within_models_;
  std::map<std::uint32_t, std::string> names_, mesh_names_, material_names_;
  std::set<std::uint32_t> models_lights_;
  Names object_names_, all_material_names_;
  Members meshes_, materials_;
};

}  // namespace
}  // namespace scene_file

void save_scene(const Scene& scene, const std::filesystem::path& path, const std::optional<Camera>& first_camera) {
  json_text::check_scene_file_name(path);
  const Origins& origins = SceneData::of(scene).origins;
  ProtectedFiles inputs;
  for (const std::filesystem::path& file : origins.inputs->list()) {
    if (file != origins.scene_file) inputs.add(file, "a file that the scene needs");
  }
  inputs.check(path);
  check_writable(path);
  scene_file::Writer(scene, path).write(first_camera).write(path);
}

}  // namespace rushlight
