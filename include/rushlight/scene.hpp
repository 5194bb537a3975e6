#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "rushlight/camera.hpp"
#include "rushlight/ids.hpp"
#include "rushlight/light.hpp"
#include "rushlight/material.hpp"
#include "rushlight/mesh.hpp"
#include "rushlight/settings.hpp"

namespace rushlight {

/// Static and dynamic casters give the same picture. A dynamic one is cheaper to move; a static one costs
/// nothing when something else moves.
enum class CastShadows { disabled, static_caster, dynamic_caster };

/// A node of the hierarchy. With a mesh it is drawn; any number of objects can share a mesh.
struct Object {
  MeshId mesh;
  MaterialId material;  ///< With none, the default Material.
  Transform transform;  ///< In the parent's space.
  ObjectId parent;
  bool visible = true;  ///< Hiding an object hides all that hangs from it.
  CastShadows cast_shadows = CastShadows::static_caster;
  std::uint32_t id = 0;  ///< Its number in the `id` buffer. 0 takes the parent's, or a root's ObjectId::index + 1.
  std::string name;
};

struct SceneData;

/// What the 3D renderers draw. Anything can be added, changed or removed between two frames, at a cost that
/// follows the size of the change.
///
/// A call that throws Error leaves the scene as it was. References from get() last until the next edit.
/// Several threads may read or render a scene at once, while none edits it.
class RUSHLIGHT_API Scene {
 public:
  Scene();
  Scene(Scene&&) noexcept;
  Scene& operator=(Scene&&) noexcept;
  ~Scene();

  MeshId add(Mesh mesh);
  MeshId add(const Shape& shape);
  TextureId add(Texture texture);
  MaterialId add(const Material& material);
  ObjectId add(const Object& object);
  LightId add(const Light& light);
  CameraId add(const Camera& camera);

  const Mesh& get(MeshId id) const;
  const Texture& get(TextureId id) const;
  const Material& get(MaterialId id) const;
  const Object& get(ObjectId id) const;
  const Light& get(LightId id) const;
  const Camera& get(CameraId id) const;

  void set(MeshId id, Mesh mesh);
  void set(MeshId id, const Shape& shape);
  void set(TextureId id, Texture texture);
  void set(MaterialId id, const Material& material);
  void set(ObjectId id, const Object& object);
  void set(LightId id, const Light& light);
  void set(CameraId id, const Camera& camera);
  void set_transform(ObjectId id, const Transform& transform);

  /// Throws Error while an object, material or model still uses it.
  void remove(MeshId id);
  void remove(TextureId id);
  void remove(MaterialId id);
  /// Also removes the objects, lights and cameras that hang from it.
  void remove(ObjectId id);
  void remove(LightId id);
  void remove(CameraId id);

  std::vector<MeshId> meshes() const;
  std::vector<TextureId> textures() const;
  std::vector<MaterialId> materials() const;
  std::vector<ObjectId> objects() const;
  std::vector<LightId> lights() const;
  /// In the order in which they were added.
  std::vector<CameraId> cameras() const;

  /// Object to world.
  Matrix world_matrix(ObjectId id) const;
  /// Round every visible mesh, if there is one. It visits every object.
  std::optional<Bounds> bounds() const;

  Settings& settings();
  const Settings& settings() const;

 private:
  friend struct SceneData;
  std::unique_ptr<SceneData> data_;
};

}  // namespace rushlight
