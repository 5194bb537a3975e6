#include "gpu_scene/rays/mesh_trees.hpp"

#include <algorithm>

#include <tbb/parallel_for.h>
#include <tbb/parallel_for_each.h>

#include "scene/deform.hpp"

namespace rushlight::gpu_scene {
namespace {

/// An assembly's parts as one mesh.
struct Joined {
  Joined() = default;
  Joined(const Assembly& assembly, const WorldCopy& world, const SceneData& scene) {
    std::vector<uvec4> triangles;
    triangles.reserve(assembly.triangles_made);
    for (const auto& [slot, part] : assembly.parts) {
      const uvec4 shift(uvec3(static_cast<std::uint32_t>(positions.size())), 0);
      for (const uvec4 triangle : world.assets.meshes[part.mesh.index].triangles) triangles.push_back(triangle + shift);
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

std::vector<std::uint32_t> MeshTrees::update(gpu::FrameGraph& graph, const WorldCopy& world, const SceneData& scene,
                                             std::span<const std::uint32_t> slots) {
  roots_.resize(scene.objects.capacity(), ABSENT);
  const std::vector<std::uint32_t> meshes = release_changed_meshes(scene);
  Assemblies::Changes changes = assemblies_.update(
      {world, scene, meshes, sphere_flag_, [&](MeshId mesh) { return of_mesh_.contains(mesh.index); }}, slots);
  update_assemblies(graph, world, scene, changes);
  update_meshes(graph, world, scene, changes.slots);
  return std::move(changes.slots);
}

bool MeshTrees::is_entrance(std::uint32_t slot) const {
  const std::uint32_t assembly = assemblies_.number_of(slot);
  return assembly == ABSENT ? roots_[slot] != ABSENT : assemblies_[assembly].leader() == slot;
}

Aabb MeshTrees::bounds_of(const SceneData& scene, std::uint32_t slot) const {
  const ObjectRecord& object = *scene.objects.at(slot);
  if (roots_[slot] == SPHERE_ROOT) {
    const Affine world = object.mesh_to_world();
    const dmat3 rows = glm::transpose(world.linear);
    const dvec3 reach = dvec3(glm::length(rows[0]), glm::length(rows[1]), glm::length(rows[2])) *
                        double{std::get<Sphere>(*scene.meshes[object.object.mesh].shape).radius};
    return {world.translation - reach, world.translation + reach};
  }
  const std::uint32_t assembly = assemblies_.number_of(slot);
  return object.mesh_to_world() * (assembly == ABSENT ? scene.local_bounds(object) : assemblies_[assembly].bounds);
}

void MeshTrees::allocate(Resident& resident, const MeshTree& tree) {
  resident.nodes = nodes.allocate(tree.node_count());
  resident.triangles = triangles.allocate(tree.triangle_count());
  depth_ = std::max(depth_, tree.depth());
}

void MeshTrees::write(gpu::FrameGraph& graph, const Resident& resident, const MeshTree::Packed& packed) {
  nodes.write(graph, resident.nodes, gpu::bytes_of(packed.nodes));
  triangles.write(graph, resident.triangles, gpu::bytes_of(packed.triangles));
}

void MeshTrees::release(std::map<std::uint32_t, Resident>& all, std::uint32_t key) {
  if (const auto old = all.extract(key)) {
    nodes.free(old.mapped().nodes);
    triangles.free(old.mapped().triangles);
  }
}

std::vector<std::uint32_t> MeshTrees::release_changed_meshes(const SceneData& scene) {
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

void MeshTrees::update_assemblies(gpu::FrameGraph& graph, const WorldCopy& world, const SceneData& scene,
                                  const Assemblies::Changes& changes) {
  for (const std::uint32_t number : changes.ended) release(of_assembly_, number);
  std::vector<Joined> made(changes.made.size());
  tbb::parallel_for(std::size_t{0}, made.size(), [&](std::size_t index) {
    made[index] = {assemblies_[changes.made[index]], world, scene};
  });
  for (std::size_t index = 0; index < made.size(); ++index) {
    auto& [positions, instances, tree] = made[index];
    Resident& resident = of_assembly_[changes.made[index]];
    allocate(resident, *tree);
    write(graph, resident, tree->pack(positions, resident.nodes.first, resident.triangles.first, instances));
  }
}

void MeshTrees::update_meshes(gpu::FrameGraph& graph, const WorldCopy& world, const SceneData& scene,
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
      roots_[slot] = object ? of_assembly_.at(assembly).nodes.first : ABSENT;
      continue;
    }
    if (world.instances.flags_of(slot) & sphere_flag_) {
      roots_[slot] = SPHERE_ROOT;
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
    if (resident->nodes.count == 0) allocate(*resident, *resident->tree);
  }
  tbb::parallel_for_each(work, [&](Work& item) {
    auto& [tree, mesh, pose, its_nodes, its_triangles] = *item.resident;
    const Mesh& rest = scene.meshes[mesh].mesh;
    item.packed = pose ? tree->pack(deform(rest, *pose).positions, its_nodes.first, its_triangles.first)
                       : tree->pack(rest.positions, its_nodes.first, its_triangles.first);
    if (!pose) tree.reset();
  });
  for (const auto& [resident, packed] : work) write(graph, *resident, packed);
  for (const auto& [slot, resident] : users) roots_[slot] = resident->nodes.first;
}

}  // namespace rushlight::gpu_scene
