#include "realtime/world/world.hpp"

namespace rushlight::realtime {

World WorldCopy::follow(gpu::FrameGraph& graph, const SceneData& scene, bool afresh) {
  const std::vector<std::uint32_t> meshes = meshes_.follow(graph, scene);
  const std::vector<std::uint32_t> materials = materials_.follow(graph.capabilities(), scene, textures_);
  instances_.follow({scene, meshes_, materials_, ++frame_}, meshes, materials);
  if (afresh) instances_.renumber();

  const World world{.instances = instances_.table.flush(graph),
                    .details = instances_.details.flush(graph),
                    .owners = instances_.flush_owners(graph),
                    .meshes = meshes_.layouts.flush(graph),
                    .meshlets = meshes_.meshlets.flush(graph),
                    .words = meshes_.words.flush(graph),
                    .materials = materials_.table.flush(graph),
                    .textures = textures_.flush(graph, scene),
                    .frame = frame_,
                    .instance_count = instances_.table.size(),
                    .id_count = instances_.id_count(),
                    .ids_by_flag = instances_.ids_by_flag,
                    // A software driver runs every branch of the choice of pool. On a GPU one pipeline serves all
                    // scenes, so that a new size of texture compiles nothing.
                    .texture_pools = graph.capabilities().software ? textures_.pools_in_use() : ~0u,
                    .caster_changes = instances_.caster_changes,
                    .changed_instances = instances_.changed,
                    .mesh_records = &meshes_,
                    .instance_records = &instances_};
  instances_.posed.flush(graph, world.words);
  return world;
}

}  // namespace rushlight::realtime
