#include "trace/world/world.hpp"

#include <algorithm>

namespace rushlight::trace {
namespace {

PreparedMaterial prepare_material(const SceneData& scene, const Material& material, float emission_scale) {
  PreparedMaterial prepared{
      .source = &material,
      .reflectance = {.base_color = to_glm(material.base_color),
                      .metallic = material.metallic,
                      .dielectric_f0 = optics::dielectric_f0(material.ior, to_glm(material.specular_color)),
                      .specular = material.specular,
                      .roughness = material.roughness,
                      .transmission = material.unlit ? 0 : material.transmission},
      .emission = is_emissive(material) ? to_glm(material.emission) * emission_scale : vec3(0)};
  prepared.bounds_volume = prepared.reflectance.transmission > 0 && material.thickness > 0 && material.ior >= 1;
  if (prepared.bounds_volume) {
    const vec3 per_metre =
        -glm::log(glm::max(to_glm(material.attenuation_color), 1e-30f)) / material.attenuation_distance;
    prepared.absorption = glm::min(per_metre, 1e30f);
  }
  for (std::size_t index = 0; index < material_maps.size(); ++index) {
    const TextureMap& map = material.*material_maps[index].map;
    if (!map.texture) continue;
    prepared.maps[index] = MapReader(scene.textures[map.texture].texture, map, material_maps[index].srgb,
                                     is_weighted_by_alpha(material, map));
    prepared.has_maps = true;
    prepared.has_more_than_color = static_cast<Map>(index) != Map::base_color;
  }
  return prepared;
}

std::uint8_t traits_of(const Appearance& appearance) {
  const AlphaMode mode = appearance.material->source->alpha_mode;
  const bool clear = mode == AlphaMode::blend || appearance.material->reflectance.transmission > 0;
  const bool even = !appearance.casts_shadows || (clear && mode == AlphaMode::opaque && !appearance.material->has_maps);
  return (mode != AlphaMode::opaque ? has_holes : 0) | (clear || !appearance.casts_shadows ? passes_light : 0) |
         (even ? has_tint : 0);
}

Tint tint_of(const Appearance& appearance) {
  if (!appearance.casts_shadows) return {};
  const optics::Reflectance& glass = appearance.material->reflectance;
  return {glass.transmission * (1 - glass.metallic) * glass.base_color, appearance.material->absorption};
}

template <class AnySlots>
bool catch_up(const AnySlots& slots, ChangeCursor& cursor) {
  const bool changed = slots.changed_since(cursor);
  slots.for_each_change(cursor, [](std::uint32_t, const auto*) {});
  return changed;
}

}  // namespace

bool World::update(const SceneData& scene, float emission_scale, bool still) {
  geometry_.update(scene, still);
  bool new_materials = emission_scale != emission_scale_;
  new_materials |= catch_up(scene.textures, texture_cursor_);
  new_materials |= catch_up(scene.materials, material_cursor_);
  emission_scale_ = emission_scale;
  if (new_materials) {
    materials_.assign(scene.materials.capacity(), {});
    scene.materials.for_each([&](MaterialId id, const MaterialRecord& record) {
      materials_[id.index] = prepare_material(scene, record.material, emission_scale);
    });
    materials_.push_back(prepare_material(scene, scene.material_or_default({}), emission_scale));
  }

  std::vector<std::uint32_t> glowing;
  has_unlit_ = false;
  appearances_.resize(scene.objects.capacity());
  scene.objects.for_each([&](ObjectId id, const ObjectRecord& record) {
    if (geometry_.body(id.index).tree_kind == TreeKind::none) return;
    const PreparedMaterial& prepared =
        record.object.material ? materials_[record.object.material.index] : materials_.back();
    appearances_[id.index] = {&prepared, record.object.id, record.object.cast_shadows != CastShadows::disabled};
    geometry_.set_traits(id.index, !prepared.source->double_sided, traits_of(appearances_[id.index]),
                         tint_of(appearances_[id.index]));
    has_unlit_ = has_unlit_ || prepared.source->unlit;
    if (prepared.emission != vec3(0)) glowing.push_back(id.index);
  });

  bool glow_changed = (catch_up(scene.meshes, mesh_cursor_) || new_materials) && !glowing.empty();
  scene.objects.for_each_change(object_cursor_, [&](std::uint32_t object, const ObjectRecord*) {
    glow_changed = glow_changed || std::ranges::binary_search(glowing, object);
  });
  glow_changed = glow_changed || glowing != glowing_;
  glowing_ = std::move(glowing);
  return glow_changed;
}

}  // namespace rushlight::trace
