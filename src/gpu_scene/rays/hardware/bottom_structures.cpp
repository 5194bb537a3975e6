#include "gpu_scene/rays/hardware/bottom_structures.hpp"

#include <unordered_set>

#include "shaders/gpu_scene.hpp"

namespace rushlight::gpu_scene {
namespace {

// A refit keeps the shape of the tree, which suits later poses less and less. This is a second of frames.
constexpr int poses_between_builds = 60;

BottomStructure bottom_at(const gpu::AccelerationStructure& structure, std::uint32_t first_triangle) {
  return {std::bit_cast<uvec2>(structure.address), first_triangle};
}

}  // namespace

std::vector<BottomStructure> BottomStructures::update(const Sources& sources, std::span<const std::uint32_t> slots) {
  release_stale(sources, slots);
  if (slots.empty()) return {};
  list_new_triangles(sources, slots);
  const gpu::BufferId words = sources.world.assets.meshes.words.flush(sources.graph);
  const gpu::BufferId indices = lists(sources.graph).indices;
  gpu::StructureBuilder builder(sources.graph, sources.order);
  std::vector<BottomStructure> bottoms;
  for (const std::uint32_t slot : slots) bottoms.push_back(update_instance(sources, slot, builder, words, indices));
  builder.flush();
  return bottoms;
}

BottomStructures::TriangleLists BottomStructures::lists(gpu::FrameGraph& graph) {
  return {indices_.fit(graph, triangles_.end() * sizeof(uvec3)),
          numbers_.fit(graph, triangles_.end() * sizeof(std::uint32_t))};
}

const ObjectRecord* BottomStructures::with_triangles(const Sources& sources, std::uint32_t slot) const {
  const std::uint32_t flags = sources.world.instances.flags_of(slot);
  return (flags & MASK_FLAGS) && !(flags & sphere_flag_) ? sources.scene.objects.at(slot) : nullptr;
}

// Frames in flight may still trace what is released, so this frame, which ends after them, holds it.
void BottomStructures::release_stale(const Sources& sources, std::span<const std::uint32_t> slots) {
  std::unordered_set<std::uint32_t> changed_meshes;
  sources.world.assets.meshes.for_each_change(mesh_cursor_, [&](std::uint32_t slot) {
    const auto old = of_mesh_.extract(slot);
    if (!old) return;
    changed_meshes.insert(slot);
    triangles_.free(old.mapped().triangles);
    sources.graph.hold(old.mapped().at_rest);
  });
  for (const std::uint32_t slot : slots) {
    const auto posed = posed_.find(slot);
    if (posed == posed_.end()) continue;
    const ObjectRecord* object = with_triangles(sources, slot);
    const MeshId mesh = posed->second.mesh;
    if (object && object->pose && object->object.mesh == mesh && !changed_meshes.contains(mesh.index)) continue;
    sources.graph.hold(posed->second.structure);
    posed_.erase(posed);
  }
}

void BottomStructures::list_new_triangles(const Sources& sources, std::span<const std::uint32_t> slots) {
  Meshes& meshes = sources.world.assets.meshes;
  std::vector<ListedMeshlet> listed;
  for (const std::uint32_t slot : slots) {
    const ObjectRecord* object = with_triangles(sources, slot);
    if (!object || of_mesh_.contains(object->object.mesh.index)) continue;
    const Meshes::Resident& mesh = meshes[object->object.mesh.index];
    const gpu::Range range = triangles_.allocate(mesh.triangles.size());
    of_mesh_[object->object.mesh.index] = {range};
    for (std::uint32_t triangle = 0; triangle < range.count; ++triangle) {
      const std::uint32_t number = mesh.triangles[triangle].w;
      if (number % MESHLET_SIZE == 0)
        listed.push_back({mesh.layout.first_meshlet + number / MESHLET_SIZE, range.first + triangle, number});
    }
  }
  if (listed.empty()) return;
  gpu::FrameGraph& graph = sources.graph;
  const auto [indices, numbers] = lists(graph);
  const std::array read{meshes.meshlets.flush(graph), meshes.words.flush(graph), graph.stage(gpu::bytes_of(listed))};
  graph.compute(shaders::list_triangles)
      .read(read[0], read[1], read[2])
      .write(indices, numbers)
      .constants(static_cast<std::uint32_t>(listed.size()))
      .cover(listed.size() * MESHLET_SIZE);
}

BottomStructure BottomStructures::update_instance(const Sources& sources, std::uint32_t slot,
                                                  gpu::StructureBuilder& builder, gpu::BufferId words,
                                                  gpu::BufferId indices) {
  const ObjectRecord* object = with_triangles(sources, slot);
  if (!object) {
    if (!(sources.world.instances.flags_of(slot) & sphere_flag_)) return {uvec2(0), 0};
    const std::vector<VkAabbPositionsKHR> unit{{-1, -1, -1, 1, 1, 1}};
    if (!box_) box_ = builder.build({gpu::Geometry::Kind::boxes, sources.graph.upload(gpu::bytes_of(unit)), 1});
    return bottom_at(*box_, ABSENT);
  }

  const Meshes::Resident& mesh = sources.world.assets.meshes[object->object.mesh.index];
  auto& [triangles, at_rest] = of_mesh_.at(object->object.mesh.index);
  const std::uint32_t positions =
      object->pose ? sources.world.instances.posed.positions_now(slot, mesh) : mesh.layout.positions;
  const gpu::Geometry geometry{
      .items = indices.part(triangles.first * sizeof(uvec3), triangles.count * sizeof(uvec3)),
      .count = triangles.count,
      .vertices = words.part(positions * sizeof(std::uint32_t), mesh.rig.vertex_count * sizeof(vec3)),
      .opaque = true};
  if (!object->pose) {
    if (!at_rest) at_rest = builder.build(geometry);
    return bottom_at(*at_rest, triangles.first);
  }
  Posed& posed = posed_[slot];
  if (!posed.structure) {
    posed = {object->object.mesh, object->pose, builder.build(geometry, gpu::Upkeep::refitted)};
  } else if (std::exchange(posed.pose, object->pose) != object->pose) {
    // By their slots, the instances of a crowd take turns.
    const bool is_due = (++posed.updates + slot) % poses_between_builds == 0;
    builder.update(posed.structure, geometry, is_due ? gpu::Update::rebuild : gpu::Update::refit);
  }
  return bottom_at(*posed.structure, triangles.first);
}

}  // namespace rushlight::gpu_scene
