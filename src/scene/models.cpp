// The scene's models, and placing copies of them.
#include <algorithm>
#include <charconv>

#include "core/spelling.hpp"
#include "scene/hierarchy.hpp"
#include "scene/own_light.hpp"
#include "scene/parameters.hpp"
#include "scene/validation.hpp"

namespace rushlight {
namespace {

/// What a node hands down to those below it.
struct Inherited {
  std::optional<CastShadows> cast_shadows;
  bool moves = false;
};

class Placer {
 public:
  Placer(Scene& scene, ModelId model, const Placement& placement, std::uint32_t preferred_number)
      : scene_(scene),
        model_(SceneData::of(scene).models[model].model),
        placement_(placement),
        preferred_number_(preferred_number),
        copy_{.model = model} {}

  Copy place() {
    const bool carried = placement_.parent && scene_.get(placement_.parent).cast_shadows == CastShadows::dynamic_caster;
    const Inherited from_root{placement_.cast_shadows, carried};
    copy_.root = scene_.add(Object{.material = placement_.material,
                                   .transform = placement_.transform,
                                   .parent = placement_.parent,
                                   .visible = placement_.visible,
                                   .cast_shadows = shadows_of(from_root),
                                   .id = placement_.id,
                                   .name = placement_.name,
                                   .tint = placement_.tint,
                                   .layers = placement_.layers});
    number_as(SceneData::of(scene_), copy_.root, preferred_number_ != 0 ? NumberRole::covering : NumberRole::own,
              preferred_number_);
    add_own_materials(scene_, model_, copy_);
    add_nodes(from_root);
    for (std::size_t index = 0; index < model_.nodes.size(); ++index) add_parts(index);
    for (auto [node, light] : model_.lights) {
      std::visit([parent = copy_.nodes[node]](auto& any) { any.parent = parent; }, light);
      const LightId id = copy_.lights[node] = scene_.add(light);
      SceneData::of(scene_).lights.edit_quietly(id).is_as_in_model = true;
    }
    for (auto [node, camera] : model_.cameras) {
      camera.parent = copy_.nodes[node];
      copy_.cameras[node] = scene_.add(camera);
    }
    return std::move(copy_);
  }

 private:
  CastShadows shadows_of(const Inherited& inherited) const {
    if (placement_.cast_shadows == CastShadows::disabled) return CastShadows::disabled;
    return inherited.cast_shadows.value_or(inherited.moves ? CastShadows::dynamic_caster : CastShadows::static_caster);
  }

  void add_nodes(const Inherited& from_root) {
    std::vector<Inherited> inherited(model_.nodes.size());
    for (const Clip& clip : model_.clips) {
      for (const Channel& channel : clip.channels) {
        if (channel.property != AnimatedProperty::parameter) inherited[channel.target].moves = true;
      }
    }
    for (std::size_t index = 0; index < model_.nodes.size(); ++index) {
      const ModelNode& node = model_.nodes[index];
      const Inherited& above = node.parent ? inherited[*node.parent] : from_root;
      inherited[index] = {node.cast_shadows ? node.cast_shadows : above.cast_shadows,
                          inherited[index].moves || above.moves || (node.skin && !model_.clips.empty())};
      const ModelPart part = draws_itself(node) ? with_material(model_.meshes[*node.mesh].front()) : ModelPart{};
      copy_.nodes.push_back(scene_.add(Object{.mesh = part.mesh,
                                              .material = part.material,
                                              .transform = node.transform,
                                              .parent = node.parent ? copy_.nodes[*node.parent] : copy_.root,
                                              .visible = node.visible,
                                              .cast_shadows = shadows_of(inherited[index]),
                                              .name = node.name}));
      // A node of the file may take several here.
      if (node.parent && model_.nodes[*node.parent].id == node.id) {
        number_as(SceneData::of(scene_), copy_.nodes.back(), NumberRole::part);
      } else if (placement_.id == 0 && preferred_number_ == 0) {
        number_as(SceneData::of(scene_), copy_.nodes.back(), NumberRole::below_given, node.id);
      }
    }
  }

  // With more parts than one, or with instances, each hangs from the node.
  bool draws_itself(const ModelNode& node) const {
    return node.mesh && model_.meshes[*node.mesh].size() == 1 && !node.instances;
  }

  ModelPart with_material(const ModelPart& part) const {
    return {part.mesh, placement_.material ? placement_.material : copy_.own(part).material};
  }

  void add_parts(std::size_t index) {
    const ModelNode& node = model_.nodes[index];
    const ObjectId holder = copy_.nodes[index];
    if (!node.mesh) return;
    if (draws_itself(node)) return add_part(index, holder, 0);
    const Transform in_place;
    for (std::size_t part = 0; part < model_.meshes[*node.mesh].size(); ++part) {
      const auto [mesh, material] = with_material(model_.meshes[*node.mesh][part]);
      for (const Transform& transform : node.instances ? std::span(*node.instances) : std::span(&in_place, 1)) {
        const ObjectId object =
            scene_.add(Object{mesh, material, transform, holder, true, scene_.get(holder).cast_shadows});
        number_as(SceneData::of(scene_), object, NumberRole::part);
        add_part(index, object, part);
      }
    }
  }

  void add_part(std::size_t index, ObjectId object, std::size_t part) {
    const ModelNode& node = model_.nodes[index];
    copy_.parts.push_back({object, copy_.own(model_.meshes[*node.mesh][part]), index, part});
    if (!node.morph_weights.empty()) {
      scene_.set_morph_weights(object, node.morph_weights);
      copy_.morphed[index].push_back(object);
    }
    if (!node.skin) return;
    Skin skin{.inverse_binds = model_.skins[*node.skin].inverse_binds};
    for (const std::size_t joint : model_.skins[*node.skin].joints) skin.joints.push_back(copy_.nodes[joint]);
    scene_.set_skin(object, skin);
  }

  Scene& scene_;
  const Model& model_;
  const Placement& placement_;
  std::uint32_t preferred_number_;
  Copy copy_;
};

/// A model keeps what it owns from being removed under it.
void count_users(SceneData& scene, const Model& model, int change) {
  for (const MeshId id : model.own_meshes) scene.meshes.edit_quietly(id).users += change;
  for (const MaterialId id : model.own_materials) scene.materials.edit_quietly(id).users += change;
  for (const TextureId id : model.own_textures) scene.textures.edit_quietly(id).users += change;
  for (const ProfileId id : model.own_profiles) scene.profiles.edit_quietly(id).users += change;
}

}  // namespace

std::size_t Model::cost_of_a_copy() const {
  std::size_t cost = 1 + nodes.size() + lights.size() + cameras.size() + parameters.size();
  for (const ModelNode& node : nodes) {
    if (!node.mesh) continue;
    const std::size_t drawn = meshes[*node.mesh].size() * (node.instances ? node.instances->size() : 1);
    cost += drawn * (1 + (node.skin ? skins[*node.skin].joints.size() : 0));
    if (drawn == 1 && !node.instances) --cost;
  }
  return cost;
}

const Clip& Model::find_clip(std::string_view name) const {
  if (const auto found = clips_by_name.find(name); found != clips_by_name.end()) return clips[found->second];
  std::size_t index = clips.size();
  std::from_chars(name.data(), name.data() + name.size(), index);
  if (index < clips.size() && name == std::to_string(index)) return clips[index];
  std::vector<std::string_view> names;
  for (const Clip& clip : clips) names.emplace_back(clip.name);
  fail(ErrorCode::invalid_argument, "clip: the model has no animation \"{}\"; {}", name, suggest(name, names));
}

ModelId add_model(Scene& scene, Model model) {
  for (const Clip& clip : model.clips) model.clips_by_name.emplace(clip.name, model.clips_by_name.size());
  for (const MaterialId id : model.own_materials)
    SceneData::of(scene).materials.edit_quietly(id).glows_as_in_model = true;
  model.own_light = measure_own_light(SceneData::of(scene), model);
  count_users(SceneData::of(scene), model, +1);
  return SceneData::of(scene).models.add({std::move(model)});
}

void remove_assets(Scene& scene, const Model& model) {
  const auto remove_unused = [&](const auto& slots, const auto& ids) {
    for (const auto id : ids) {
      if (slots[id].users == 0) scene.remove(id);
    }
  };
  remove_unused(SceneData::of(scene).meshes, model.own_meshes);
  remove_unused(SceneData::of(scene).materials, model.own_materials);
  remove_unused(SceneData::of(scene).textures, model.own_textures);
  remove_unused(SceneData::of(scene).profiles, model.own_profiles);
}

ObjectId place_copy(Scene& scene, ModelId id, const Placement& placement, std::uint32_t preferred_number) {
  SceneData& data = SceneData::of(scene);
  const Model& model = data.models[id].model;
  std::vector<Playback> clips = placement.animation.value_or(std::vector<Playback>{});
  if (!placement.animation && !model.clips.empty()) clips.push_back({model.clips.front().name});
  at_place("animation", [&] { validate(clips, model); });
  at_place("variant", [&] { model.find_variant(placement.variant); });
  if (placement.material) data.materials.check(placement.material);

  Copy copy = Placer(scene, id, placement, preferred_number).place();
  const ObjectId root = copy.root;
  data.copies.emplace(root.index, std::move(copy));
  ++data.models.edit_quietly(id).users;
  scene.set_variant(root, placement.variant);
  scene.play(root, std::move(clips));
  return root;
}

ObjectId Scene::place(ModelId id, const Placement& placement) {
  return place_copy(*this, id, placement, 0);
}

const Copy& copy_at(const SceneData& scene, ObjectId root) {
  scene.objects.check(root);
  const auto found = scene.copies.find(root.index);
  if (found != scene.copies.end()) return found->second;
  fail(ErrorCode::invalid_id, "object {} is not a copy of a model; give the id that place() returned", root.index);
}

void pass_on_to_parts(Scene& scene, ObjectId id, const Object& before) {
  const SceneData& data = SceneData::of(scene);
  const Object now = scene.get(id);
  const bool changes_material = now.material != before.material,
             changes_shadows = now.cast_shadows != before.cast_shadows;
  if (!changes_material && !changes_shadows) return;
  ObjectId root = id;
  while (root && !data.copies.contains(root.index)) root = scene.get(root).parent;
  if (!root) return;

  const Copy& copy = data.copies.at(root.index);
  const std::vector<ModelNode>& nodes = data.models[copy.model].model.nodes;
  std::vector<bool> below(nodes.size());
  for (std::size_t node = 0; node < nodes.size(); ++node)
    below[node] = id == root || id == copy.nodes[node] || (nodes[node].parent && below[*nodes[node].parent]);
  for (const Copy::Part& part : copy.parts) {
    if (!below[part.node] || !data.objects.contains(part.object) || part.object == id) continue;
    Object object = scene.get(part.object);
    if (changes_material) object.material = now.material ? now.material : part.original.material;
    if (changes_shadows) object.cast_shadows = now.cast_shadows;
    if (object.mesh) scene.set(part.object, object);
  }
}

void Scene::remove(ModelId id) {
  const auto& [model, users] = data_->models[id];
  if (users > 0)
    fail(ErrorCode::in_use, "model {} still has {} copies in the scene; remove those first", id.index, users);
  count_users(*data_, model, -1);
  remove_assets(*this, model);
  data_->models.remove(id);
}

std::vector<ModelId> Scene::models() const {
  return data_->models.ids();
}

std::vector<ObjectId> Scene::copies() const {
  std::vector<ObjectId> roots;
  for (const auto& [index, copy] : data_->copies) roots.push_back(copy.root);
  return roots;
}

ObjectId Scene::find(std::string_view name, ObjectId below) const {
  std::vector<ObjectId> candidates = below ? data_->objects[below].children : objects();
  std::vector<std::string_view> names;
  for (std::size_t next = 0; next < candidates.size(); ++next) {
    const ObjectRecord& record = data_->objects[candidates[next]];
    if (record.object.name == name) return candidates[next];
    if (!record.object.name.empty()) names.emplace_back(record.object.name);
    if (below) candidates.insert(candidates.end(), record.children.begin(), record.children.end());
  }
  fail(ErrorCode::invalid_argument, "no object is named \"{}\"; {}", name, suggest(name, names));
}

}  // namespace rushlight
