#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "rushlight/scene.hpp"
#include "scene/clip.hpp"

// A model as a reader leaves it in a scene, and the copies that are placed of it.
namespace rushlight {

struct ModelPart {
  MeshId mesh;
  MaterialId material;
};

struct ModelSkin {
  std::vector<std::size_t> joints;  ///< Nodes.
  std::vector<Matrix> inverse_binds;
};

struct ModelNode {
  std::string name;
  std::optional<std::size_t> parent;  ///< An earlier node.
  Transform transform;
  std::uint32_t id = 0;
  bool visible = true;
  std::optional<CastShadows> cast_shadows;  ///< For all below it too.

  std::optional<std::size_t> mesh;
  std::optional<std::vector<Transform>> instances;  ///< If given, the mesh is drawn at each of these instead.
  std::optional<std::size_t> skin;
  std::vector<float> morph_weights;
};

/// About how bright a white surface of a model would be in its own light, with no shadows, in cd/m².
struct OwnLight {
  float from_suns = 0, from_lamps = 0, from_emitters = 0;
};

/// Another set of materials for a model.
struct ModelVariant {
  std::string name;
  /// Those that differ from the model's own, by the index of the mesh and of the part in it.
  std::map<std::pair<std::size_t, std::size_t>, ModelPart> parts;
  std::optional<OwnLight> own_light;  ///< Measured when a copy first takes the variant.
};

/// Writes a parameter's numbers into a material, a light or a camera. Any finite ones leave that valid.
template <class Subject>
using ParameterSetter = std::function<void(Subject&, std::span<const double>)>;

/// Some numbers of a material, a light or a camera that clips change.
struct AnimatedParameter {
  struct OfMaterials {
    std::vector<MaterialId> materials;
    ParameterSetter<Material> set;
  };
  struct OfLights {
    std::vector<std::size_t> nodes;
    ParameterSetter<Light> set;
  };
  struct OfCameras {
    std::vector<std::size_t> nodes;
    ParameterSetter<Camera> set;
  };

  std::vector<double> rest;
  std::variant<OfMaterials, OfLights, OfCameras> subjects;
};

/// Every value in it has been validated, so placing it cannot fail halfway.
struct Model {
  std::vector<ModelNode> nodes;
  std::vector<std::vector<ModelPart>> meshes;
  std::vector<ModelSkin> skins;
  std::vector<Clip> clips;
  std::map<std::string, std::size_t, std::less<>> clips_by_name;
  std::multimap<std::size_t, Light> lights;             ///< By node.
  std::vector<std::pair<std::size_t, Camera>> cameras;  ///< With their nodes, in the order that users count them.
  std::vector<ModelVariant> variants;                   ///< Their names differ, and none is empty.
  std::vector<AnimatedParameter> parameters;
  OwnLight own_light;

  /// What goes from the scene with it.
  std::vector<MeshId> own_meshes;
  std::vector<MaterialId> own_materials;
  std::vector<TextureId> own_textures;
  std::vector<ProfileId> own_profiles;

  /// By name, or by an index written as text. Throws Error with the nearest name.
  const Clip& find_clip(std::string_view name) const;
  /// None for "". Throws Error with all the names.
  std::optional<std::size_t> find_variant(std::string_view name) const;
  /// One of the parts of a mesh, as a variant has it.
  const ModelPart& part(std::size_t mesh, std::size_t index, std::optional<std::size_t> variant) const;
  /// How many objects, lights and joints each copy adds to a scene.
  std::size_t cost_of_a_copy() const;
};

struct ModelRecord {
  Model model;
  std::size_t users = 0;
};

struct Copy {
  /// An object that draws, with what the model has it draw.
  struct Part {
    ObjectId object;
    ModelPart original;
    std::size_t node;
    std::size_t index;  ///< Among the parts of the node's mesh.
  };

  ObjectId root;
  ModelId model;
  std::vector<ObjectId> nodes;                           ///< One for each of the model's. The user may remove any.
  std::map<std::size_t, std::vector<ObjectId>> morphed;  ///< By node, the objects that its morph weights go to.
  std::vector<Part> parts;
  std::vector<Playback> playing;
  std::optional<std::size_t> variant;

  // What the model's parameters go to, so that each copy plays its own clips. The user may remove a light or a camera.
  std::map<std::uint32_t, MaterialId> materials;  ///< Its own, by the index of the model's that each stands for.
  std::map<std::size_t, LightId> lights;          ///< By node.
  std::map<std::size_t, CameraId> cameras;
  std::map<std::size_t, std::vector<double>> parameter_values;  ///< Of those that have left their rest.

  /// One of the model's parts, with the copy's own material if it has one.
  ModelPart own(const ModelPart& part) const;
};

/// Hands the scene a model whose own meshes, materials and textures are already in it.
ModelId add_model(Scene& scene, Model model);
/// As Scene::place(). Unless `preferred_number` is 0, the whole copy has one number, and this one if it is free.
ObjectId place_copy(Scene& scene, ModelId id, const Placement& placement, std::uint32_t preferred_number);
/// Gives a variant to each copy whose model has it. Throws Error, with the names, if none has.
void choose_variant(Scene& scene, std::string_view name);
/// Removes those of a model's own meshes, materials and textures that nothing else uses.
void remove_assets(Scene& scene, const Model& model);

}  // namespace rushlight
