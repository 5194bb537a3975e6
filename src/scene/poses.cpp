// Skins and morph weights, and the poses that follow from them.
#include <algorithm>

#include "core/checks.hpp"
#include "scene/hierarchy.hpp"

namespace rushlight {
namespace {

// A skinned vertex is a weighted mean of its joints' images of it, so it lies in the box round those images.
Aabb posed_bounds(const MeshRecord& mesh, const Pose& pose) {
  Aabb shift{dvec3(0), dvec3(0)};
  for (std::size_t target = 0; target < pose.morph_weights.size(); ++target) {
    const Aabb& reach = mesh.morph_bounds[target];
    if (reach.empty()) continue;
    const double weight = pose.morph_weights[target];
    shift.min += glm::min(reach.min * weight, reach.max * weight);
    shift.max += glm::max(reach.min * weight, reach.max * weight);
  }
  const auto morphed = [&](const Aabb& box) { return Aabb{box.min + shift.min, box.max + shift.max}; };
  Aabb all = pose.joints.empty() ? morphed(mesh.bounds) : Aabb{};
  for (std::size_t joint = 0; joint < pose.joints.size(); ++joint) {
    const glm::mat4x3& matrix = pose.joints[joint];
    all.grow(Affine{dmat3(mat3(matrix)), matrix[3]} * morphed(mesh.joint_bounds[joint]));
  }
  if (all.empty()) return all;
  constexpr double rounding = 1e-5;  // The renderers deform in floats.
  const double margin = rounding * glm::length(glm::max(glm::abs(all.min), glm::abs(all.max)));
  return {all.min - margin, all.max + margin};
}

/// The space to pose a skin in, if its object's own would flatten it, turn it inside out, or cost it its precision.
std::optional<Affine> space_for_skin(const MeshRecord& mesh, const Affine& object, const Affine& first_joint) {
  constexpr double most_stretch = 1e4, most_distance = 1e2;  // In sizes of the skin.
  const Aabb skin = first_joint * mesh.bounds;
  const double size = skin.empty() ? 0 : glm::length(skin.half_size());
  const double handedness = glm::determinant(first_joint.linear), own_handedness = glm::determinant(object.linear);
  bool serves = std::isnormal(own_handedness) && handedness * own_handedness >= 0;
  if (serves && size > 0) {
    const Aabb in_object = Affine{glm::inverse(object.linear)} * Aabb{-skin.half_size(), skin.half_size()};
    const double stretch = glm::length(in_object.half_size()) / glm::length(mesh.bounds.half_size());
    serves = stretch < most_stretch && stretch > 1 / most_stretch &&
             glm::distance(skin.center(), object.translation) < most_distance * size;
  }
  if (serves) return std::nullopt;
  return Affine{dmat3(handedness < 0 ? -1.0 : 1.0), skin.empty() ? first_joint.translation : skin.center()};
}

// A joint that is missing or was removed stays where it last was.
void place_joints(const SceneData& scene, const ObjectRecord& record, const Rig& rig, Pose& pose) {
  const MeshRecord& mesh = scene.meshes[record.object.mesh];
  if (record.pose) std::tie(pose.joints, pose.to_world) = std::tie(record.pose->joints, record.pose->to_world);
  pose.joints.resize(mesh.joint_bounds.size(), glm::mat4x3(1));
  if (scene.objects.contains(rig.joints[0]))
    pose.to_world = space_for_skin(mesh, record.world, scene.objects[rig.joints[0]].world * rig.inverse_binds[0]);
  const Affine space = pose.to_world.value_or(record.world);
  if (!std::isnormal(glm::determinant(space.linear))) return;
  const dmat3 to_object = glm::inverse(space.linear);
  for (std::size_t joint = 0; joint < std::min(pose.joints.size(), rig.joints.size()); ++joint) {
    if (!scene.objects.contains(rig.joints[joint])) continue;
    const Affine& world = scene.objects[rig.joints[joint]].world;
    const auto [linear, translation] =
        Affine{to_object * world.linear, to_object * (world.translation - space.translation)} *
        rig.inverse_binds[joint];
    const auto narrow = [](dvec3 column) { return vec3(glm::clamp(column, -max_magnitude, max_magnitude)); };
    pose.joints[joint] = {narrow(linear[0]), narrow(linear[1]), narrow(linear[2]), narrow(translation)};
  }
}

std::shared_ptr<const Pose> make_pose(const SceneData& scene, const ObjectRecord& record, const Rig& rig) {
  if (!record.object.mesh) return nullptr;
  const MeshRecord& mesh = scene.meshes[record.object.mesh];
  Pose pose;
  if (!rig.morph_weights.empty()) {
    pose.morph_weights = rig.morph_weights;
    pose.morph_weights.resize(mesh.mesh.morph_targets.size());
  }
  if (!rig.joints.empty() && !mesh.joint_bounds.empty()) place_joints(scene, record, rig, pose);
  if (has_vertex_code(scene, record)) {
    const std::shared_ptr<const BoundCode>& bound = code_of(scene, record);
    pose.displacement = Displacement{bound, bound->code->reads_time ? static_cast<float>(scene.time) : 0,
                                     pose.to_world.value_or(record.world)};
  }
  if (!pose.is_rigged() && !pose.displacement) return nullptr;
  pose.bounds = posed_bounds(mesh, pose);
  if (pose.displacement) pose.bounds = pose.displacement->reach_of(pose.bounds);
  return record.pose && *record.pose == pose ? record.pose : std::make_shared<const Pose>(std::move(pose));
}

}  // namespace

void refresh_pose(SceneData& scene, ObjectId id) {
  const auto rig = scene.rigs.find(id.index);
  const ObjectRecord& record = scene.objects[id];
  if (rig == scene.rigs.end() && !record.pose && !has_vertex_code(scene, record)) return;
  static const Rig no_rig;
  std::shared_ptr<const Pose> pose = make_pose(scene, record, rig == scene.rigs.end() ? no_rig : rig->second);
  if (pose == record.pose) return;
  if (pose && pose->displacement) {
    scene.displaced.insert(id.index);
  } else {
    scene.displaced.erase(id.index);
  }
  scene.objects.edit(id).pose = std::move(pose);
}

void leave_joints(SceneData& scene, ObjectId id, const Rig& rig) {
  if (!rig.joints.empty()) std::erase(scene.objects.edit_quietly(id).skinned, id);
  for (const ObjectId joint : rig.joints) {
    if (scene.objects.contains(joint)) std::erase(scene.objects.edit_quietly(joint).skinned, id);
  }
}

void Scene::set_skin(ObjectId id, const Skin& skin) {
  data_->objects.check(id);
  for (const ObjectId joint : skin.joints) at_place("joints", [&] { data_->objects.check(joint); });
  if (!skin.inverse_binds.empty() && skin.inverse_binds.size() != skin.joints.size()) {
    fail(ErrorCode::invalid_argument, "inverse_binds: has {} matrices for {} joints", skin.inverse_binds.size(),
         skin.joints.size());
  }
  std::vector<Affine> inverse_binds;
  for (const Matrix& matrix : skin.inverse_binds) {
    for (const double entry : matrix) check_finite("inverse_binds", entry);
    inverse_binds.push_back(to_affine(matrix));
  }
  inverse_binds.resize(skin.joints.size());

  Rig& rig = data_->rigs[id.index];
  leave_joints(*data_, id, rig);
  rig.joints = skin.joints;
  rig.inverse_binds = std::move(inverse_binds);
  // Its joints are kept in its own space, so they change when it moves, too.
  if (!rig.joints.empty()) data_->objects.edit_quietly(id).skinned.push_back(id);
  for (const ObjectId joint : rig.joints) data_->objects.edit_quietly(joint).skinned.push_back(id);
  refresh_pose(*data_, id);
}

void Scene::set_morph_weights(ObjectId id, std::vector<float> weights) {
  data_->objects.check(id);
  for (const float weight : weights) check_finite("weights", weight);
  data_->rigs[id.index].morph_weights = std::move(weights);
  refresh_pose(*data_, id);
}

}  // namespace rushlight
