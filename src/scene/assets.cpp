// The scene's meshes, textures, materials and profiles: what objects and lights share.
#include <cstring>
#include <numeric>

#include "scene/hierarchy.hpp"
#include "scene/validation.hpp"

namespace rushlight {
namespace {

// A position that no joint has weight on follows its first.
void normalize_weights(Mesh& mesh) {
  const std::size_t influences = influences_per_vertex(mesh);
  for (std::size_t first = 0; first < mesh.weights.size(); first += influences) {
    const std::span<float> weights(&mesh.weights[first], influences);
    const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
    for (float& weight : weights) weight = sum > 0 ? static_cast<float>(weight / sum) : 0;
    if (sum == 0) weights[0] = 1;
  }
}

void measure_deformation(MeshRecord& record) {
  const Mesh& mesh = record.mesh;
  const std::size_t influences = influences_per_vertex(mesh);
  for (std::size_t i = 0; i < mesh.joints.size(); ++i) {
    if (mesh.joints[i] >= record.joint_bounds.size()) record.joint_bounds.resize(mesh.joints[i] + 1);
    if (mesh.weights[i] > 0) record.joint_bounds[mesh.joints[i]].grow(to_glm(mesh.positions[i / influences]));
  }
  for (const MorphTarget& target : mesh.morph_targets) {
    Aabb& reach = record.morph_bounds.emplace_back();
    for (const Vec3 displacement : target.positions) reach.grow(to_glm(displacement));
  }
}

MeshRecord make_record(Mesh mesh, const std::optional<Shape>& shape) {
  validate(mesh);
  if (mesh.indices.empty()) {
    mesh.indices.resize(mesh.positions.size());
    std::iota(mesh.indices.begin(), mesh.indices.end(), 0);
  }
  Aabb bounds;
  for (const std::uint32_t index : mesh.indices) bounds.grow(to_glm(mesh.positions[index]));
  normalize_weights(mesh);
  MeshRecord record{.shared = std::make_shared<const Mesh>(std::move(mesh)), .shape = shape, .bounds = bounds};
  measure_deformation(record);
  return record;
}

bool can_deform(const MeshRecord& record) {
  return !record.joint_bounds.empty() || !record.morph_bounds.empty();
}

void replace(SceneData& scene, MeshId id, MeshRecord fresh) {
  const MeshRecord& record = scene.meshes[id];
  const bool poses_change = can_deform(record) || can_deform(fresh);
  fresh.users = record.users;
  fresh.edited = true;
  scene.meshes.replace(id, std::move(fresh));
  for (const std::uint32_t slot : scene.displaced) {
    if (scene.objects.at(slot)->object.mesh == id) refresh_pose(scene, scene.objects.id_at(slot));
  }
  if (!poses_change) return;
  for (const auto& [index, rig] : scene.rigs) {
    if (scene.objects.at(index)->object.mesh == id) refresh_pose(scene, scene.objects.id_at(index));
  }
}

void check_material(const SceneData& scene, const Material& material) {
  validate(material);
  for (const MapSlot& slot : material_maps) {
    const TextureId texture = (material.*slot.map).texture;
    if (texture) at_place(slot.name, [&] { scene.textures.check(texture); });
  }
}

bool is_black(const Image& image) {
  const std::span<const std::uint8_t> values = image.values<std::uint8_t>();
  for (std::size_t at = 0; at < values.size(); at += 4) {
    if ((values[at] | values[at + 1] | values[at + 2]) != 0) return false;
  }
  return true;
}

void count_asset_users(SceneData& scene, const Material& material, int change) {
  if (material.shader) scene.shaders.edit_quietly(material.shader).users += change;
  for (const MapSlot& slot : material_maps) {
    if (const TextureId texture = (material.*slot.map).texture) scene.textures.edit_quietly(texture).users += change;
  }
}

template <class IdType, class Record>
void check_unused(const Slots<IdType, Record>& slots, IdType id, std::string_view noun) {
  if (const std::size_t users = slots[id].users) {
    fail(ErrorCode::in_use, "{} {} is still used in {} places; remove or change those first", noun, id.index, users);
  }
}

}  // namespace

glm::mat3x2 uv_matrix(const TextureMap& map) {
  const float sine = std::sin(map.rotation);
  const float cosine = std::cos(map.rotation);
  return {vec2(cosine, -sine) * map.scale.x, vec2(sine, cosine) * map.scale.y, to_glm(map.offset)};
}

const Material& SceneData::material_or_default(MaterialId id) const {
  static const Material default_material;
  return id ? materials[id].material : default_material;
}

vec3 SceneData::expected_emission(const Material& material) const {
  constexpr float guess_for_code = 100;
  if (is_emissive(material)) return to_glm(material.emission);
  return vec3(glows(material) ? guess_for_code : 0);
}

bool SceneData::glows(const Material& material) const {
  if (material.shader && !material.unlit && shaders[material.shader].code->sets_emission) return true;
  return is_emissive(material) && !(material.emission_map.texture && textures[material.emission_map.texture].is_black);
}

MeshId Scene::add(Mesh mesh) {
  return data_->meshes.add(make_record(std::move(mesh), std::nullopt));
}

MeshId Scene::add(const Shape& shape) {
  return data_->meshes.add(make_record(tessellate(shape), shape));
}

void Scene::set(MeshId id, Mesh mesh) {
  replace(*data_, id, make_record(std::move(mesh), std::nullopt));
}

void Scene::set(MeshId id, const Shape& shape) {
  replace(*data_, id, make_record(tessellate(shape), shape));
}

void Scene::remove(MeshId id) {
  check_unused(data_->meshes, id, "mesh");
  data_->meshes.remove(id);
}

TextureId Scene::add(Texture texture) {
  validate(texture);
  const bool black = is_black(texture.image);
  return data_->textures.add({.shared = std::make_shared<Texture>(std::move(texture)), .is_black = black});
}

void Scene::set(TextureId id, Texture texture) {
  validate(texture);
  const bool black = is_black(texture.image);
  data_->textures.replace(id, {.shared = std::make_shared<Texture>(std::move(texture)),
                               .is_black = black,
                               .users = data_->textures[id].users,
                               .edited = true});
  data_->origins.sources.erase(id.generation);
  refresh_cookie(*data_, id);
}

void Scene::set_texels(TextureId id, int x, int y, const Image& part) {
  constexpr std::size_t most_patches = 256;  // A renderer that is further behind takes the whole texture again.
  TextureRecord& record = data_->textures.edit_quietly(id);
  const Size size = record.texture.image.size();
  if (part.type() != PixelType::uint8 || part.channels() != 4)
    fail(ErrorCode::invalid_argument, "part: must have four uint8 channels");
  if (x < 0 || y < 0 || x > size.width - part.width() || y > size.height - part.height()) {
    fail(ErrorCode::invalid_argument, "part: {}x{} texels at ({}, {}) do not fit in a texture of {}x{}", part.width(),
         part.height(), x, y, size.width, size.height);
  }

  // A snapshot keeps the texels that it has.
  const std::shared_ptr<Texture> texture = record.shared.use_count() == 1
                                               ? std::const_pointer_cast<Texture>(record.shared)
                                               : std::make_shared<Texture>(record.texture);
  const std::size_t row_bytes = std::size_t{4} * part.width();
  for (std::size_t row = 0; std::cmp_less(row, part.height()); ++row)
    std::memmove(&texture->image.bytes()[4 * ((y + row) * size.width + x)], &part.bytes()[row * row_bytes], row_bytes);
  std::vector<TexturePatch> patches = std::move(record.patches);
  if (patches.size() == 2 * most_patches) patches.erase(patches.begin(), patches.begin() + most_patches);
  patches.push_back({{x, y}, {x + part.width() - 1, y + part.height() - 1}, record.version});
  data_->textures.replace(id, {.shared = texture,
                               .is_black = is_black(part) && (record.is_black || is_black(texture->image)),
                               .users = record.users,
                               .edited = true,
                               .patches = std::move(patches)});
  data_->origins.sources.erase(id.generation);
  refresh_cookie(*data_, id);
}

void Scene::remove(TextureId id) {
  check_unused(data_->textures, id, "texture");
  data_->textures.remove(id);
}

ProfileId Scene::add(LightProfile profile) {
  validate(profile);
  return data_->profiles.add({std::move(profile)});
}

const LightProfile& Scene::get(ProfileId id) const {
  return data_->profiles[id].profile;
}

void Scene::remove(ProfileId id) {
  check_unused(data_->profiles, id, "profile");
  data_->profiles.remove(id);
}

MaterialId Scene::add(const Material& material) {
  check_material(*data_, material);
  MaterialRecord record{.material = material, .code = bind_code(*data_, material)};
  count_asset_users(*data_, material, +1);
  return data_->materials.add(std::move(record));
}

void Scene::set(MaterialId id, const Material& material) {
  check_material(*data_, material);
  std::shared_ptr<const BoundCode> code = bind_code(*data_, material);
  MaterialRecord& record = data_->materials.edit(id);
  count_asset_users(*data_, record.material, -1);
  count_asset_users(*data_, material, +1);
  if (record.is_emissive()) data_->emissive_objects -= record.objects;
  record.glows_as_in_model &= material.emission == record.material.emission;
  record.material = material;
  record.edited = true;
  if (record.is_emissive()) data_->emissive_objects += record.objects;
  set_code(*data_, id, std::move(code));
}

void Scene::remove(MaterialId id) {
  check_unused(data_->materials, id, "material");
  count_asset_users(*data_, data_->materials[id].material, -1);
  data_->materials.remove(id);
}

}  // namespace rushlight
