#pragma once

#include <functional>

#include "scene/scene_data.hpp"
#include "trace/lights/light_tree.hpp"

// The objects whose materials emit, as the light tree sees them. It needs the scene alone, and no tree of triangles.
namespace rushlight::trace {

/// Follows which of a scene's objects glow.
class GlowingObjects {
 public:
  /// Always for the same scene. Returns whether anything that glows may have changed.
  bool update(const SceneData& scene, float emission_scale);
  /// Their slots, in order.
  std::span<const std::uint32_t> objects() const { return objects_; }

 private:
  std::vector<std::uint32_t> objects_;
  float emission_scale_ = -1;
  ChangeCursor mesh_cursor_, texture_cursor_, material_cursor_, object_cursor_;
};

/// A mesh's triangles in a back end's own numbering: three vertices, and then a number. The numbers rise.
using TriangleNumbering = std::function<std::span<const uvec4>(MeshId)>;

struct GlowingParts {
  bool is_ellipsoid = false;
  std::vector<LightBounds> bounds;  ///< Of the ellipsoid, or of each triangle by its number.
};

/// With no `numbering`, triangles have the mesh's own order.
GlowingParts glowing_parts(const SceneData& scene, std::uint32_t object, float emission_scale,
                           const TriangleNumbering& numbering);

}  // namespace rushlight::trace
