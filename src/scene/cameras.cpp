// The scene's cameras.
#include <algorithm>

#include "core/checks.hpp"
#include "scene/hierarchy.hpp"
#include "scene/validation.hpp"

namespace rushlight {
namespace {

void check_camera(const SceneData& scene, const Camera& camera) {
  validate(camera);
  if (camera.parent) at_place("parent", [&] { scene.objects.check(camera.parent); });
}

}  // namespace

Camera Camera::looking_at(Point eye, Point target, const Lens& lens, Vec3 up) {
  check_finite("eye", eye);
  check_finite("target", target);
  check_direction("up", up);
  if (eye == target) fail(ErrorCode::invalid_argument, "target: must not be where the eye is");
  return {eye, to_rotation(axes_facing(to_glm(target) - to_glm(eye), to_glm(up))), lens};
}

CameraId Scene::add(const Camera& camera) {
  check_camera(*data_, camera);
  const CameraId id = data_->cameras.add({camera, data_->cameras_added++});
  attach(*data_, data_->cameras, &ObjectRecord::cameras, get(id).parent, id);
  return id;
}

void Scene::set(CameraId id, const Camera& camera) {
  check_camera(*data_, camera);
  Camera& stored = data_->cameras.edit(id).camera;
  detach(*data_, data_->cameras, &ObjectRecord::cameras, stored.parent, id);
  attach(*data_, data_->cameras, &ObjectRecord::cameras, camera.parent, id);
  stored = camera;
}

void Scene::remove(CameraId id) {
  detach(*data_, data_->cameras, &ObjectRecord::cameras, get(id).parent, id);
  data_->cameras.remove(id);
}

std::vector<CameraId> Scene::cameras() const {
  std::vector<CameraId> ids = data_->cameras.ids();
  std::ranges::sort(ids, {}, [&](CameraId id) { return data_->cameras[id].order; });
  return ids;
}

}  // namespace rushlight
