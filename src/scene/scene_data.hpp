#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <vector>

#include <glm/mat3x2.hpp>
#include <glm/mat4x3.hpp>

#include "core/math.hpp"
#include "core/slots.hpp"
#include "rushlight/scene.hpp"
#include "scene/billboards.hpp"
#include "scene/fogs.hpp"
#include "scene/light_patterns.hpp"
#include "scene/material_table.hpp"
#include "scene/model_data.hpp"
#include "scene/numbers.hpp"
#include "scene/origins.hpp"
#include "scene/shaders.hpp"
#include "scene/spatial_index.hpp"

// A scene as the renderers read it. They read the changes of each Slots with a ChangeCursor of their own.
namespace rushlight {

struct MeshRecord {
  std::shared_ptr<const Mesh> shared;  ///< With snapshots. New vertices are a new pointer.
  const Mesh& mesh = *shared;          ///< It always has indices, and every value is finite.
  std::optional<Shape> shape;          ///< What it was made from.
  Aabb bounds;                         ///< At rest.
  std::vector<Aabb> joint_bounds;      ///< Round the positions that each joint moves, up to the highest one named.
  std::vector<Aabb> morph_bounds;      ///< Round each morph target's displacements.
  std::size_t users = 0;
  bool edited = false;  ///< Since it was added.
};

/// Whether one is the other with its vertices moved, so that each point of one is a point of the other.
inline bool have_same_triangles(const Mesh& one, const Mesh& other) {
  return &one == &other || (one.positions.size() == other.positions.size() && one.indices == other.indices);
}

inline std::size_t influences_per_vertex(const Mesh& mesh) {
  return mesh.positions.empty() ? 0 : mesh.joints.size() / mesh.positions.size();
}

/// How an object's mesh is deformed now. ObjectRecord::mesh_to_world() still applies. See deform().
struct Pose {
  std::vector<float> morph_weights;  ///< Empty, or one for each morph target of the mesh.
  std::vector<glm::mat4x3> joints;   ///< Empty, or one for each of MeshRecord::joint_bounds.
  Aabb bounds;                       ///< Holds every deformed vertex.
  /// A skin ignores its object's transform. It is posed in the object's space if that will do, and else in this one.
  std::optional<Affine> to_world;
  std::optional<Displacement> displacement;  ///< It comes last. deform() leaves it out, and `bounds` allows for it.

  bool is_rigged() const { return !morph_weights.empty() || !joints.empty(); }
  bool operator==(const Pose&) const = default;
};

/// What an object's Pose is made from.
struct Rig {
  std::vector<ObjectId> joints;
  std::vector<Affine> inverse_binds;
  std::vector<float> morph_weights;
};

/// A part of a texture that was replaced.
struct TexturePatch {
  ivec2 first, last;      ///< Texels.
  std::uint32_t version;  ///< That it was made to.
};

inline bool has_tiles(const Texture& texture) {
  return texture.tiles != Size{1, 1};
}

inline Size tile_size(const Texture& texture) {
  return {texture.image.width() / texture.tiles.width, texture.image.height() / texture.tiles.height};
}

struct TextureRecord {
  std::shared_ptr<const Texture> shared;  ///< With snapshots.
  const Texture& texture = *shared;
  bool is_black = false;
  std::size_t users = 0;
  bool edited = false;
  std::uint32_t version = next_generation();
  std::vector<TexturePatch> patches;  ///< The last few that led to this version, in order.
};

struct MaterialRecord {
  Material material;
  std::size_t users = 0;
  std::size_t objects = 0;  ///< The users that are objects.
  bool edited = false;
  bool glows_as_in_model = false;         ///< It came with a model, and its emission has not been changed.
  std::shared_ptr<const BoundCode> code;  ///< Null if it has no shader.

  bool has_glowing_code() const { return code && code->code->sets_emission && !material.unlit; }
  /// By its own emission, or by its code.
  bool is_emissive() const;
};

inline bool is_emissive(const Material& material) {
  return !material.unlit && material.emission != Color{};
}

inline bool MaterialRecord::is_emissive() const {
  return rushlight::is_emissive(material) || has_glowing_code();
}

/// Whether a map's texels count by their alpha when they are filtered, so that the colour of clear ones does not show.
inline bool is_weighted_by_alpha(const Material& material, const TextureMap& map) {
  const bool hides_clear_texels =
      material.alpha_mode == AlphaMode::blend || (material.alpha_mode == AlphaMode::mask && material.alpha_cutoff > 0);
  return hides_clear_texels && map.texture && map.texture == material.base_color_map.texture &&
         (&map == &material.base_color_map || &map == &material.emission_map);
}

inline std::uint32_t unseen_layers_of(std::uint32_t layer_mask) {
  return all_layers & ~layer_mask;
}

/// A change to an object is logged for everything below it too. A change to its mesh or material is not.
struct ObjectRecord {
  Object object;

  // What the hierarchy makes of it.
  Affine world;
  bool shown = true;
  vec3 tint{1};
  std::uint32_t layers = default_layer;
  bool shares_number = false;  ///< Whether `object.id` is also that of what hangs from it.
  Numbering numbering;
  /// Null if it is rigid. A new pose is a new pointer and a logged change, so a reader can keep and compare the last.
  std::shared_ptr<const Pose> pose;

  std::vector<ObjectId> children;
  std::vector<LightId> lights;
  std::vector<FogId> fogs;
  std::vector<DecalId> decals;
  std::vector<CameraId> cameras;
  std::vector<ObjectId> skinned;  ///< The objects whose pose changes when this one moves.
  std::uint32_t place_in_parent = 0;
  bool awaits_refresh = false;  ///< Only within an edit.

  bool is_drawn() const { return shown && object.mesh; }
  const Affine& mesh_to_world() const { return pose && pose->to_world ? *pose->to_world : world; }
};

/// In the order of the alternatives of Light.
enum class LightKind { point, spot, directional, sphere, rectangle };

/// Any light in world space. Fields that its kind lacks keep their defaults.
struct WorldLight {
  LightKind kind = LightKind::point;
  dvec3 position{0};
  vec3 direction{0, 0, -1};  ///< Unit; the way it shines.
  vec3 up{0, 1, 0};          ///< Unit, and square to `direction`, for a rectangle or a pattern.
  vec3 strength{0};          ///< Colour times candela, lux or cd/m², before `lights.scale`. Zero while hidden.
  float range = unlimited_range;
  float radius = 0;  ///< Metres; for a directional light, half its angular diameter.
  float inner_angle = 0;
  float outer_angle = pi;
  vec2 size{0};
  std::uint32_t id = 0;  ///< Of a sphere or a rectangle, in the `id` buffer.
  bool cast_shadows = true;
  bool on_camera = false;  ///< Then it is in the camera's space, not the world's: see LightCursor.
  /// Its cookie and profile in one image; null if it has neither. Equal patterns are one pointer.
  std::shared_ptr<const LightPattern> pattern;
  float pattern_scale = 0;          ///< For optics::pattern_uv().
  std::uint32_t unseen_layers = 0;  ///< See optics/layer_masks.h.
};

struct ProfileRecord {
  LightProfile profile;
  std::size_t users = 0;
};

struct FogRecord {
  Fog fog;
  WorldFog world;
  std::uint32_t place_in_parent = 0;
};

/// A minor change (see Slots) is one of position alone, to a light that is not on the camera.
struct LightRecord {
  Light light;
  bool is_as_in_model = false;  // A move writes it, so it lies between the two positions.
  std::uint32_t place_in_parent = 0;
  WorldLight world;
  Numbering numbering;
};

struct DecalRecord {
  Decal decal;
  std::uint64_t order = 0;  ///< A higher one lies on top.
  std::uint32_t place_in_parent = 0;

  // In the world.
  dvec3 position{0};
  mat3 axes{1};  ///< Its right, its up and its normal.
  bool shown = true;
};

struct CameraRecord {
  Camera camera;
  std::uint64_t order = 0;
  std::uint32_t place_in_parent = 0;
};

/// A map's transform: the texture is read at this times (u, v, 1).
glm::mat3x2 uv_matrix(const TextureMap& map);
/// The same, for coordinates that count in the texture's tiles.
inline glm::mat3x2 uv_matrix(const TextureMap& map, const Texture& texture) {
  glm::mat3x2 matrix = uv_matrix(map);
  for (const int column : {0, 1, 2}) matrix[column] *= vec2(texture.tiles.width, texture.tiles.height);
  return matrix;
}

struct SceneData {
  static const SceneData& of(const Scene& scene) { return *scene.data_; }
  static SceneData& of(Scene& scene) { return *scene.data_; }

  /// The default Material for a null id.
  const Material& material_or_default(MaterialId id) const;
  /// The sphere that the ray tracers take a drawn object for. Null if it is none, or is too flat to take rays into.
  const Sphere* exact_sphere(const ObjectRecord& object) const;
  /// Whether it is emissive, with a map that is not all black, or has code that may make it so.
  bool glows(const Material& material) const;
  /// What samplers are to expect of it, in cd/m². It is black only if the material gives off nothing.
  vec3 expected_emission(const Material& material) const;
  /// The decals, from the lowest to the one on top.
  std::vector<DecalId> decals_in_order() const;
  /// Round every object's own box, so loosely. See scene/outline.hpp for tight ones.
  Aabb bounds() const;
  /// Round an object's mesh as it is posed, in the object's own space. It must have a mesh.
  const Aabb& local_bounds(const ObjectRecord& record) const {
    return record.pose ? record.pose->bounds : meshes[record.object.mesh].bounds;
  }

  /// Tells this scene from every other, so that a renderer knows when to start afresh.
  std::uint32_t identity = next_generation();
  /// The identity of the scene that it is a snapshot of, or else its own. Their logs are parts of one history.
  std::uint32_t lineage = identity;
  bool is_snapshot() const { return lineage != identity; }
  /// A renderer holds it weakly, to know when to let go of what it has built for the scene.
  std::shared_ptr<const void> lifetime = std::make_shared<char>();

  Slots<MeshId, MeshRecord> meshes{"mesh"};
  Slots<TextureId, TextureRecord> textures{"texture"};
  Slots<MaterialId, MaterialRecord> materials{"material"};
  Slots<ShaderId, ShaderRecord> shaders{"shader"};
  Slots<ObjectId, ObjectRecord> objects{"object"};
  Slots<LightId, LightRecord> lights{"light"};
  Slots<ProfileId, ProfileRecord> profiles{"profile"};
  Slots<FogId, FogRecord> fogs{"fog"};
  Slots<DecalId, DecalRecord> decals{"decal"};
  Slots<BillboardsId, BillboardsRecord> billboards{"set of billboards"};
  Slots<CameraId, CameraRecord> cameras{"camera"};
  Slots<ModelId, ModelRecord> models{"model"};
  std::map<std::uint32_t, Copy> copies;        ///< By the index of the root object.
  std::map<std::uint32_t, Rig> rigs;           ///< By the index of the object.
  std::set<std::uint32_t> displaced;           ///< The slots of the objects whose pose has a displacement.
  std::set<std::uint32_t> camera_lights;       ///< The slots of the lights that are on the camera.
  std::set<std::uint32_t> directional_lights;  ///< Their slots, dark ones too.
  NumberUses numbers;
  Origins origins;
  LightPatterns patterns;
  double time = 0;
  Settings settings;
  mutable SpatialIndex index;

  std::size_t emissive_objects = 0;
  std::size_t masked_lights = 0;  ///< Those that do not see all layers.
  std::uint64_t cameras_added = 0;
  std::uint64_t decals_laid = 0;
  std::size_t billboard_count = 0;  ///< In all sets.
};

}  // namespace rushlight
