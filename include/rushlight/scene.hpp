#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "rushlight/animation.hpp"
#include "rushlight/billboards.hpp"
#include "rushlight/camera.hpp"
#include "rushlight/decal.hpp"
#include "rushlight/ids.hpp"
#include "rushlight/light.hpp"
#include "rushlight/material.hpp"
#include "rushlight/mesh.hpp"
#include "rushlight/settings.hpp"
#include "rushlight/volumes.hpp"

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
  /// Its number in the `id` buffer. With 0 the scene fills it in: the nearest number that was given above it, or else
  /// one that nothing else has. That changes only if you later give the same number to something.
  std::uint32_t id = 0;
  std::string name;
  /// Multiplies the base colour, of all that hangs from it too. Each channel is from 0 to 1.
  Color tint{1, 1, 1};
  /// The layers that it is in, a bit for each: see layers.hpp. With 0 it is in its parent's, or else in default_layer.
  std::uint32_t layers = 0;
};

/// Where and how a copy of a model stands.
struct Placement {
  Transform transform;
  ObjectId parent;
  bool visible = true;
  /// By default dynamic for what the model's clips move, or under a dynamic parent, and static for the rest.
  std::optional<CastShadows> cast_shadows;
  /// The whole copy's number in the `id` buffer. With 0, each node has its own: its index + 1, if that is free.
  std::uint32_t id = 0;
  MaterialId material;  ///< Replaces all of the model's materials, as setting the copy's own does later.
  std::optional<std::vector<Playback>> animation;  ///< By default the model's first clip; empty is the rest pose.
  std::string name;
  std::string variant;  ///< One of Scene::variants(). By default the model's own materials.
  Color tint{1, 1, 1};
  std::uint32_t layers = 0;
};

/// For Scene::set_transforms(). Each array has a value for every object, or is empty and leaves that field as it is.
struct TransformArrays {
  std::span<const Point> positions;
  std::span<const Rotation> rotations;
  std::span<const Vec3> scales;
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
  /// Compiles it. An Error gives the file and the line.
  ShaderId add(const MaterialShader& shader);
  ObjectId add(const Object& object);
  LightId add(const Light& light);
  ProfileId add(LightProfile profile);
  FogId add(const Fog& fog);
  CameraId add(const Camera& camera);

  const Mesh& get(MeshId id) const;
  const Texture& get(TextureId id) const;
  const Material& get(MaterialId id) const;
  const MaterialShader& get(ShaderId id) const;
  const Object& get(ObjectId id) const;
  const Light& get(LightId id) const;
  const LightProfile& get(ProfileId id) const;
  const Fog& get(FogId id) const;
  const Camera& get(CameraId id) const;

  void set(MeshId id, Mesh mesh);
  void set(MeshId id, const Shape& shape);
  void set(TextureId id, Texture texture);
  void set(MaterialId id, const Material& material);
  void set(ShaderId id, const MaterialShader& shader);
  void set(ObjectId id, const Object& object);
  void set(LightId id, const Light& light);
  void set(FogId id, const Fog& fog);
  void set(CameraId id, const Camera& camera);
  /// Replaces the part of a texture whose top left texel is (x, y). It costs as much as that part, not the whole.
  void set_texels(TextureId id, int x, int y, const Image& part);
  void set_transform(ObjectId id, const Transform& transform);
  /// Moves many objects in one edit. One whose values stay the same costs a renderer nothing. One that is named twice
  /// takes its later values.
  void set_transforms(std::span<const ObjectId> ids, const TransformArrays& values);
  /// Changes some fields of many lights, of any kinds, far faster than set() does. A light whose values stay the same
  /// costs a renderer nothing. One that is named twice takes its later values.
  void set_lights(std::span<const LightId> ids, const LightArrays& values);

  /// Adds a copy of a model from load_model(): an object from which its nodes, lights and cameras hang. Move,
  /// hide or remove it as any object. Copies share their meshes, materials and textures.
  ObjectId place(ModelId model, const Placement& placement = {});
  ModelId model_of(ObjectId copy) const;
  /// An object by name, such as a joint to hang something from: the nearest one under `below`, if that is given.
  /// Throws Error if there is none.
  ObjectId find(std::string_view name, ObjectId below = {}) const;
  /// The same for a light. Under `below` counts those that hang from it too.
  LightId find_light(std::string_view name, ObjectId below = {}) const;

  /// The names of a model's other sets of materials, such as a product's colourways (KHR_materials_variants).
  std::vector<std::string> variants(ModelId model) const;
  /// Gives a copy one of those, or with "" the model's own materials. A material that you gave a part stays.
  /// Throws Error, with the names, if the model has no such variant.
  void set_variant(ObjectId copy, std::string_view name);
  const std::string& variant(ObjectId copy) const;

  std::vector<ClipInfo> clips(ModelId model) const;
  /// Replaces what a copy plays, and poses it.
  void play(ObjectId copy, std::vector<Playback> clips);
  const std::vector<Playback>& playing(ObjectId copy) const;
  /// Sets the scene's clock, which starts at 0, and poses every copy. Shaders read it too.
  void set_time(double seconds);
  double time() const;

  /// From now on the object's mesh follows these joints, wherever the object itself is. No joints ends that.
  void set_skin(ObjectId id, const Skin& skin);
  /// One for each of its mesh's morph targets. Those left out are 0.
  void set_morph_weights(ObjectId id, std::vector<float> weights);

  /// Throws Error while an object, material, light, decal, set of billboards or model still uses it.
  void remove(MeshId id);
  void remove(TextureId id);
  void remove(MaterialId id);
  void remove(ShaderId id);
  void remove(ProfileId id);
  /// Also removes the objects, lights, fogs, decals and cameras that hang from it.
  void remove(ObjectId id);
  void remove(LightId id);
  void remove(FogId id);
  void remove(CameraId id);
  /// Also removes its meshes, materials and textures, unless something else uses them. Throws Error while it has
  /// copies.
  void remove(ModelId id);

  std::vector<MeshId> meshes() const;
  std::vector<TextureId> textures() const;
  std::vector<MaterialId> materials() const;
  std::vector<ShaderId> shaders() const;
  std::vector<ObjectId> objects() const;
  std::vector<LightId> lights() const;
  std::vector<FogId> fogs() const;
  /// In the order in which they were added.
  std::vector<CameraId> cameras() const;
  std::vector<ModelId> models() const;
  /// The objects that place() returned.
  std::vector<ObjectId> copies() const;

  DecalId add(const Decal& decal);
  const Decal& get(DecalId id) const;
  void set(DecalId id, const Decal& decal);
  void remove(DecalId id);
  /// From the lowest to the one on top.
  std::vector<DecalId> decals() const;

  /// The set starts empty.
  BillboardsId add(const Billboards& billboards);
  const Billboards& get(BillboardsId id) const;
  void set(BillboardsId id, const Billboards& billboards);
  /// Replaces all of a set's billboards with a copy of these. They may differ in number and order from the last.
  void set_billboards(BillboardsId id, const BillboardArrays& arrays);
  void remove(BillboardsId id);
  std::vector<BillboardsId> billboards() const;

  /// Object to world.
  Matrix world_matrix(ObjectId id) const;
  /// Tight round every visible mesh as it is posed, if there is one. It visits every object.
  std::optional<Bounds> bounds() const;
  /// The same for an object and all that hangs from it. It need not be visible itself; what is hidden below it is left
  /// out.
  std::optional<Bounds> bounds(ObjectId id) const;
  /// The same for a model at rest, in its own space.
  std::optional<Bounds> bounds(ModelId id) const;
  /// The vertices of those same meshes, with skins and morphs applied, in the world. The object's own come first, in
  /// its mesh's order. No pose changes the order.
  std::vector<Point> vertices(ObjectId id) const;
  /// Those of a model at rest, in its own space.
  std::vector<Point> vertices(ModelId id) const;

  /// The scene as it stands now, with the same ids, to render later or to be Shot::next_scene. It shares the scene's
  /// meshes and textures, and a renderer takes it for the same scene.
  std::shared_ptr<const Scene> snapshot() const;

  Settings& settings();
  const Settings& settings() const;

 private:
  friend struct SceneData;
  std::unique_ptr<SceneData> data_;
};

}  // namespace rushlight
