#pragma once

#include "optics/bsdf.h"
#include "trace/world/geometry.hpp"
#include "trace/world/texture.hpp"

namespace rushlight::trace {

/// A material, with what all its points share worked out once.
struct PreparedMaterial {
  const Material* source = nullptr;
  /// Its emission has `emission.scale`. It has no absorption unless light passes within it, and if it is unlit it
  /// neither emits nor transmits.
  optics::MaterialFactors factors{};
  optics::Bsdf bsdf{};  ///< Before any map, and with no extra layers, and seen head on.
  bool bounds_volume = false;
  bool absorbs = false;
  bool has_maps = false;
  std::uint32_t shading_maps = 0;  ///< A bit for each of its maps that the tracers read, but the base colour's.
  bool is_plain = true;            ///< It has none of those, and no extra layers.
  std::array<MapReader, optics::MAP_COUNT> maps;
};

/// How an object looks.
struct Appearance {
  const PreparedMaterial* material = nullptr;
  std::uint32_t label = 0;
  bool casts_shadows = true;
  vec3 tint{1};
};

/// A scene's surfaces, ready for rays. It points into the scene, and holds until that is next edited.
class World {
 public:
  /// Always for the same scene.
  void update(const SceneData& scene, float emission_scale, bool still);

  const Geometry& geometry() const { return geometry_; }
  const SceneTree& tree() const { return geometry_.tree(); }
  const Appearance& appearance(std::uint32_t object) const { return appearances_[object]; }
  bool has_unlit() const { return has_unlit_; }

 private:
  Geometry geometry_;
  std::vector<PreparedMaterial> materials_;  ///< By material, and then the default one.
  std::vector<Appearance> appearances_;
  bool has_unlit_ = false;
  float emission_scale_ = -1;
  ChangeCursor texture_cursor_, material_cursor_;
};

}  // namespace rushlight::trace
