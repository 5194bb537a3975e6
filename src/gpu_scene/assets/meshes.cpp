#include "gpu_scene/assets/meshes.hpp"

#include <tbb/parallel_for.h>

namespace rushlight::gpu_scene {

std::vector<std::uint32_t> Meshes::update(gpu::FrameGraph& graph, const SceneData& scene) {
  std::vector<std::uint32_t> changed;
  resident_.resize(scene.meshes.capacity());
  scene.meshes.for_each_change(cursor_, [&](std::uint32_t slot, const MeshRecord*) {
    const Resident old = std::exchange(resident_[slot], {});
    places.free(old.place);
    meshlets.free(old.meshlets);
    words.free(old.words);
    changed.push_back(slot);
  });
  if (changed.empty()) return changed;

  std::vector<PackedMesh> all(changed.size());
  tbb::parallel_for(std::size_t{0}, changed.size(), [&](std::size_t index) {
    if (const MeshRecord* record = scene.meshes.at(changed[index])) all[index] = pack_mesh(record->mesh);
  });
  for (std::size_t index = 0; index < changed.size(); ++index) {
    PackedMesh packed = std::move(all[index]);
    if (packed.meshlets.empty()) continue;
    const gpu::Range its_meshlets = meshlets.allocate(packed.meshlets.size());
    const gpu::Range its_words = words.allocate(packed.words.size());
    packed.move_to(its_meshlets.first, its_words.first);
    meshlets.write(graph, its_meshlets, gpu::bytes_of(packed.meshlets));
    words.write(graph, its_words, gpu::bytes_of(packed.words));
    resident_[changed[index]] = {places.allocate(1),
                                 its_meshlets,
                                 its_words,
                                 packed.layout,
                                 packed.rig,
                                 packed.sphere,
                                 std::move(packed.triangles),
                                 std::move(packed.vertices)};
    layouts.set(resident_[changed[index]].place.first, packed.layout);
  }
  return changed;
}

}  // namespace rushlight::gpu_scene
