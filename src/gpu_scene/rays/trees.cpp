#include "gpu_scene/rays/trees.hpp"

#include <algorithm>
#include <numeric>

#include <tbb/parallel_for.h>
#include <tbb/parallel_for_each.h>

#include "scene/deform.hpp"

namespace rushlight::gpu_scene {
namespace {

constexpr std::uint32_t frames_to_settle = 30;

/// An assembly's parts as one mesh.
struct Joined {
  Joined() = default;
  Joined(const Assembly& assembly, const WorldCopy& world, const SceneData& scene) {
    std::vector<uvec4> triangles;
    triangles.reserve(assembly.triangles_made);
    for (const auto& [slot, part] : assembly.parts) {
      const uvec4 shift(uvec3(static_cast<std::uint32_t>(positions.size())), 0);
      for (const uvec4 triangle : world.assets.meshes[part.mesh.index].triangles)
        triangles.push_back(triangle + shift);
      const std::vector<Vec3>& own = scene.meshes[part.mesh].mesh.positions;
      positions.insert(positions.end(), own.begin(), own.end());
      instances.resize(positions.size(), slot);
    }
    tree.emplace(triangles, positions);
  }

  std::vector<Vec3> positions;
  std::vector<std::uint32_t> instances;
  std::optional<MeshTree> tree;
};

}  // namespace

Trees TreesCopy::update(gpu::FrameGraph& graph, WorldCopy& world, const SceneData& scene, dvec3 camera) {
  graph.section("changes");
  std::vector<std::uint32_t> all(frame_++ == 0 ? scene.objects.capacity() : 0);
  std::iota(all.begin(), all.end(), 0);
  if (!instance_changes_) instance_changes_ = world.instances.watch();
  for (const InstanceChange& change : instance_changes_->all()) all.push_back(change.slot);
  instance_changes_->clear();
  const std::vector<std::uint32_t> meshes = release_changed_meshes(scene);
  const Assemblies::Changes changes =
      assemblies_.update({world, scene, meshes, [&](MeshId mesh) { return of_mesh_.contains(mesh.index); }},
                         all);
  update_assemblies(graph, world, scene, changes);
  update_meshes(graph, world, scene, changes.slots);
  update_instances(graph, world, scene, changes.slots, camera);
  const auto root = [](const Top& top) { return top.range.count > 0 ? top.range.first : ABSENT; };
  return {nodes_.flush(graph),
          triangles_.flush(graph),
          roots_.flush(graph),
          {{root(settled_), root(recent_)}, camera - origin_, 1 << 12}};
}

void TreesCopy::release(std::map<std::uint32_t, Resident>& all, std::uint32_t key) {
  if (const auto old = all.extract(key)) {
    nodes_.free(old.mapped().nodes);
    triangles_.free(old.mapped().triangles);
  }
}

bool TreesCopy::is_leaf(const WorldCopy& world, std::uint32_t slot) const {
  const std::uint32_t assembly = assemblies_.number_of(slot);
  return assembly == ABSENT ? stops_rays(world, slot) : assemblies_[assembly].leader() == slot;
}

std::vector<std::uint32_t> TreesCopy::release_changed_meshes(const SceneData& scene) {
  std::vector<std::uint32_t> changed;
  scene.meshes.for_each_change(mesh_cursor_, [&](std::uint32_t slot, const MeshRecord*) {
    changed.push_back(slot);
    release(of_mesh_, slot);
    for (auto& [instance, copy] : of_posed_) {
      if (copy.mesh.index == slot) copy.mesh = {};
    }
  });
  std::ranges::sort(changed);
  return changed;
}

void TreesCopy::update_assemblies(gpu::FrameGraph& graph, const WorldCopy& world, const SceneData& scene,
                                  const Assemblies::Changes& changes) {
  for (const std::uint32_t number : changes.ended) release(of_assembly_, number);
  std::vector<Joined> made(changes.made.size());
  tbb::parallel_for(std::size_t{0}, made.size(), [&](std::size_t index) {
    made[index] = {assemblies_[changes.made[index]], world, scene};
  });
  for (std::size_t index = 0; index < made.size(); ++index) {
    auto& [positions, instances, tree] = made[index];
    Resident& resident = of_assembly_[changes.made[index]];
    resident.nodes = nodes_.allocate(tree->node_count());
    resident.triangles = triangles_.allocate(tree->triangle_count());
    const MeshTree::Packed packed = tree->pack(positions, resident.nodes.first, resident.triangles.first, instances);
    nodes_.write(graph, resident.nodes, gpu::bytes_of(packed.nodes));
    triangles_.write(graph, resident.triangles, gpu::bytes_of(packed.triangles));
  }
}

void TreesCopy::update_meshes(gpu::FrameGraph& graph, const WorldCopy& world, const SceneData& scene,
                              std::span<const std::uint32_t> slots) {
  struct Work {
    Resident* resident;
    MeshTree::Packed packed;
  };
  std::vector<Work> work;
  std::vector<std::pair<std::uint32_t, const Resident*>> users;
  for (const std::uint32_t slot : slots) {
    const ObjectRecord* object = stops_rays(world, slot) ? scene.objects.at(slot) : nullptr;
    const auto posed = of_posed_.find(slot);
    if (posed != of_posed_.end() && !(object && object->pose && posed->second.mesh == object->object.mesh))
      release(of_posed_, slot);
    const std::uint32_t assembly = assemblies_.number_of(slot);
    if (!object || assembly != ABSENT) {
      roots_.set(slot, object ? of_assembly_.at(assembly).nodes.first : ABSENT);
      continue;
    }
    Resident& resident = object->pose ? of_posed_[slot] : of_mesh_[object->object.mesh.index];
    if (!resident.mesh || resident.pose != object->pose) work.push_back({&resident});
    resident.mesh = object->object.mesh;
    resident.pose = object->pose;
    users.emplace_back(slot, &resident);
  }

  tbb::parallel_for_each(work, [&](Work& item) {
    Resident& resident = *item.resident;
    if (!resident.tree)
      resident.tree.emplace(world.assets.meshes[resident.mesh.index].triangles,
                            scene.meshes[resident.mesh].mesh.positions);
  });
  for (const auto& [resident, packed] : work) {
    if (resident->nodes.count > 0) continue;
    resident->nodes = nodes_.allocate(resident->tree->node_count());
    resident->triangles = triangles_.allocate(resident->tree->triangle_count());
  }
  tbb::parallel_for_each(work, [&](Work& item) {
    auto& [tree, mesh, pose, nodes, triangles] = *item.resident;
    const Mesh& rest = scene.meshes[mesh].mesh;
    item.packed = pose ? tree->pack(deform(rest, *pose).positions, nodes.first, triangles.first)
                       : tree->pack(rest.positions, nodes.first, triangles.first);
    if (!pose) tree.reset();
  });
  for (const auto& [resident, packed] : work) {
    nodes_.write(graph, resident->nodes, gpu::bytes_of(packed.nodes));
    triangles_.write(graph, resident->triangles, gpu::bytes_of(packed.triangles));
  }
  for (const auto& [slot, resident] : users) roots_.set(slot, resident->nodes.first);
}

void TreesCopy::update_instances(gpu::FrameGraph& graph, const WorldCopy& world, const SceneData& scene,
                                 std::span<const std::uint32_t> slots, dvec3 camera) {
  if (slots.empty()) return;
  changed_in_.resize(scene.objects.capacity());
  for (const std::uint32_t slot : slots) {
    if (!is_leaf(world, slot) || std::exchange(changed_in_[slot], frame_) != 0) continue;
    recent_.slots.push_back(slot);
    recent_.nodes.clear();
  }
  // Those that have come to rest join the settled tree, once they are enough to pay for building it.
  const auto rests = [&](std::uint32_t slot) { return frame_ == 1 || changed_in_[slot] + frames_to_settle < frame_; };
  if (frame_ == 1 ||
      static_cast<std::size_t>(std::ranges::count_if(recent_.slots, rests)) > 64 + settled_.slots.size() / 16) {
    origin_ = camera;
    std::erase_if(recent_.slots, [&](std::uint32_t slot) { return rests(slot) && (changed_in_[slot] = 0) == 0; });
    settled_.slots.clear();
    for (std::uint32_t slot = 0; slot < changed_in_.size(); ++slot) {
      if (changed_in_[slot] == 0) settled_.slots.push_back(slot);
    }
    settled_.nodes.clear();
    recent_.nodes.clear();
    fit(graph, world, scene, settled_);
  }
  fit(graph, world, scene, recent_);
}

void TreesCopy::fit(gpu::FrameGraph& graph, const WorldCopy& world, const SceneData& scene, Top& top) {
  const auto is_gone = [&](std::uint32_t slot) { return !is_leaf(world, slot) && (changed_in_[slot] = 0) == 0; };
  if (std::erase_if(top.slots, is_gone) > 0) top.nodes.clear();
  nodes_.free(std::exchange(top.range, {}));
  if (top.slots.empty()) return;
  std::vector<bvh::Box3> boxes;
  boxes.reserve(top.slots.size());
  for (const std::uint32_t slot : top.slots) {
    const ObjectRecord& object = *scene.objects.at(slot);
    const std::uint32_t assembly = assemblies_.number_of(slot);
    const Aabb bounds =
        object.mesh_to_world() * (assembly == ABSENT ? scene.local_bounds(object) : assemblies_[assembly].bounds);
    boxes.push_back({bounds.min - origin_, bounds.max - origin_});
  }
  if (top.nodes.empty() || bvh::is_worn_out(bvh::fit_boxes(top.nodes, boxes), top.cost_when_built)) {
    top.nodes = bvh::build_nodes(boxes);
    top.cost_when_built = bvh::fit_boxes(top.nodes, boxes);
  }
  top.range = nodes_.allocate(top.nodes.size());
  nodes_.write(
      graph, top.range,
      gpu::bytes_of(pack_nodes(top.nodes, top.range.first, [&](std::uint32_t leaf) { return top.slots[leaf]; })));
}

}  // namespace rushlight::gpu_scene
