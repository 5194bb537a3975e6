// What a scene file changes in one copy of a model.
#include <utility>

#include "formats/scene_file/parts.hpp"
#include "scene/scene_data.hpp"

namespace rushlight::scene_file {

ObjectId node_of(const Scene& scene, ObjectId copy, const Json& json) {
  if (json.is_string()) return json.at_place([&] { return scene.find(json.string(), copy); });
  const auto& copies = SceneData::of(scene).copies;
  const auto found = copies.find(copy.index);
  if (found == copies.end() || found->second.nodes.empty()) json.fail("counts a model's nodes, and there are none");
  return found->second.nodes[json.integer(0, static_cast<std::int64_t>(found->second.nodes.size()) - 1)];
}

void change_copy(Scene& scene, ObjectId copy, const Json& nodes, const Json& model_lights) {
  const SceneData& data = SceneData::of(scene);
  for (const ObjectId node :
       model_lights.boolean_or(true) ? std::vector<ObjectId>() : data.copies.at(copy.index).nodes) {
    for (const LightId light : std::vector(data.objects[node].lights)) scene.remove(light);
  }

  std::map<std::uint32_t, std::optional<CastShadows>> shadows;
  for (const Json& json : nodes.items()) {
    Fields fields(json);
    const ObjectId id = node_of(scene, copy, fields["node"]);
    Object object = scene.get(id);
    object.transform = read_transform(fields, object.transform);
    fields.take("visible", object.visible);
    fields.take("tint", object.tint);
    read_layers(fields["layers"], object.layers);
    fields.take("cast_shadows", shadows[id.index]);
    fields.refuse_unknown_keys();
    json.at_field([&] { scene.set(id, object); });
  }
  // It holds for all below a node too. Nothing hangs from the copy yet but the model.
  std::vector<std::pair<ObjectId, std::optional<CastShadows>>> waiting(shadows.empty() ? 0 : 1, {copy, {}});
  while (!waiting.empty()) {
    auto [id, inherited] = waiting.back();
    waiting.pop_back();
    if (const auto own = shadows.find(id.index); own != shadows.end() && own->second) inherited = own->second;
    for (const ObjectId child : data.objects[id].children) waiting.emplace_back(child, inherited);
    Object object = scene.get(id);
    if (inherited && std::exchange(object.cast_shadows, *inherited) != *inherited) scene.set(id, object);
  }
}

}  // namespace rushlight::scene_file
