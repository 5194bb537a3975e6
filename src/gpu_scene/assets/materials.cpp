#include "gpu_scene/assets/materials.hpp"

#include <algorithm>

#include "optics/absorption.h"
#include "optics/material_sample.h"

namespace rushlight::gpu_scene {
namespace {

bool may_be_polished(const Material& material) {
  return material.roughness < ROUGHEST_POLISHED || material.metallic_roughness_map.texture || material.clearcoat > 0;
}

std::uint32_t flags_of(const Material& material) {
  const bool transmits = material.transmission > 0 && !material.unlit;
  const bool is_translucent = material.alpha_mode == AlphaMode::blend || transmits;
  const MaterialFactors factors = to_factors(material);
  return (is_translucent ? TRANSLUCENT : OPAQUE) | (has_rare_layers(factors) ? RARE_LAYERS : 0) |
         (!is_translucent && material.diffuse_transmission > 0 ? BACKLIT : 0) |
         (is_volume(factors) && is_dispersive(factors) ? DISPERSIVE : 0) |
         (material.alpha_mode == AlphaMode::mask ? MASKED : 0) |
         (material.alpha_mode == AlphaMode::blend ? BLENDED : 0) | (material.double_sided ? DOUBLE_SIDED : 0) |
         (has_extra_layers(factors) ? EXTRA_LAYERS : 0) | (material.unlit ? UNLIT : 0) |
         (may_be_polished(material) ? POLISHED : 0);
}

bool uses_any(const Material& material, const std::vector<std::uint32_t>& sorted_textures) {
  return std::ranges::any_of(material_maps, [&](const MapSlot& slot) {
    const TextureId texture = (material.*slot.map).texture;
    return texture && std::ranges::binary_search(sorted_textures, texture.index);
  });
}

}  // namespace

std::vector<std::uint32_t> Materials::update(gpu::FrameGraph& graph, const SceneData& scene, Textures& textures,
                                             gpu::DeviceHeap& words) {
  std::vector<std::uint32_t> changed;
  const auto write = [&](std::uint32_t place, const Material& material) {
    MaterialLayout layout{to_factors(material)};
    layout.factors.code = code_values.code_of(place);
    for (std::uint32_t index = 0; index < MAP_COUNT; ++index) {
      const TextureMap& map = material.*material_maps[index].map;
      // Anisotropy takes its tangent from these rows, even with no texture.
      layout.maps[index] = {vec3(1, 0, 0), vec3(0, 1, 0)};
      if (!map.texture) continue;
      const glm::mat2x3 rows = glm::transpose(uv_matrix(map, scene.textures[map.texture].texture));
      const Encoding encoding = is_weighted_by_alpha(material, map) ? Encoding::premultiplied_srgb
                                : material_maps[index].srgb         ? Encoding::srgb
                                                                    : Encoding::linear;
      layout.maps[index] = {rows[0], rows[1], textures.use(graph, scene, map.texture.index, encoding)};
      if (map.uv_set == 1) layout.maps[index].image.bits |= TEXTURE_SECOND_UVS;
    }
    table.set(place, layout);
    const bool may_polish = material.shader && scene.shaders[material.shader].code->sets_roughness;
    const std::uint32_t flags = flags_of(material) | (may_polish ? POLISHED : 0);
    if (std::exchange(instance_flags_[place], flags) != flags || (flags & (MASKED | TRANSLUCENT)))
      changed.push_back(place);
  };

  std::vector<std::uint32_t> dropped = textures.update(scene);
  instance_flags_.resize(scene.materials.capacity() + 1);
  if (table.size() == 0) write(0, Material{});
  scene.materials.for_each_change(cursor_, [&](std::uint32_t slot, const MaterialRecord* record) {
    code_values.set(graph, words, slot + 1, record ? record->code : nullptr, scene.time);
    if (record) write(slot + 1, record->material);
  });
  code_values.follow_clock(graph, words, scene.time, changed);
  std::erase_if(dropped, [&](std::uint32_t slot) { return !scene.textures.at(slot); });
  if (dropped.empty()) return changed;
  std::ranges::sort(dropped);
  scene.materials.for_each([&](MaterialId id, const MaterialRecord& record) {
    if (uses_any(record.material, dropped)) write(place_of(id), record.material);
  });
  return changed;
}

}  // namespace rushlight::gpu_scene
