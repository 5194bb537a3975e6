#include "trace/world/world.hpp"

#include "optics/absorption.h"

#include "optics/material_sample.h"

namespace rushlight::trace {
namespace {

PreparedMaterial prepare_material(const SceneData& scene, const Material& material, float emission_scale) {
  PreparedMaterial prepared{.source = &material, .factors = to_factors(material)};
  optics::MaterialFactors& factors = prepared.factors;
  factors.emission *= material.unlit ? 0 : emission_scale;
  if (material.unlit) factors.transmission = 0;
  prepared.bounds_volume = optics::is_volume(factors);
  if (!prepared.bounds_volume && !optics::is_diffusing_volume(factors)) factors.absorption = vec3(0);
  prepared.absorbs = factors.absorption != vec3(0);
  prepared.bsdf = make_bsdf(reflectance_of(factors), optics::no_extra_layers(), vec3(0, 0, 1), vec3(0, 0, 1));

  // Rays find the real occlusion and thickness.
  constexpr std::uint32_t unread_maps = 1u << optics::MAP_OCCLUSION | 1u << optics::MAP_THICKNESS;
  prepared.has_maps = (factors.flags & optics::ALL_MAPS) != 0;
  prepared.shading_maps = factors.flags & optics::ALL_MAPS & ~unread_maps & ~(1u << optics::MAP_BASE_COLOR);
  prepared.is_plain = prepared.shading_maps == 0 && !optics::has_extra_layers(factors);
  for (std::size_t index = 0; index < material_maps.size(); ++index) {
    const TextureMap& map = material.*material_maps[index].map;
    if (!map.texture) continue;
    prepared.maps[index] = MapReader(scene.textures[map.texture].texture, map, material_maps[index].srgb,
                                     is_weighted_by_alpha(material, map));
  }
  return prepared;
}

std::uint8_t traits_of(const Appearance& appearance) {
  const AlphaMode mode = appearance.material->source->alpha_mode;
  const bool clear = mode == AlphaMode::blend || appearance.material->bsdf.base.transmission > 0;
  const bool even = !appearance.casts_shadows || (clear && mode == AlphaMode::opaque && !appearance.material->has_maps);
  return (mode != AlphaMode::opaque ? has_holes : 0) | (clear || !appearance.casts_shadows ? passes_light : 0) |
         (even ? has_tint : 0);
}

Tint tint_of(const Appearance& appearance) {
  if (!appearance.casts_shadows) return {};
  optics::Reflectance surface = appearance.material->bsdf.base;
  surface.base_color *= appearance.tint;
  return {optics::shadow_transmittance(surface), appearance.material->factors.absorption};
}

}  // namespace

void World::update(const SceneData& scene, float emission_scale, bool still) {
  geometry_.update(scene, still);
  bool new_materials = emission_scale != emission_scale_;
  new_materials |= scene.textures.catch_up(texture_cursor_);
  new_materials |= scene.materials.catch_up(material_cursor_);
  emission_scale_ = emission_scale;
  if (new_materials) {
    materials_.assign(scene.materials.capacity(), {});
    scene.materials.for_each([&](MaterialId id, const MaterialRecord& record) {
      materials_[id.index] = prepare_material(scene, record.material, emission_scale);
    });
    materials_.push_back(prepare_material(scene, scene.material_or_default({}), emission_scale));
  }

  has_unlit_ = false;
  appearances_.resize(scene.objects.capacity());
  scene.objects.for_each([&](ObjectId id, const ObjectRecord& record) {
    if (geometry_.body(id.index).tree_kind == TreeKind::none) return;
    const PreparedMaterial& prepared =
        record.object.material ? materials_[record.object.material.index] : materials_.back();
    appearances_[id.index] = {&prepared, record.object.id, record.object.cast_shadows != CastShadows::disabled,
                              record.tint};
    geometry_.set_traits(id.index, !prepared.source->double_sided, traits_of(appearances_[id.index]),
                         tint_of(appearances_[id.index]));
    geometry_.set_layers(id.index, record.layers);
    has_unlit_ = has_unlit_ || prepared.source->unlit;
  });
}

}  // namespace rushlight::trace
