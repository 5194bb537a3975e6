#pragma once

#include "optics/brdf.h"
#include "trace/world/geometry.hpp"
#include "trace/world/texture.hpp"

namespace rushlight::trace {

/// In the order of `material_maps`.
enum class Map {
  base_color,
  metallic_roughness,
  normal,
  occlusion,
  emission,
  specular,
  specular_color,
  transmission,
  thickness,
  clearcoat,
  clearcoat_roughness,
  clearcoat_normal,
};

/// A material, with what all its points share worked out once.
struct PreparedMaterial {
  const MapReader& map(Map which) const { return maps[static_cast<int>(which)]; }

  const Material* source = nullptr;
  optics::Reflectance reflectance{};  ///< Before any map.
  vec3 emission{0};                   ///< With `emission.scale`.
  bool bounds_volume = false;
  vec3 absorption{0};  ///< Per metre, inside the volume.
  bool has_maps = false;
  bool has_more_than_color = false;  ///< Among its maps.
  std::array<MapReader, material_maps.size()> maps;
};

/// How an object looks.
struct Appearance {
  const PreparedMaterial* material = nullptr;
  std::uint32_t label = 0;
  bool casts_shadows = true;
};

/// A scene's surfaces, ready for rays. It points into the scene, and holds until that is next edited.
class World {
 public:
  /// Always for the same scene. Returns whether anything that glows may have changed.
  bool update(const SceneData& scene, float emission_scale, bool still);

  const Geometry& geometry() const { return geometry_; }
  const SceneTree& tree() const { return geometry_.tree(); }
  const Appearance& appearance(std::uint32_t object) const { return appearances_[object]; }
  /// The drawn objects that glow.
  std::span<const std::uint32_t> glowing() const { return glowing_; }
  bool has_unlit() const { return has_unlit_; }

 private:
  Geometry geometry_;
  std::vector<PreparedMaterial> materials_;  ///< By material, and then the default one.
  std::vector<Appearance> appearances_;
  std::vector<std::uint32_t> glowing_;
  bool has_unlit_ = false;
  float emission_scale_ = -1;
  ChangeCursor mesh_cursor_, texture_cursor_, material_cursor_, object_cursor_;
};

}  // namespace rushlight::trace
