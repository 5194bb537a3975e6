#include "gpu_scene/rays/ray_service.hpp"

#include "gpu_scene/rays/hardware/hardware_trees.hpp"

namespace rushlight::gpu_scene {
namespace {

// Enough to cross a forest. Eight such rays stay within lavapipe's limit on loops.
constexpr int most_ray_steps = 1 << 12;
// Each size of stack is a pipeline of its own, and hardly any scene needs more than the first.
constexpr int stack_sizes_apart = 32;
// Threads for a stream: about what the largest GPUs hold at once.
constexpr std::size_t threads_to_fill_a_gpu = 1 << 18;
// A stream's thread retires after so many batches, which keeps it within lavapipe's limit on loops, and lets the graph
// cut a long stream into several submissions.
constexpr std::uint32_t most_software_batches = 4, most_gpu_batches = 128;

}  // namespace

void Trees::cover_stream(gpu::Pass& pass, gpu::BufferId, std::size_t most_rays) const {
  if (structures) return pass.cost(nanoseconds_per_ray).cover(most_rays);
  const std::size_t fewest = most_rays / tops.most_batches + 1;
  const std::size_t threads = std::max(fewest, std::min(most_rays, threads_to_fill_a_gpu));
  pass.cost(nanoseconds_per_ray * static_cast<double>(most_rays) / static_cast<double>(threads)).cover(threads);
}

Trees RayService::trees(gpu::FrameGraph& graph, WorldCopy& world, const SceneData& scene, dvec3 origin) {
  graph.section("changes");
  if (takes_ray_queries(graph.capabilities(), scene.settings)) return hardware_trees(graph, world, scene, origin);
  hardware_.reset();
  const std::vector<std::uint32_t> changed = meshes_.update(graph, world, scene, changes_.take(world, scene));
  const TopLevel::Sources sources{graph, world, scene, meshes_, origin};
  for (TopLevel* top : {&opaque_, &translucent_}) write_roots(world, top->update(sources, changed));
  write_roots(world, changed);
  write_roots(world, meshes_.replace_drafts(graph, world));

  // A ray's stack has at most an entry for each node on its way down, and one more for an instance.
  const int depth = std::max(opaque_.depth(), translucent_.depth()) + 1 + meshes_.depth();
  Trees trees{.tops = {.roots = {opaque_.roots(), translucent_.roots()},
                       .leaves = {opaque_.leaves(), translucent_.leaves()},
                       .origins = {origin - opaque_.origin(), origin - translucent_.origin()},
                       .origin = far_point(origin),
                       .most_steps = most_ray_steps,
                       .most_batches = graph.capabilities().software ? most_software_batches : most_gpu_batches},
              .stack_size = static_cast<std::uint32_t>((depth / stack_sizes_apart + 1) * stack_sizes_apart),
              .features = TREES_HAVE_CUTOUTS | TREES_HAVE_INSTANCES};
  trees.tops.trees_by_kind = {opaque_.trees(), translucent_.trees() << 2, opaque_.trees(), translucent_.trees() << 2};
  // Real time keeps one variant, so that no edit makes a frame wait for the compiler.
  if (for_tracers_ && graph.capabilities().software && !specializes_in_software) {
    trees.features |= TREES_HAVE_SPHERES;
  } else if (for_tracers_) {
    trees.features = TREES_TAKE_TWO_NODES | (world.latest().has(SPHERE) ? TREES_HAVE_SPHERES : 0) |
                     (world.latest().has(MASKED) ? TREES_HAVE_CUTOUTS : 0) |
                     (bypass_instances(sources, trees.tops) ? 0 : TREES_HAVE_INSTANCES);
  }
  trees.nodes = meshes_.flush(graph, world.latest());
  trees.roots = roots_.flush(graph);
  return trees;
}

bool RayService::bypass_instances(const TopLevel::Sources& sources, TreeTops& tops) {
  std::vector<std::uint32_t> slots;
  if (!opaque_.list_few(sources, TREE_WIDTH, slots) || !translucent_.list_few(sources, TREE_WIDTH, slots) ||
      slots.empty() || slots.size() > TREE_WIDTH)
    return false;
  const Affine world = sources.scene.objects.at(slots[0])->mesh_to_world();
  if (!(std::abs(glm::determinant(world.linear)) > LEAST_DETERMINANT)) return false;
  TreeBlock roots{};
  uvec4 trees_by_kind(0);
  for (std::uint32_t tree = 0; tree < slots.size(); ++tree) {
    const TreeNode* root = meshes_.root_of_whole_assembly(slots[tree]);
    if (!root || sources.scene.objects.at(slots[tree])->mesh_to_world() != world) return false;
    roots[tree] = *root;
    trees_by_kind |= uvec4(glm::notEqual(RAY_KINDS & sources.world.instances.flags_of(slots[tree]), uvec4(0))) << tree;
  }

  if (bypass_block_.count == 0) bypass_block_ = meshes_.allocate(1);
  if (!std::ranges::equal(std::as_bytes(std::span(bypass_roots_)), std::as_bytes(std::span(roots))))
    meshes_.heap.write(sources.graph, bypass_block_, std::as_bytes(std::span(roots)));
  bypass_roots_ = roots;
  tops.roots[0] = bypass_block_.first;
  tops.trees_by_kind = trees_by_kind;
  tops.origins[0] = sources.camera - world.translation;
  tops.to_trees = glm::inverse(world.linear);
  return true;
}

Trees RayService::hardware_trees(gpu::FrameGraph& graph, WorldCopy& world, const SceneData& scene, dvec3 origin) {
  if (!hardware_) hardware_ = std::make_shared<HardwareTrees>(for_tracers_ ? SPHERE : 0);
  graph.hold(hardware_);
  return {.tops = {.origin = far_point(origin), .most_steps = most_ray_steps},
          .features = for_tracers_ && world.latest().has(SPHERE) ? TREES_HAVE_SPHERES : 0,
          .structures = hardware_->update(graph, world, scene, origin)};
}

void RayService::write_roots(const WorldCopy& world, std::span<const std::uint32_t> slots) {
  for (const std::uint32_t slot : slots) {
    const bool is_opaque = (world.instances.flags_of(slot) & OPAQUE) != 0;
    // Only a settled tree has leaves that are out of date.
    const bool is_settled = meshes_.is_entrance(slot) && !(is_opaque ? opaque_ : translucent_).is_recent(slot);
    const std::uint32_t top = (is_opaque ? 0 : 2) + (is_settled ? 0 : 1);
    roots_.set(slot, meshes_.root_of(slot) | top << TOP_TREE_SHIFT);
  }
}

}  // namespace rushlight::gpu_scene
