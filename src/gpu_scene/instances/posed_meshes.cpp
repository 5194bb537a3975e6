#include "gpu_scene/instances/posed_meshes.hpp"

#include "gpu_scene/code/code_values.hpp"
#include "shaders/gpu_scene.hpp"

namespace rushlight::gpu_scene {

std::uint32_t PosedMeshes::pose(Meshes& meshes, std::uint32_t instance, const Meshes::Resident& rest,
                                const std::shared_ptr<const Pose>& pose) {
  // A copy has two sets of positions, for this pose and an earlier one, then normals and tangents.
  const std::uint32_t vertices = rest.rig.vertex_count;
  const auto [found, is_new] = copies_.try_emplace(instance);
  Copy& copy = found->second;
  if (is_new) copy = {meshes.places.allocate(1), meshes.words.allocate(std::size_t{8} * vertices)};
  copy.current = 1 - copy.current;
  copy.poses[copy.current] = pose;

  MeshLayout posed = rest.layout;
  posed.positions = copy.positions(copy.current, rest);
  if (rest.layout.normals != ABSENT) posed.normals = copy.words.first + 6 * vertices;
  if (rest.layout.tangents != ABSENT) posed.tangents = copy.words.first + 7 * vertices;
  add_job(rest, posed, *pose);
  meshes.layouts.set(copy.place.first, posed);
  return copy.place.first;
}

std::uint32_t PosedMeshes::positions_in(std::uint32_t instance, const Meshes::Resident& rest,
                                        const std::shared_ptr<const Pose>& earlier) {
  Copy& copy = copies_.at(instance);
  const int spare = 1 - copy.current;
  const std::uint32_t positions = copy.positions(spare, rest);
  // Only a view that has missed a pose needs one made again.
  if (std::exchange(copy.poses[spare], earlier) != earlier)
    add_job(rest, {.positions = positions, .normals = ABSENT, .tangents = ABSENT}, *earlier);
  return positions;
}

void PosedMeshes::add_job(const Meshes::Resident& rest, const MeshLayout& posed, const Pose& pose) {
  PoseJob job{.rest = rest.layout, .posed = posed, .rig = rest.rig};
  if (pose.joints.empty()) job.rig.influences = 0;
  job.joints = static_cast<std::uint32_t>(floats_.size());
  for (const glm::mat4x3& joint : pose.joints) {
    for (int column = 0; column < 4; ++column)
      floats_.insert(floats_.end(), {joint[column].x, joint[column].y, joint[column].z});
  }
  job.morphs = static_cast<std::uint32_t>(floats_.size());
  for (std::size_t target = 0; target < pose.morph_weights.size(); ++target) {
    if (pose.morph_weights[target] == 0) continue;
    floats_.insert(floats_.end(), {static_cast<float>(target), pose.morph_weights[target]});
    ++job.morph_count;
  }
  job.displacement = pose.displacement ? static_cast<std::uint32_t>(floats_.size()) : ABSENT;
  if (pose.displacement) append_displacement(*pose.displacement, floats_);
  for (std::uint32_t first = 0; first < rest.rig.vertex_count; first += POSE_GROUP_SIZE)
    groups_.emplace_back(jobs_.size(), first);
  jobs_.push_back(job);
}

void PosedMeshes::release(Meshes& meshes, std::uint32_t instance) {
  if (const auto copy = copies_.extract(instance)) {
    meshes.places.free(copy.mapped().place);
    meshes.words.free(copy.mapped().words);
  }
}

void PosedMeshes::flush(gpu::FrameGraph& graph, gpu::BufferId words,
                        const std::shared_ptr<const gpu::ShaderEditor>& code) {
  if (jobs_.empty()) return;
  const gpu::BufferId jobs = graph.upload(gpu::bytes_of(jobs_));
  const gpu::BufferId groups = graph.upload(gpu::bytes_of(groups_));
  const gpu::BufferId floats = graph.upload(gpu::bytes_of(floats_));
  graph.compute(shaders::pose)
      .edited_by(code)
      .read(jobs, groups, floats)
      .write(words)
      .constants(static_cast<std::uint32_t>(groups_.size()))
      .cover(groups_.size() * POSE_GROUP_SIZE);
  jobs_.clear();
  groups_.clear();
  floats_.clear();
}

}  // namespace rushlight::gpu_scene
