#include "gpu_scene/world.hpp"

#include <algorithm>

namespace rushlight::gpu_scene {

void WorldCopy::update_code(const SceneData& scene) {
  const bool cuts_holes = assets.materials.code_values.any_cuts_holes();
  if (scene.shaders.catch_up(shader_cursor_) || (code_ && code_->cuts_holes != cuts_holes))
    code_ = scene.shaders.size() > 0 ? std::make_shared<const CodeProgram>(scene, cuts_holes) : nullptr;
}

World WorldCopy::update(gpu::FrameGraph& graph, const SceneData& scene, WorldCursor& view, bool afresh) {
  const bool takes_drafts = view.is_in_hurry && frame_ > 0;
  instances.update(scene, assets, assets.update(graph, scene, takes_drafts));
  if (afresh) instances.renumber();
  update_code(scene);

  view.moment = ++frame_;
  if (!view.changes) view.changes = instances.watch();
  if (!afresh) instances.record_motion(graph, view.changes->all(), assets.meshes, frame_);
  instances.list_caster_changes(view.changes->all(), view.caster_changes);

  const BillboardSets billboards = billboards_.update(graph, scene, assets.textures);
  const World world{.instances = instances.table.flush(graph),
                    .details = instances.details.flush(graph),
                    .owners = instances.flush_owners(graph),
                    .meshes = assets.meshes.layouts.flush(graph),
                    .meshlets = assets.meshes.meshlets.flush(graph),
                    .words = assets.meshes.words.flush(graph),
                    .materials = assets.materials.table.flush(graph),
                    .textures = assets.textures.flush(graph, scene),
                    .decals = decals_.update(graph, scene),
                    .billboards = billboards,
                    .frame = frame_,
                    .instance_count = instances.table.size(),
                    .id_count = instances.id_count(),
                    .ids_by_flag = instances.ids_by_flag,
                    .texture_pools = assets.textures.variant(graph.capabilities()),
                    .has_masked_lights = scene.masked_lights > 0,
                    .caster_changes = view.caster_changes,
                    .has_changed_instances = !std::ranges::all_of(view.changes->all(), &InstanceChange::is_only_recut),
                    .takes_drafts = takes_drafts,
                    .code = code_};
  view.changes->clear();
  instances.posed.flush(graph, world.words, world.code);
  return latest_ = world;
}

}  // namespace rushlight::gpu_scene
