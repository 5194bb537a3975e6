#include "trace/world/geometry.hpp"

#include <algorithm>
#include <utility>

#include <tbb/parallel_for.h>

#include "bvh/build.hpp"
#include "bvh/triangle_tree.hpp"

namespace rushlight::trace {
namespace {

/// Copies of a mesh with no more triangles than this are merged: an instance would take as much memory.
constexpr std::size_t few_triangles = 16;
/// An object farther from the merged tree's origin than this many times its size would lose its shape to rounding.
constexpr double farthest_merged = 512;

/// A transform that is flatter than this has no inverse to speak of, so rays cannot be taken into its mesh's space.
constexpr double least_determinant = 1e-9;

double largest(dvec3 v) {
  return std::max({v.x, v.y, v.z});
}

/// The middle one along each axis, which a few strays do not move.
dvec3 median_center(std::vector<Aabb> boxes) {
  dvec3 median(0);
  for (int axis = 0; axis < 3 && !boxes.empty(); ++axis) {
    const auto middle = boxes.begin() + std::ssize(boxes) / 2;
    std::ranges::nth_element(boxes, middle, {}, [axis](const Aabb& box) { return box.center()[axis]; });
    median[axis] = middle->center()[axis];
  }
  return median;
}

void place(ObjectGeometry& body, const Affine& world) {
  const dmat3& axes = world.linear;
  body.world = world;
  body.mirrored = glm::determinant(axes) < 0;
  body.stretch = largest({glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2])});
  const dmat3 unit = axes / std::max(body.stretch, std::numeric_limits<double>::min());
  body.normal_matrix = dmat3(glm::cross(unit[1], unit[2]), glm::cross(unit[2], unit[0]), glm::cross(unit[0], unit[1])) *
                       (body.mirrored ? -1.0 : 1.0);
}

const Sphere* sphere_of(const MeshRecord& mesh) {
  return mesh.shape ? std::get_if<Sphere>(&*mesh.shape) : nullptr;
}

}  // namespace

void Geometry::update(const SceneData& scene, bool still) {
  const bool first = bodies_.empty();
  const bool changed = apply_changes(scene);
  still = still || first;
  if (!changed && (settled_ || !still)) return;
  if (still) {
    merge_still_objects(scene);
  } else {
    evict_changed_objects();
  }
  build_instances(scene, still);
  settled_ = still;
}

void Geometry::set_traits(std::uint32_t object, bool single_sided, std::uint8_t others, const Tint& tint) {
  tree_.tints[object] = tint;
  const ObjectGeometry& body = bodies_[object];
  const bool reversed = body.mirrored && (body.tree_kind == TreeKind::merged || body.tree_kind == TreeKind::own);
  tree_.traits[object] = others | (reversed ? faces_clockwise : 0) |
                         (!single_sided ? 0
                          : reversed    ? hides_anticlockwise
                                        : hides_clockwise);
}

bool Geometry::apply_changes(const SceneData& scene) {
  if (!scene.meshes.changed_since(mesh_cursor_) && !scene.objects.changed_since(object_cursor_)) return false;
  bodies_.resize(scene.objects.capacity());
  sources_.resize(bodies_.size());
  tree_.traits.resize(bodies_.size());
  tree_.tints.resize(bodies_.size());
  tree_.layers.resize(bodies_.size());
  mesh_trees_.resize(scene.meshes.capacity(), no_index);

  std::vector<bool> changed_meshes(mesh_trees_.size());
  scene.meshes.for_each_change(mesh_cursor_, [&](std::uint32_t mesh, const MeshRecord*) {
    changed_meshes[mesh] = true;
    drop_tree(mesh_trees_[mesh]);
  });
  scene.objects.for_each_change(object_cursor_, [](std::uint32_t, const ObjectRecord*) {});
  tbb::parallel_for(std::uint32_t{0}, scene.objects.capacity(), [&](std::uint32_t object) {
    const MeshId mesh = sources_[object].mesh;
    update_object(scene, object, mesh && changed_meshes[mesh.index]);
  });
  return true;
}

void Geometry::update_object(const SceneData& scene, std::uint32_t object, bool mesh_changed) {
  const ObjectRecord* record = scene.objects.at(object);
  Source& source = sources_[object];
  ObjectGeometry& body = bodies_[object];
  if (!record || !record->is_drawn() || scene.meshes[record->object.mesh].mesh.indices.empty()) {
    source = {.own_tree = source.own_tree, .changed = body.mesh != nullptr};
    body = {.tree_kind = body.tree_kind};
    return;
  }
  const Mesh& mesh = scene.meshes[record->object.mesh].mesh;
  const bool new_mesh = mesh_changed || source.mesh != record->object.mesh;
  if (new_mesh || source.pose != record->pose) {
    source.deformed = record->pose ? deform(mesh, *record->pose) : DeformedVertices{};
  }
  source.changed = new_mesh || source.pose != record->pose || body.world != record->mesh_to_world();
  source.mesh = record->object.mesh;
  source.pose = record->pose;
  if (new_mesh && body.tree_kind == TreeKind::own) body.tree_kind = TreeKind::none;  // Its tree cannot be refitted.
  if (source.changed) place(body, record->mesh_to_world());
  body.mesh = &mesh;
  body.positions = source.pose ? source.deformed.positions : mesh.positions;
  body.normals = source.pose ? source.deformed.normals : mesh.normals;
  body.tangents = source.pose ? source.deformed.tangents : mesh.tangents;
}

TreeKind Geometry::unmerged_kind(const SceneData& scene, std::uint32_t object) const {
  const ObjectGeometry& body = bodies_[object];
  if (!body.mesh || body.stretch == 0) return TreeKind::none;
  if (sources_[object].pose || !(std::abs(glm::determinant(body.world.linear / body.stretch)) > least_determinant))
    return TreeKind::own;
  return scene.exact_sphere(*scene.objects.at(object)) ? TreeKind::sphere : TreeKind::shared;
}

void Geometry::merge_still_objects(const SceneData& scene) {
  std::vector<std::uint32_t> copies(mesh_trees_.size());
  for (const Source& source : sources_) {
    if (source.mesh) ++copies[source.mesh.index];
  }
  std::vector<std::uint32_t> candidates;
  std::vector<Aabb> boxes;
  for (std::uint32_t object = 0; object < bodies_.size(); ++object) {
    if (unmerged_kind(scene, object) != TreeKind::shared) continue;
    const ObjectRecord& record = *scene.objects.at(object);
    if (copies[record.object.mesh.index] > 1 && bodies_[object].mesh->indices.size() > 3 * few_triangles) continue;
    candidates.push_back(object);
    boxes.push_back(record.mesh_to_world() * scene.local_bounds(record));
  }

  const dvec3 origin = median_center(boxes);
  bool same = settled_ && origin == merged_origin_;
  std::vector<TreePart> parts;
  for (std::size_t index = 0; index < candidates.size(); ++index) {
    if (largest(glm::abs(boxes[index].center() - origin)) > farthest_merged * largest(boxes[index].half_size()))
      continue;
    const ObjectGeometry& body = bodies_[candidates[index]];
    same = same && body.tree_kind == TreeKind::merged && !sources_[candidates[index]].changed;
    parts.push_back(
        {candidates[index], body.positions, body.mesh->indices, {body.world.linear, body.world.translation - origin}});
  }
  if (same && std::ranges::count(bodies_, TreeKind::merged, &ObjectGeometry::tree_kind) == std::ssize(parts)) return;

  for (ObjectGeometry& body : bodies_)
    body.tree_kind = body.tree_kind == TreeKind::merged ? TreeKind::none : body.tree_kind;
  for (const TreePart& part : parts) bodies_[part.object].tree_kind = TreeKind::merged;
  merged_origin_ = origin;
  drop_tree(merged_tree_);
  if (parts.empty()) return;
  merged_tree_ = new_tree();
  tree_.trees[merged_tree_] = build_tree(parts);
}

void Geometry::evict_changed_objects() {
  std::vector<bool> evicted;
  for (std::uint32_t object = 0; object < bodies_.size(); ++object) {
    if (bodies_[object].tree_kind != TreeKind::merged || !sources_[object].changed) continue;
    evicted.resize(bodies_.size());
    evicted[object] = true;
    bodies_[object].tree_kind = TreeKind::none;
  }
  if (!evicted.empty()) erase_objects(tree_.trees[merged_tree_], evicted);
}

void Geometry::build_instances(const SceneData& scene, bool still) {
  struct Task {
    std::uint32_t tree;
    TreePart part;
    bool refit;
  };
  std::vector<Task> tasks;
  const std::size_t old_count = tree_.instances.size();
  tree_.instances.clear();
  if (merged_tree_ != no_index) tree_.instances.push_back({.origin = merged_origin_, .tree = merged_tree_});

  for (std::uint32_t object = 0; object < bodies_.size(); ++object) {
    ObjectGeometry& body = bodies_[object];
    Source& source = sources_[object];
    const TreeKind was = std::exchange(
        body.tree_kind, body.tree_kind == TreeKind::merged ? TreeKind::merged : unmerged_kind(scene, object));
    const bool changed = std::exchange(source.changed, false);
    if (body.tree_kind != TreeKind::own || was != TreeKind::own) drop_tree(source.own_tree);
    if (body.tree_kind == TreeKind::none || body.tree_kind == TreeKind::merged) continue;

    Instance instance{.origin = body.world.translation, .object = object};
    if (body.tree_kind == TreeKind::sphere) {
      instance.to_local = glm::inverse(body.world.linear * double{sphere_of(scene.meshes[source.mesh])->radius});
      if (instance.to_local == dmat3(instance.to_local[0][0])) instance.shrink = std::max(instance.to_local[0][0], 0.0);
    } else if (body.tree_kind == TreeKind::shared) {
      instance.to_local = glm::inverse(body.world.linear);
      std::uint32_t& tree = mesh_trees_[source.mesh.index];
      if (tree == no_index) tasks.push_back({tree = new_tree(), {0, body.positions, body.mesh->indices}, false});
      instance.tree = tree;
    } else {
      const bool built = source.own_tree != no_index;
      instance.tree = source.own_tree = built ? source.own_tree : new_tree();
      const TreePart part{0, body.positions, body.mesh->indices, {body.world.linear}};
      if (changed || !built || (still && !settled_)) tasks.push_back({instance.tree, part, built && !still});
    }
    body.instance = static_cast<std::uint32_t>(tree_.instances.size());
    tree_.instances.push_back(instance);
  }
  tbb::parallel_for(std::size_t{0}, tasks.size(), [&](std::size_t index) {
    const Task& task = tasks[index];
    if (task.refit) return refit_tree(tree_.trees[task.tree], {&task.part, 1});
    tree_.trees[task.tree] = build_tree({&task.part, 1});
  });
  fit_top_level(scene, still || tree_.instances.size() != old_count);
}

void Geometry::fit_top_level(const SceneData& scene, bool rebuild) {
  std::vector<Aabb> boxes;
  for (const Instance& instance : tree_.instances) {
    if (instance.tree == no_index) {
      const dmat3 rows = glm::transpose(bodies_[instance.object].world.linear);
      const dvec3 reach = dvec3(glm::length(rows[0]), glm::length(rows[1]), glm::length(rows[2])) *
                          double{sphere_of(scene.meshes[sources_[instance.object].mesh])->radius};
      boxes.push_back({instance.origin - reach, instance.origin + reach});
    } else {
      const Box3 box = bounds_of(tree_.trees[instance.tree].nodes);
      const bool shared = instance.object != no_index && bodies_[instance.object].tree_kind == TreeKind::shared;
      const Affine to_world = shared ? bodies_[instance.object].world : Affine{.translation = instance.origin};
      boxes.push_back(to_world * Aabb{box.min, box.max});
    }
  }
  if (rebuild) tree_.origin = median_center(boxes);
  std::vector<Box3> leaves;
  for (const Aabb& box : boxes) leaves.push_back({box.min - tree_.origin, box.max - tree_.origin});
  if (!rebuild && !is_worn_out(fit_boxes(tree_.nodes, leaves), top_cost_when_built_)) return;
  tree_.nodes = build_nodes(leaves);
  top_cost_when_built_ = fit_boxes(tree_.nodes, leaves);
}

std::uint32_t Geometry::new_tree() {
  if (free_trees_.empty()) {
    tree_.trees.emplace_back();
    return static_cast<std::uint32_t>(tree_.trees.size() - 1);
  }
  const std::uint32_t tree = free_trees_.back();
  free_trees_.pop_back();
  return tree;
}

void Geometry::drop_tree(std::uint32_t& tree) {
  if (tree == no_index) return;
  tree_.trees[tree] = {};
  free_trees_.push_back(std::exchange(tree, no_index));
}

}  // namespace rushlight::trace
