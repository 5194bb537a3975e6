#include "gpu_scene/instances/earlier_positions.hpp"

#include "scene/deform.hpp"

namespace rushlight::gpu_scene {

void EarlierPositions::clear(Meshes& meshes) {
  for (const auto& [source, range] : sent_) meshes.words.free(range);
  sent_.clear();
}

std::uint32_t EarlierPositions::send(gpu::FrameGraph& graph, Meshes& meshes, const Meshes::Resident& now,
                                     const Mesh& earlier, const Pose* pose) {
  gpu::Range& range = sent_[{&now, &earlier, pose}];
  if (range.count > 0) return range.first;
  const std::vector<Vec3> posed = pose ? deform(earlier, *pose).positions : std::vector<Vec3>();
  std::vector<Vec3> positions;
  positions.reserve(now.vertices.size());
  for (const std::uint32_t vertex : now.vertices) positions.push_back((pose ? posed : earlier.positions)[vertex]);
  range = meshes.words.allocate(3 * positions.size());
  meshes.words.write(graph, range, gpu::bytes_of(positions));
  return range.first;
}

}  // namespace rushlight::gpu_scene
