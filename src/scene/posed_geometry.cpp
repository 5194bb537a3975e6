// The tight bounds and the vertices of a scene, an object or a model, as they are posed.
#include <algorithm>

#include "scene/deform.hpp"
#include "scene/outline.hpp"

namespace rushlight {
namespace {

/// Parents come before their children.
std::vector<PosedMesh> meshes_below(const SceneData& scene, ObjectId root) {
  std::vector<PosedMesh> parts;
  std::vector<ObjectId> waiting{root};
  while (!waiting.empty()) {
    const ObjectRecord& record = scene.objects[waiting.back()];
    waiting.pop_back();
    if (record.object.mesh) parts.push_back(PosedMesh::of(scene, record));
    std::copy_if(record.children.rbegin(), record.children.rend(), std::back_inserter(waiting),
                 [&](ObjectId child) { return scene.objects[child].object.visible; });
  }
  return parts;
}

/// `nodes` takes each of the model's nodes to the model's space.
PosedMesh rest_pose_of(const MeshRecord& mesh, const Model& model, const ModelNode& node, std::span<const Affine> nodes,
                       Affine to_model) {
  Pose pose{.morph_weights = node.morph_weights};
  pose.morph_weights.resize(node.morph_weights.empty() ? 0 : mesh.mesh.morph_targets.size());
  if (node.skin && !model.skins[*node.skin].joints.empty() && !mesh.joint_bounds.empty()) {
    const ModelSkin& skin = model.skins[*node.skin];
    // A skin ignores its node's transform. It is posed round its first joint, since a pose is kept in floats.
    to_model = {dmat3(1), nodes[skin.joints.front()].translation};
    pose.joints.resize(mesh.joint_bounds.size(), glm::mat4x3(1));
    for (std::size_t joint = 0; joint < std::min(pose.joints.size(), skin.joints.size()); ++joint) {
      const auto [linear, translation] =
          nodes[skin.joints[joint]] * (skin.inverse_binds.empty() ? Affine{} : to_affine(skin.inverse_binds[joint]));
      pose.joints[joint] = glm::dmat4x3(linear[0], linear[1], linear[2], translation - to_model.translation);
    }
  }
  const bool is_rigid = pose.morph_weights.empty() && pose.joints.empty();
  return {&mesh, to_model, is_rigid ? nullptr : std::make_shared<const Pose>(std::move(pose))};
}

std::vector<PosedMesh> meshes_at_rest(const SceneData& scene, const Model& model) {
  std::vector<Affine> nodes;
  std::vector<bool> shown;
  for (const ModelNode& node : model.nodes) {
    nodes.push_back((node.parent ? nodes[*node.parent] : Affine{}) * to_affine(node.transform));
    shown.push_back(node.visible && (!node.parent || shown[*node.parent]));
  }
  std::vector<PosedMesh> parts;
  const Transform in_place;
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    const ModelNode& node = model.nodes[index];
    if (!node.mesh || !shown[index]) continue;
    for (const ModelPart& part : model.meshes[*node.mesh]) {
      for (const Transform& instance : node.instances ? std::span(*node.instances) : std::span(&in_place, 1))
        parts.push_back(rest_pose_of(scene.meshes[part.mesh], model, node, nodes, nodes[index] * to_affine(instance)));
    }
  }
  return parts;
}

std::optional<Bounds> box_round(const Outline& outline) {
  const Aabb all = outline.bounds();
  if (all.empty()) return std::nullopt;
  return Bounds{to_point(all.min), to_point(all.max)};
}

std::optional<Bounds> box_round(const std::vector<PosedMesh>& parts) {
  Outline outline(axis_directions());
  for (const PosedMesh& part : parts) outline.add(part);
  return box_round(outline);
}

std::vector<Point> world_vertices_of(const std::vector<PosedMesh>& parts) {
  std::vector<Point> points;
  for (const PosedMesh& part : parts) {
    const Mesh& mesh = part.mesh->mesh;
    const std::vector<Vec3> posed = part.pose ? deform(mesh, *part.pose).positions : std::vector<Vec3>();
    for (const Vec3 position : part.pose ? posed : mesh.positions)
      points.push_back(to_point(part.to_world * dvec3(to_glm(position))));
  }
  return points;
}

}  // namespace

std::optional<Bounds> Scene::bounds() const {
  Outline outline(axis_directions());
  outline.add(*data_);
  return box_round(outline);
}

std::optional<Bounds> Scene::bounds(ObjectId id) const {
  return box_round(meshes_below(*data_, id));
}

std::optional<Bounds> Scene::bounds(ModelId id) const {
  return box_round(meshes_at_rest(*data_, data_->models[id].model));
}

std::vector<Point> Scene::vertices(ObjectId id) const {
  return world_vertices_of(meshes_below(*data_, id));
}

std::vector<Point> Scene::vertices(ModelId id) const {
  return world_vertices_of(meshes_at_rest(*data_, data_->models[id].model));
}

}  // namespace rushlight
