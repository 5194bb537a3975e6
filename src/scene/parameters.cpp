#include "scene/parameters.hpp"

namespace rushlight {
namespace {

void set_in(Scene& scene, const Copy& copy, const AnimatedParameter::OfMaterials& of, std::span<const double> value) {
  auto& materials = SceneData::of(scene).materials;
  for (const MaterialId of_model : of.materials) {
    const MaterialId id = copy.materials.at(of_model.index);
    if (!materials.contains(id)) continue;
    MaterialRecord record = materials[id];
    of.set(record.material, value);
    scene.set(id, record.material);
    materials.edit_quietly(id).edited = record.edited;
    materials.edit_quietly(id).glows_as_in_model = record.glows_as_in_model;
  }
}

void set_in(Scene& scene, const Copy& copy, const AnimatedParameter::OfLights& of, std::span<const double> value) {
  auto& lights = SceneData::of(scene).lights;
  for (const std::size_t node : of.nodes) {
    const LightId id = copy.lights.at(node);
    if (!lights.contains(id)) continue;
    const bool is_as_in_model = lights[id].is_as_in_model;
    Light light = lights[id].light;
    of.set(light, value);
    scene.set(id, light);
    lights.edit_quietly(id).is_as_in_model = is_as_in_model;
  }
}

void set_in(Scene& scene, const Copy& copy, const AnimatedParameter::OfCameras& of, std::span<const double> value) {
  for (const std::size_t node : of.nodes) {
    const CameraId id = copy.cameras.at(node);
    if (!SceneData::of(scene).cameras.contains(id)) continue;
    Camera camera = scene.get(id);
    of.set(camera, value);
    scene.set(id, camera);
  }
}

}  // namespace

ModelPart Copy::own(const ModelPart& part) const {
  const auto found = part.material ? materials.find(part.material.index) : materials.end();
  return {part.mesh, found == materials.end() ? part.material : found->second};
}

void add_own_materials(Scene& scene, const Model& model, Copy& copy) {
  auto& materials = SceneData::of(scene).materials;
  for (const AnimatedParameter& parameter : model.parameters) {
    const auto* of = std::get_if<AnimatedParameter::OfMaterials>(&parameter.subjects);
    if (!of) continue;
    for (const MaterialId of_model : of->materials) {
      MaterialId& id = copy.materials[of_model.index];
      if (id) continue;
      const MaterialRecord original = materials[of_model];
      id = scene.add(original.material);
      materials.edit_quietly(id).glows_as_in_model = original.glows_as_in_model;
      ++materials.edit_quietly(id).users;
    }
  }
}

void remove_own_materials(Scene& scene, std::span<const MaterialId> materials) {
  for (const MaterialId id : materials) {
    if (--SceneData::of(scene).materials.edit_quietly(id).users == 0) scene.remove(id);
  }
}

void set_parameter(Scene& scene, Copy& copy, std::size_t index, const std::vector<double>& value) {
  const AnimatedParameter& parameter = SceneData::of(scene).models[copy.model].model.parameters[index];
  const auto last = copy.parameter_values.find(index);
  if (value == (last == copy.parameter_values.end() ? parameter.rest : last->second)) return;
  copy.parameter_values[index] = value;
  std::visit([&](const auto& subjects) { set_in(scene, copy, subjects, value); }, parameter.subjects);
}

std::multimap<std::size_t, Light> animated_lights(const Model& model, const Copy& copy) {
  std::multimap<std::size_t, Light> lights = model.lights;
  for (const auto& [index, value] : copy.parameter_values) {
    const auto* of = std::get_if<AnimatedParameter::OfLights>(&model.parameters[index].subjects);
    if (!of) continue;
    for (const std::size_t node : of->nodes) of->set(lights.find(node)->second, value);
  }
  return lights;
}

}  // namespace rushlight
