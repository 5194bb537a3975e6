// A model's other sets of materials, and which one each copy has.
#include <algorithm>
#include <utility>

#include "core/error.hpp"
#include "scene/hierarchy.hpp"
#include "scene/own_light.hpp"

namespace rushlight {
namespace {

/// Nobody can guess a colourway's name, so all are listed, however near one is.
[[noreturn]] void refuse_variant(std::string_view owner, std::string_view name, std::span<const std::string> names) {
  constexpr std::size_t most_listed = 100;
  std::string list;
  for (const std::string& known : names.first(std::min(names.size(), most_listed)))
    list += fmt::format("{}\"{:.200}\"", list.empty() ? "" : ", ", known);
  fail(ErrorCode::invalid_argument, "the {} has no variant \"{:.200}\"; it has {}{}", owner, name,
       names.empty() ? "none" : list, names.size() > most_listed ? " and more" : "");
}

std::vector<std::string> names_of_variants(const Model& model) {
  std::vector<std::string> names;
  for (const ModelVariant& variant : model.variants) names.push_back(variant.name);
  return names;
}

}  // namespace

std::optional<std::size_t> Model::find_variant(std::string_view name) const {
  if (name.empty()) return std::nullopt;
  const auto found = std::ranges::find(variants, name, &ModelVariant::name);
  if (found == variants.end()) refuse_variant("model", name, names_of_variants(*this));
  return found - variants.begin();
}

const ModelPart& Model::part(std::size_t mesh, std::size_t index, std::optional<std::size_t> variant) const {
  if (!variant) return meshes[mesh][index];
  const auto found = variants[*variant].parts.find({mesh, index});
  return found == variants[*variant].parts.end() ? meshes[mesh][index] : found->second;
}

std::vector<std::string> Scene::variants(ModelId model) const {
  return names_of_variants(data_->models[model].model);
}

const std::string& Scene::variant(ObjectId root) const {
  static const std::string none;
  const Copy& copy = copy_at(*data_, root);
  return copy.variant ? data_->models[copy.model].model.variants[*copy.variant].name : none;
}

void Scene::set_variant(ObjectId root, std::string_view name) {
  Model& model = data_->models.edit_quietly(model_of(root)).model;
  const std::optional<std::size_t> variant = at_place("variant", [&] { return model.find_variant(name); });
  Copy& copy = data_->copies.at(root.index);
  if (std::exchange(copy.variant, variant) == variant) return;
  if (variant && !model.variants[*variant].own_light)
    model.variants[*variant].own_light = measure_own_light(*data_, model, variant);
  for (Copy::Part& part : copy.parts) {
    const ModelPart now = copy.own(model.part(*model.nodes[part.node].mesh, part.index, variant));
    const ModelPart before = std::exchange(part.original, now);
    if (!data_->objects.contains(part.object)) continue;
    Object object = get(part.object);
    const bool takes_mesh = object.mesh == before.mesh && now.mesh != before.mesh;
    const bool takes_material =
        object.material == before.material && now.material != before.material && object.material != get(root).material;
    if (takes_mesh) object.mesh = now.mesh;
    if (takes_material) object.material = now.material;
    if (takes_mesh || takes_material) set(part.object, object);
  }
}

void choose_variant(Scene& scene, std::string_view name) {
  bool found = false;
  for (const ObjectId copy : scene.copies()) {
    const Model& model = SceneData::of(scene).models[scene.model_of(copy)].model;
    if (std::ranges::count(model.variants, name, &ModelVariant::name) == 0) continue;
    scene.set_variant(copy, name);
    found = true;
  }
  if (found) return;
  std::vector<std::string> names;
  for (const ModelId model : scene.models()) std::ranges::copy(scene.variants(model), std::back_inserter(names));
  refuse_variant("scene", name, names);
}

}  // namespace rushlight
