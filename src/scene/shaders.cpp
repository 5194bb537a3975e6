#include "scene/shaders.hpp"

#include "core/checks.hpp"
#include "core/spelling.hpp"
#include "scene/hierarchy.hpp"

namespace rushlight {
namespace {

std::shared_ptr<const glsl::MaterialCode> compile_shader(const MaterialShader& shader) {
  return std::make_shared<const glsl::MaterialCode>(
      glsl::Source{shader.name.empty() ? MaterialShader{}.name : shader.name, shader.source});
}

void give_parameter(BoundCode& bound, const ShaderRecord& shader, const std::string& name,
                    const std::vector<float>& values) {
  const auto& uniforms = shader.code->parameters;
  const auto uniform = std::ranges::find(uniforms, name, &glsl::MaterialCode::Parameter::name);
  if (uniform == uniforms.end()) {
    std::vector<std::string_view> names;
    for (const auto& known : uniforms) names.push_back(known.name);
    fail(ErrorCode::invalid_argument, "parameters: {} has no uniform \"{}\"{}", shader.shader.name, name,
         names.empty() ? "" : "; " + suggest(name, names));
  }
  if (values.size() != uniform->size) {
    fail(ErrorCode::invalid_argument, "parameters.{}: is a {}, so it takes {} {}, got {}", name, uniform->type,
         uniform->size, uniform->size == 1 ? "number" : "numbers", values.size());
  }
  const auto number = static_cast<std::size_t>(uniform - uniforms.begin());
  bound.given |= 1u << number;
  for (std::size_t part = 0; part < values.size(); ++part) {
    check_finite("parameters." + name, values[part]);
    bound.values[number][static_cast<int>(part)] = values[part];
  }
}

std::shared_ptr<const BoundCode> bind_to(const ShaderRecord& shader, const Material& material) {
  const glsl::MaterialCode& code = *shader.code;
  const bool cuts_holes = code.sets_alpha && material.alpha_mode == AlphaMode::mask;
  const bool is_translucent = material.alpha_mode == AlphaMode::blend || material.transmission > 0;
  BoundCode bound{.number = material.shader.index,
                  .code = shader.code,
                  .values = std::vector<vec4>(code.parameters.size(), vec4(0)),
                  .max_displacement = code.has_vertex ? material.max_displacement : 0,
                  .cuts_holes = cuts_holes,
                  .changes_shadows = code.reads_time && (cuts_holes || (is_translucent && code.sets_tint))};
  for (const auto& [name, values] : material.parameters) give_parameter(bound, shader, name, values);
  return std::make_shared<const BoundCode>(std::move(bound));
}

}  // namespace

dmat3 Displacement::offset_to_mesh() const {
  const dmat3 inverse = glm::inverse(to_world.linear);
  const double size = glm::length(inverse[0]) + glm::length(inverse[1]) + glm::length(inverse[2]);
  return size * std::max(bound->max_displacement, 1.0f) < max_magnitude ? inverse : dmat3(0);
}

Aabb Displacement::reach_of(const Aabb& box) const {
  if (box.empty()) return box;
  constexpr double with_rounding = 1.0001;
  const dmat3 rows = glm::transpose(offset_to_mesh());
  const dvec3 reach = dvec3(glm::length(rows[0]), glm::length(rows[1]), glm::length(rows[2])) *
                      (with_rounding * bound->max_displacement);
  return {box.min - reach, box.max + reach};
}

std::shared_ptr<const BoundCode> bind_code(const SceneData& scene, const Material& material) {
  check_not_negative("max_displacement", material.max_displacement);
  if (material.shader) return bind_to(*at_place("shader", [&] { return &scene.shaders[material.shader]; }), material);
  if (!material.parameters.empty())
    fail(ErrorCode::invalid_argument, "parameters: are for a shader, and there is none");
  return nullptr;
}

void set_code(SceneData& scene, MaterialId id, std::shared_ptr<const BoundCode> bound) {
  MaterialRecord& record = scene.materials.edit_quietly(id);
  if (bound == record.code || (bound && record.code && *bound == *record.code)) return;
  const bool is_other_code = !bound || !record.code || bound->code != record.code->code;
  if (record.is_emissive()) scene.emissive_objects -= record.objects;
  scene.materials.edit(id).code = std::move(bound);
  if (record.is_emissive()) scene.emissive_objects += record.objects;
  if (record.objects == 0) return;

  if (is_other_code) {
    for (const ObjectId object : scene.objects.ids()) {
      if (scene.objects[object].object.material != id) continue;
      scene.objects.log_major(object.index);  // It may have been an exact sphere, or a static caster.
      refresh_pose(scene, object);
    }
  } else if (record.code->code->has_vertex) {
    for (const std::uint32_t slot : scene.displaced) {
      if (scene.objects.at(slot)->object.material == id) refresh_pose(scene, scene.objects.id_at(slot));
    }
  }
}

void refresh_displacements(SceneData& scene) {
  for (const std::uint32_t slot : scene.displaced) {
    if (scene.objects.at(slot)->shown) refresh_pose(scene, scene.objects.id_at(slot));
  }
}

const std::shared_ptr<const BoundCode>& code_of(const SceneData& scene, const ObjectRecord& object) {
  static const std::shared_ptr<const BoundCode> none;
  return scene.shaders.size() > 0 && object.object.material ? scene.materials[object.object.material].code : none;
}

bool has_vertex_code(const SceneData& scene, const ObjectRecord& object) {
  const auto& bound = code_of(scene, object);
  return bound && bound->code->has_vertex;
}

CastShadows shadows_of(const SceneData& scene, const ObjectRecord& object) {
  const auto& bound = code_of(scene, object);
  const bool moves = bound && (bound->changes_shadows || (bound->code->has_vertex && bound->code->reads_time));
  const CastShadows own = object.object.cast_shadows;
  return moves && own == CastShadows::static_caster ? CastShadows::dynamic_caster : own;
}

const MaterialShader* find_shader_in_use(const SceneData& scene, bool (*test)(const BoundCode&)) {
  for (std::uint32_t slot = 0; scene.shaders.size() > 0 && slot < scene.materials.capacity(); ++slot) {
    const MaterialRecord* record = scene.materials.at(slot);
    if (record && record->code && record->objects > 0 && test(*record->code))
      return &scene.shaders[record->material.shader].shader;
  }
  return nullptr;
}

bool has_code_that_reads_time(const SceneData& scene) {
  return find_shader_in_use(scene, [](const BoundCode& bound) { return bound.code->reads_time; }) != nullptr;
}

const MaterialShader* find_shader_that_reshapes(const SceneData& scene) {
  return find_shader_in_use(scene, [](const BoundCode& bound) { return bound.cuts_holes || bound.code->has_vertex; });
}

ShaderId Scene::add(const MaterialShader& shader) {
  return data_->shaders.add({shader, compile_shader(shader)});
}

const MaterialShader& Scene::get(ShaderId id) const {
  return data_->shaders[id].shader;
}

void Scene::set(ShaderId id, const MaterialShader& shader) {
  ShaderRecord fresh{shader, nullptr, data_->shaders[id].users};
  fresh.code = compile_shader(shader);
  std::vector<std::pair<MaterialId, std::shared_ptr<const BoundCode>>> users;
  data_->materials.for_each([&](MaterialId user, const MaterialRecord& record) {
    const Material& material = record.material;
    if (material.shader != id) return;
    at_place("material " + (material.name.empty() ? std::to_string(user.index) : material.name),
             [&] { users.emplace_back(user, bind_to(fresh, material)); });
  });
  data_->shaders.replace(id, std::move(fresh));
  data_->origins.sources.erase(id.generation);
  for (auto& [user, bound] : users) set_code(*data_, user, std::move(bound));
}

void Scene::remove(ShaderId id) {
  if (const std::size_t users = data_->shaders[id].users)
    fail(ErrorCode::in_use, "shader {} is still used in {} places; remove or change those first", id.index, users);
  data_->shaders.remove(id);
}

std::vector<ShaderId> Scene::shaders() const {
  return data_->shaders.ids();
}

}  // namespace rushlight
