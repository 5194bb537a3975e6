// The shaders of rushlight/c/scene.h
#include "api/3d/scene_links.hpp"
#include "api/3d/scenes.hpp"

using namespace rushlight;
using namespace rushlight::c;

namespace {

MaterialShader load_shader_with(const char* path, const rush_load_options* options) {
  return load_shader(to_path(path), options ? take_load_options(options) : LoadOptions{});
}

}  // namespace

rush_result rush_shader_defaults(rush_shader_desc* desc) {
  return tell_defaults<MaterialShader>(desc);
}

rush_result rush_shader_add(rush_scene scene, const rush_shader_desc* desc, rush_shader* shader) {
  return edit_scene(scene, [&](Scene& it) { give(shader, it.add(take<MaterialShader>(desc))); });
}

rush_result rush_shader_load(rush_scene scene, const char* path, const rush_load_options* options,
                             rush_shader* shader) {
  return edit_scene(scene, [&](Scene& it) {
    give(shader, it.add(load_shader_with(path, options)));
    SceneData::of(it).origins.inputs->add(to_path(path));
  });
}

rush_result rush_shader_reload(rush_scene scene, rush_shader shader, const rush_load_options* options) {
  const auto id = to_id<ShaderId>(shader);
  return edit_scene(scene, [&](Scene& it) { it.set(id, load_shader_with(it.get(id).name.c_str(), options)); });
}

rush_result rush_shader_get(rush_scene scene, rush_shader shader, rush_shader_desc* desc) {
  return look_at_scene(scene, [&](const Scene& it) { tell(desc, it.get(to_id<ShaderId>(shader))); });
}

rush_result rush_shader_set(rush_scene scene, rush_shader shader, const rush_shader_desc* desc) {
  return edit_scene(scene, [&](Scene& it) { it.set(to_id<ShaderId>(shader), take<MaterialShader>(desc)); });
}

rush_result rush_shader_remove(rush_scene scene, rush_shader shader) {
  return edit_scene(scene, [&](Scene& it) { it.remove(to_id<ShaderId>(shader)); });
}

rush_result rush_shader_list(rush_scene scene, rush_shader* shaders, size_t capacity, size_t* count) {
  return look_at_scene(scene, [&](const Scene& it) { tell_list(it.shaders(), shaders, capacity, count); });
}

rush_result rush_material_set_parameters(rush_scene scene, rush_material material, const rush_parameter* parameters,
                                         size_t count) {
  return edit_scene(scene, [&](Scene& it) {
    Material fresh = it.get(to_id<MaterialId>(material));
    fresh.parameters.clear();
    for (const rush_parameter& given : std::span(count > 0 ? required("parameters", parameters) : nullptr, count)) {
      check_between("count", given.count, 1, std::size(given.values));
      fresh.parameters[required("name", given.name)].assign(given.values, given.values + given.count);
    }
    it.set(to_id<MaterialId>(material), fresh);
  });
}

rush_result rush_parameter_list(rush_scene scene, rush_material material, rush_parameter* parameters, size_t capacity,
                                size_t* count) {
  return look_at_scene(scene, [&](const Scene& it) {
    std::vector<rush_parameter> all;
    for (const auto& [name, values] : it.get(to_id<MaterialId>(material)).parameters) {
      all.push_back({name.c_str(), {}, static_cast<std::uint32_t>(values.size())});
      std::ranges::copy(values, all.back().values);
    }
    tell_list(all, parameters, capacity, count, std::identity());
  });
}
