#include "gpu_scene/assets/meshes.hpp"

#include "gpu_scene/assets/mesh_words.hpp"

namespace rushlight::gpu_scene {
namespace {

// A recut takes the mesh back to a draft of a tree, which costs more than rough meshlets do. So it waits for a lull.
constexpr int frames_before_recut = 60;
constexpr double triangles_cut_in_a_millisecond = 1500;

/// The tree of a posed mesh has no draft, so it would be built twice.
bool is_worth_drafting(const Mesh& mesh) {
  return mesh.indices.size() / 3 > most_triangles_without_draft && mesh.joints.empty() && mesh.morph_targets.empty();
}

}  // namespace

Meshes::Changes Meshes::update(gpu::FrameGraph& graph, const SceneData& scene, bool takes_drafts) {
  Changes changes;
  resident_.resize(scene.meshes.capacity());
  while (log_.capacity() < resident_.size()) log_.add(true);
  scene.meshes.for_each_change(cursor_, [&](std::uint32_t slot, const MeshRecord*) {
    release(slot);
    changes.replaced.push_back(slot);
  });

  std::vector<std::shared_ptr<const MeshletCut>> cuts(changes.replaced.size());
  tbb::parallel_for(std::size_t{0}, cuts.size(), [&](std::size_t index) {
    const MeshRecord* record = scene.meshes.at(changes.replaced[index]);
    if (!record || record->mesh.indices.empty()) return;
    cuts[index] = std::make_shared<MeshletCut>(takes_drafts && is_worth_drafting(record->mesh)
                                                   ? cut_in_order(record->mesh, record->bounds)
                                                   : cut_compactly(record->mesh));
  });
  for (std::size_t index = 0; index < cuts.size(); ++index) {
    if (cuts[index]) send(graph, scene, changes.replaced[index], cuts[index]);
  }

  start_recuts(scene, !takes_drafts);
  backlog_.collect(!takes_drafts, [&](const Draft& draft, const std::shared_ptr<const MeshletCut>& cut) {
    release(draft.slot);
    send(graph, scene, draft.slot, cut);
    changes.recut.push_back(draft.slot);
  });
  return changes;
}

void Meshes::release(std::uint32_t slot) {
  const Resident old = std::exchange(resident_[slot], {});
  places.free(old.place);
  meshlets.free(old.meshlets);
  words.free(old.words);
  log_.log_major(slot);
}

void Meshes::send(gpu::FrameGraph& graph, const SceneData& scene, std::uint32_t slot,
                  std::shared_ptr<const MeshletCut> cut) {
  const std::shared_ptr<const Mesh>& mesh = scene.meshes.at(slot)->shared;
  const gpu::Range its_meshlets = meshlets.allocate(cut->meshlets.size());
  const gpu::Range its_words = words.allocate(lay_out_words(*mesh, *cut, 0, 0).count);
  words.write(graph, its_words, [mesh, cut](std::span<std::byte> bytes) { write_words(*mesh, *cut, bytes); });
  meshlets.write(graph, its_meshlets, [mesh, cut, its_words](std::span<std::byte> bytes) {
    write_meshlets(*mesh, *cut, its_words.first, gpu::items_in<Meshlet>(bytes));
  });

  const auto [layout, rig, count] = lay_out_words(*mesh, *cut, its_meshlets.first, its_words.first);
  Resident& resident = resident_[slot];
  resident = {places.allocate(1), its_meshlets, its_words,      layout,       rig,
              cut->sphere,        cut,          cut->triangles, cut->vertices};
  layouts.set(resident.place.first, layout);
  if (cut->is_draft) resting_.push_back(resident.draft = std::make_shared<Draft>(Draft{slot, frames_before_recut}));
}

void Meshes::start_recuts(const SceneData& scene, bool of_all) {
  std::vector<Backlog<Draft, MeshletCut>::Job> jobs;
  std::erase_if(resting_, [&](const std::weak_ptr<Draft>& resting) {
    const std::shared_ptr<Draft> draft = resting.lock();
    if (!draft) return true;
    if (draft->frames_to_rest-- > 0 && !of_all) return false;
    jobs.push_back({draft, [mesh = scene.meshes.at(draft->slot)->shared] { return cut_compactly(*mesh); },
                    static_cast<double>(resident_[draft->slot].triangles.size()) / triangles_cut_in_a_millisecond});
    return true;
  });
  backlog_.start(std::move(jobs));
}

}  // namespace rushlight::gpu_scene
