#pragma once

#include <functional>
#include <utility>
#include <vector>

#include "core/math.hpp"
#include "rushlight/scene.hpp"

// What the larger demos are built from.
namespace rushlight::demos {

/// Something to place many times: a mesh for each of its materials.
struct Prop {
  std::vector<std::pair<MeshId, MaterialId>> parts;

  /// Returns the object that moves, hides or removes all of it.
  ObjectId place(Scene& scene, const Transform& transform, CastShadows shadows = CastShadows::static_caster,
                 ObjectId parent = {}) const;
};

/// Joins shapes into a Prop. Their texture coordinates are metres across the nearest axis, unless `own_uvs`.
class PropBuilder {
 public:
  void add(MaterialId material, const Mesh& mesh, const Transform& transform = {}, bool own_uvs = false);
  void add(MaterialId material, const Shape& shape, const Transform& transform = {});
  /// Between two opposite corners.
  void box(MaterialId material, vec3 from, vec3 to);
  /// Between the middles of its ends.
  void rod(MaterialId material, vec3 from, vec3 to, float radius, int segments = 12);

  Prop build(Scene& scene);

 private:
  std::vector<std::pair<MaterialId, Mesh>> parts_;
};

/// Turns an outline of (radius, height) round Y, from the bottom up for a surface that faces out. A point that is
/// given twice makes a crease.
Mesh lathe(const std::vector<vec2>& outline, int segments);

Transform at(vec3 position, float turn_about_y = 0);

/// Smooth noise from 0 to 1 that repeats over the unit square, with `cells` across its coarsest octave.
float tiling_noise(vec2 uv, int cells, int octaves, std::uint32_t seed);

/// `texel(uv)` gives the stored values from 0 to 1, and is called from several threads.
TextureId add_texture(Scene& scene, int side, const std::function<vec4(vec2 uv)>& texel);
/// From heights, in units of the texture's width.
TextureId add_normal_map(Scene& scene, int side, const std::function<float(vec2 uv)>& height);
/// A texture that repeats every so many metres.
TextureMap tiled(TextureId texture, float metres);

}  // namespace rushlight::demos
