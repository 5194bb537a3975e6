#include "gpu_scene/rays/mesh_trees.hpp"

#include <algorithm>

#include <tbb/parallel_for.h>

#include "gpu_scene/rays/triangle_pairs.hpp"
#include "shaders/gpu_scene.hpp"

namespace rushlight::gpu_scene {
namespace {

constexpr double quick_triangles_in_a_millisecond = 1500, best_triangles_in_a_millisecond = 300;

TreePart tree_part(MeshId mesh, const WorldCopy& world, const SceneData& scene, std::uint32_t instance = ABSENT) {
  return {mesh.index, scene.meshes[mesh].shared, world.assets.meshes[mesh.index].cut, instance};
}

std::size_t triangles_in(std::span<const TreePart> parts) {
  std::size_t count = 0;
  for (const TreePart& part : parts) count += part.cut->triangles.size();
  return count;
}

std::vector<TreeLeaf> leaves_of(std::span<const TreePart> parts) {
  std::vector<std::vector<TreeLeaf>> by_part(parts.size());
  tbb::parallel_for(std::size_t{0}, parts.size(), [&](std::size_t part) {
    by_part[part] = pair_triangles(parts[part].cut->triangles, parts[part].mesh->positions);
    for (TreeLeaf& leaf : by_part[part]) leaf.instance = parts[part].instance;
  });
  std::vector<TreeLeaf> leaves = std::move(by_part[0]);
  for (const auto& some : std::span(by_part).subspan(1)) leaves.insert(leaves.end(), some.begin(), some.end());
  return leaves;
}

}  // namespace

std::vector<std::uint32_t> MeshTrees::update(gpu::FrameGraph& graph, const WorldCopy& world, const SceneData& scene,
                                             std::span<const std::uint32_t> slots) {
  roots_.resize(scene.objects.capacity(), ABSENT);
  const std::vector<std::uint32_t> meshes = release_changed_meshes(world);
  Assemblies::Changes changes = assemblies_.update(
      {world, scene, meshes, for_tracers_, [&](MeshId mesh) { return of_mesh_.contains(mesh.index); }}, slots);

  std::vector<Build> builds;
  for (const std::uint32_t number : changes.ended) release(of_assembly_, number);
  for (const std::uint32_t number : changes.made) {
    Build& build = builds.emplace_back(Build{&of_assembly_[number], LeafTree::Quality::best, {}, number});
    for (const auto& [slot, part] : assemblies_[number].parts) {
      build.parts.push_back(tree_part(part.mesh, world, scene, slot));
      // What has been edited once may soon be again.
      if (!for_tracers_ && scene.meshes[part.mesh].edited) build.quality = LeafTree::Quality::quick;
    }
  }
  std::vector<std::pair<std::uint32_t, const Resident*>> users;
  for (const std::uint32_t slot : changes.slots) {
    roots_[slot] = stops_rays(world, slot) ? SPHERE_ROOT : ABSENT;
    if (const Resident* resident = resident_for(world, scene, slot, builds)) users.emplace_back(slot, resident);
  }
  std::erase_if(builds, [&](const Build& one) {
    const bool is_drafted =
        world.latest().takes_drafts && !one.resident->pose && triangles_in(one.parts) > most_triangles_without_draft;
    if (is_drafted) draft(graph, one);
    return is_drafted;
  });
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
  // In real time a mesh may be replaced in every frame.
  const auto quality = for_tracers_ && !object->pose ? LeafTree::Quality::best : LeafTree::Quality::quick;
  if (!std::exchange(resident.mesh, mesh)) builds.push_back({&resident, quality, {tree_part(mesh, world, scene)}});
  if (std::exchange(resident.pose, object->pose) != object->pose) newly_posed_.push_back(slot);
  return &resident;
}

void MeshTrees::build(gpu::FrameGraph& graph, std::span<const Build> builds) {
  std::vector<std::optional<LeafTree>> trees(builds.size());
  tbb::parallel_for(std::size_t{0}, builds.size(), [&](std::size_t index) {
    trees[index].emplace(leaves_of(builds[index].parts), builds[index].quality);
  });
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
    packed[index].resize(trees[index]->shape().block_count());
    std::exchange(trees[index], {})->pack(builds[index].resident->blocks.first, packed[index]);
    builds[index].resident->root = packed[index][0][0];
  });
  for (std::size_t index = 0; index < builds.size(); ++index)
    heap.write(graph, builds[index].resident->blocks, gpu::bytes_of(std::exchange(packed[index], {})));
}

void MeshTrees::draft(gpu::FrameGraph& graph, const Build& build) {
  DraftTree tree(build.parts);
  const gpu::Range blocks = build.resident->blocks = allocate(tree.block_count());
  depth_ = std::max(depth_, tree.depth());
  heap.write(graph, blocks, [tree = std::move(tree), blocks](std::span<std::byte> bytes) {
    tree.pack(blocks.first, gpu::items_in<TreeBlock>(bytes));
  });
  waiting_.push_back(build.resident->draft = std::make_shared<Build>(build));
}

void MeshTrees::start_builds(const WorldCopy& world) {
  const auto will_be_recut = [&](const TreePart& part) {
    return part.cut->is_draft && world.assets.meshes[part.mesh_slot].cut == part.cut;
  };
  std::vector<Backlog<Build, LeafTree>::Job> jobs;
  std::erase_if(waiting_, [&](const std::weak_ptr<Build>& waiting) {
    const std::shared_ptr<Build> build = waiting.lock();
    if (!build) return true;
    const bool is_best = build->quality == LeafTree::Quality::best;
    // A quick tree is worth building twice: a mesh that is edited often would otherwise never have one.
    if (is_best && std::ranges::any_of(build->parts, will_be_recut)) return false;
    jobs.push_back({build, [copy = *build] { return LeafTree(leaves_of(copy.parts), copy.quality); },
                    static_cast<double>(triangles_in(build->parts)) /
                        (is_best ? best_triangles_in_a_millisecond : quick_triangles_in_a_millisecond)});
    return true;
  });
  backlog_.start(std::move(jobs));
}

std::vector<std::uint32_t> MeshTrees::replace_drafts(gpu::FrameGraph& graph, const WorldCopy& world) {
  // The passes of a frame must all find the same trees.
  if (std::exchange(replaced_in_frame_, world.latest().frame) == world.latest().frame) return {};
  start_builds(world);
  std::vector<std::uint32_t> slots;
  backlog_.collect(!world.latest().takes_drafts, [&](const Build& build, const std::shared_ptr<const LeafTree>& tree) {
    const gpu::Range old = build.resident->blocks;
    heap.free(old);
    const gpu::Range blocks = build.resident->blocks = allocate(tree->shape().block_count());
    depth_ = std::max(depth_, tree->shape().depth());
    heap.write(graph, blocks, [tree, blocks](std::span<std::byte> bytes) {
      tree->pack(blocks.first, gpu::items_in<TreeBlock>(bytes));
    });
    const auto follow = [&](std::uint32_t slot) {
      if (roots_[slot] != old.first || assemblies_.number_of(slot) != build.assembly) return;
      roots_[slot] = blocks.first;
      slots.push_back(slot);
    };
    for (const TreePart& part : build.parts)
      std::ranges::for_each(world.instances.users_of_mesh(part.mesh_slot), follow);
    build.resident->draft.reset();
  });
  return slots;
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

std::vector<std::uint32_t> MeshTrees::release_changed_meshes(const WorldCopy& world) {
  std::vector<std::uint32_t> changed;
  world.assets.meshes.for_each_change(mesh_cursor_, [&](std::uint32_t slot) {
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
