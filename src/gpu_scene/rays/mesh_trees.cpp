#include "gpu_scene/rays/mesh_trees.hpp"

#include <algorithm>

#include <tbb/parallel_for.h>

#include "gpu_scene/rays/triangle_pairs.hpp"
#include "shaders/gpu_scene.hpp"

namespace rushlight::gpu_scene {
namespace {

std::vector<TreeLeaf> leaves_of(MeshId mesh, const WorldCopy& world, const SceneData& scene) {
  return pair_triangles(world.assets.meshes[mesh.index].triangles, scene.meshes[mesh].mesh.positions);
}

std::vector<TreeLeaf> leaves_of(const Assembly& assembly, const WorldCopy& world, const SceneData& scene) {
  const std::vector<std::pair<std::uint32_t, Assembly::Part>> parts(assembly.parts.begin(), assembly.parts.end());
  std::vector<std::vector<TreeLeaf>> by_part(parts.size());
  tbb::parallel_for(std::size_t{0}, parts.size(), [&](std::size_t part) {
    by_part[part] = leaves_of(parts[part].second.mesh, world, scene);
    for (TreeLeaf& leaf : by_part[part]) leaf.instance = parts[part].first;
  });
  std::vector<TreeLeaf> leaves;
  for (const std::vector<TreeLeaf>& some : by_part) leaves.insert(leaves.end(), some.begin(), some.end());
  return leaves;
}

}  // namespace

std::vector<std::uint32_t> MeshTrees::update(gpu::FrameGraph& graph, const WorldCopy& world, const SceneData& scene,
                                             std::span<const std::uint32_t> slots) {
  roots_.resize(scene.objects.capacity(), ABSENT);
  const std::vector<std::uint32_t> meshes = release_changed_meshes(scene);
  Assemblies::Changes changes = assemblies_.update(
      {world, scene, meshes, for_tracers_, [&](MeshId mesh) { return of_mesh_.contains(mesh.index); }}, slots);

  std::vector<Build> builds;
  for (const std::uint32_t number : changes.ended) release(of_assembly_, number);
  for (const std::uint32_t number : changes.made)
    builds.push_back({&of_assembly_[number], LeafTree::Quality::best,
                      [&, number] { return leaves_of(assemblies_[number], world, scene); }});
  std::vector<std::pair<std::uint32_t, const Resident*>> users;
  for (const std::uint32_t slot : changes.slots) {
    roots_[slot] = stops_rays(world, slot) ? SPHERE_ROOT : ABSENT;
    if (const Resident* resident = resident_for(world, scene, slot, builds)) users.emplace_back(slot, resident);
  }
  build(graph, builds);
  for (const auto& [slot, resident] : users) roots_[slot] = resident->blocks.first;
  return std::move(changes.slots);
}

MeshTrees::Resident* MeshTrees::resident_for(const WorldCopy& world, const SceneData& scene, std::uint32_t slot,
                                             std::vector<Build>& builds) {
  const ObjectRecord* object = stops_rays(world, slot) ? scene.objects.at(slot) : nullptr;
  const auto posed = of_posed_.find(slot);
  if (posed != of_posed_.end() && !(object && object->pose && posed->second.mesh == object->object.mesh))
    release(of_posed_, slot);
  if (!object || (for_tracers_ && world.instances.flags_of(slot) & SPHERE)) return nullptr;
  if (const std::uint32_t assembly = assemblies_.number_of(slot); assembly != ABSENT) return &of_assembly_.at(assembly);

  const MeshId mesh = object->object.mesh;
  Resident& resident = object->pose ? of_posed_[slot] : of_mesh_[mesh.index];
  // In real time a mesh may be replaced in every frame. An assembly is never built again.
  const auto quality = for_tracers_ && !object->pose ? LeafTree::Quality::best : LeafTree::Quality::quick;
  if (!std::exchange(resident.mesh, mesh))
    builds.push_back({&resident, quality, [&, mesh] { return leaves_of(mesh, world, scene); }});
  if (std::exchange(resident.pose, object->pose) != object->pose) newly_posed_.push_back(slot);
  return &resident;
}

void MeshTrees::build(gpu::FrameGraph& graph, std::span<const Build> builds) {
  std::vector<std::optional<LeafTree>> trees(builds.size());
  tbb::parallel_for(std::size_t{0}, builds.size(),
                    [&](std::size_t index) { trees[index].emplace(builds[index].leaves(), builds[index].quality); });
  for (std::size_t index = 0; index < builds.size(); ++index) {
    Resident& resident = *builds[index].resident;
    const WideTree& shape = trees[index]->shape();
    resident.blocks = allocate(shape.block_count() + (resident.pose ? shape.records().size() / words_in_block + 1 : 0));
    depth_ = std::max(depth_, shape.depth());
    if (!resident.pose) continue;
    const auto count = static_cast<std::uint32_t>(shape.block_count());
    heap.write(graph, {resident.blocks.first + count, resident.blocks.count - count}, gpu::bytes_of(shape.records()));
    resident.list = (resident.blocks.first + count) * words_in_block;
    resident.level_starts = shape.level_starts();
  }
  std::vector<std::vector<TreeBlock>> packed(builds.size());
  tbb::parallel_for(std::size_t{0}, builds.size(), [&](std::size_t index) {
    packed[index] = std::exchange(trees[index], {})->pack(builds[index].resident->blocks.first);
    builds[index].resident->root = packed[index][0][0];
  });
  for (std::size_t index = 0; index < builds.size(); ++index)
    heap.write(graph, builds[index].resident->blocks, gpu::bytes_of(std::exchange(packed[index], {})));
}

gpu::BufferId MeshTrees::flush(gpu::FrameGraph& graph, const World& world) {
  const gpu::BufferId records = heap.flush(graph);
  std::vector<std::vector<RefitJob>> rounds;  // From the leaves up.
  for (const std::uint32_t slot : std::exchange(newly_posed_, {})) {
    const Resident& resident = of_posed_.at(slot);
    const std::size_t levels = resident.level_starts.size() - 1;
    rounds.resize(std::max(rounds.size(), levels));
    for (std::size_t round = 0; round < levels; ++round) {
      const std::uint32_t end = resident.level_starts[levels - round];
      for (std::uint32_t node = resident.level_starts[levels - round - 1]; node < end; node += REFIT_GROUP_SIZE)
        rounds[round].push_back(
            {slot, resident.blocks.first, resident.list + node, std::min(end - node, REFIT_GROUP_SIZE)});
    }
  }
  for (const std::vector<RefitJob>& jobs : rounds) {
    const gpu::BufferId list = graph.stage(gpu::bytes_of(jobs));
    graph.compute(shaders::refit)
        .read(world, list)
        .write(records)
        .constants(static_cast<std::uint32_t>(jobs.size()))
        .cover(jobs.size() * REFIT_GROUP_SIZE);
  }
  return records;
}

bool MeshTrees::is_entrance(std::uint32_t slot) const {
  const std::uint32_t assembly = assemblies_.number_of(slot);
  return assembly == ABSENT ? roots_[slot] != ABSENT : assemblies_[assembly].leader() == slot;
}

const TreeNode* MeshTrees::root_of_whole_assembly(std::uint32_t slot) const {
  const std::uint32_t number = assemblies_.number_of(slot);
  const bool is_whole = number != ABSENT && assemblies_[number].triangles_left == assemblies_[number].triangles_made;
  return is_whole ? &of_assembly_.at(number).root : nullptr;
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

gpu::Range MeshTrees::allocate(std::size_t blocks, std::size_t numbered) {
  const gpu::Range range = heap.allocate(blocks);
  if (range.first + std::max(blocks, numbered) > MOST_TREE_BLOCKS)
    fail(ErrorCode::limit, "the trees for rays would take over {} GiB: use fewer triangles, or more instances",
         MOST_TREE_BLOCKS * sizeof(TreeBlock) >> 30);
  return range;
}

void MeshTrees::release(std::map<std::uint32_t, Resident>& all, std::uint32_t key) {
  if (const auto old = all.extract(key)) heap.free(old.mapped().blocks);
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

}  // namespace rushlight::gpu_scene
