// A scene's lifetime, and reading it.
#include "scene/scene_data.hpp"

namespace rushlight {

Scene::Scene() : data_(std::make_unique<SceneData>()) {}
Scene::Scene(Scene&&) noexcept = default;
Scene& Scene::operator=(Scene&&) noexcept = default;
Scene::~Scene() = default;

const Mesh& Scene::get(MeshId id) const {
  return data_->meshes[id].mesh;
}

const Texture& Scene::get(TextureId id) const {
  return data_->textures[id].texture;
}

const Material& Scene::get(MaterialId id) const {
  return data_->materials[id].material;
}

const Object& Scene::get(ObjectId id) const {
  return data_->objects[id].object;
}

const Light& Scene::get(LightId id) const {
  return data_->lights[id].light;
}

const Camera& Scene::get(CameraId id) const {
  return data_->cameras[id].camera;
}

std::vector<MeshId> Scene::meshes() const {
  return data_->meshes.ids();
}

std::vector<TextureId> Scene::textures() const {
  return data_->textures.ids();
}

std::vector<MaterialId> Scene::materials() const {
  return data_->materials.ids();
}

std::vector<ObjectId> Scene::objects() const {
  return data_->objects.ids();
}

std::vector<LightId> Scene::lights() const {
  return data_->lights.ids();
}

Settings& Scene::settings() {
  return data_->settings;
}

const Settings& Scene::settings() const {
  return data_->settings;
}

}  // namespace rushlight
