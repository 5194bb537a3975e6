#pragma once

#include <memory>

#include "core/math.hpp"
#include "glsl/material_code.hpp"
#include "rushlight/scene.hpp"

// Materials with the user's own code, as the scene keeps them.
namespace rushlight {

struct ObjectRecord;

struct ShaderRecord {
  MaterialShader shader;
  std::shared_ptr<const glsl::MaterialCode> code;
  std::size_t users = 0;
};

/// A shader with what one material gives it.
struct BoundCode {
  std::uint32_t number;  ///< The shader's slot.
  std::shared_ptr<const glsl::MaterialCode> code;
  std::uint32_t given = 0;   ///< A bit for each of its parameters that the material has a value for.
  std::vector<vec4> values;  ///< One for each of its parameters.
  float max_displacement = 0;
  bool cuts_holes = false;
  bool changes_shadows = false;  ///< With the clock, by its surface().

  bool operator==(const BoundCode&) const = default;
};

/// All that a shader's vertex() depends on for one object, but for its mesh. Only the GPU can work it out.
struct Displacement {
  std::shared_ptr<const BoundCode> bound;
  float time = 0;
  Affine to_world;

  /// Takes an offset in the world to the mesh's space. It is zero if the object is flattened.
  dmat3 offset_to_mesh() const;
  /// Round all that a box in the mesh's space can become.
  Aabb reach_of(const Aabb& box) const;

  bool operator==(const Displacement&) const = default;
};

/// Null if the material has no shader. Throws Error if its parameters do not fit that.
std::shared_ptr<const BoundCode> bind_code(const SceneData& scene, const Material& material);
/// Gives a material its code, and brings its objects up to date.
void set_code(SceneData& scene, MaterialId id, std::shared_ptr<const BoundCode> bound);
/// Poses the objects whose vertices follow the clock.
void refresh_displacements(SceneData& scene);

/// That of its material, or null.
const std::shared_ptr<const BoundCode>& code_of(const SceneData& scene, const ObjectRecord& object);
bool has_vertex_code(const SceneData& scene, const ObjectRecord& object);
/// A static caster whose shadow follows the clock counts as dynamic.
CastShadows shadows_of(const SceneData& scene, const ObjectRecord& object);

/// The shader of some material that an object has, if that passes the test; or null.
const MaterialShader* find_shader_in_use(const SceneData& scene, bool (*test)(const BoundCode&));
bool has_code_that_reads_time(const SceneData& scene);
/// One that moves vertices or cuts holes, so that rays on the CPU would meet other surfaces than the picture shows.
const MaterialShader* find_shader_that_reshapes(const SceneData& scene);

}  // namespace rushlight
