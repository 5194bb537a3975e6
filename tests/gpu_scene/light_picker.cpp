#include "gpu_scene/light_picker.hpp"

#include "gpu_scene/shared_graph.hpp"
#include "shaders/ray_caster.hpp"

namespace rushlight::gpu_scene {
namespace {

void list_by_path(const std::vector<TreeEntry>& nodes, std::uint32_t index, std::uint64_t path, TreeByPath& tree) {
  const TreeEntry& node = tree[path] = nodes.at(index);
  if (node.is_leaf() || path >> 62 != 0) return;
  for (const std::uint32_t side : {0, 1}) list_by_path(nodes, node.link + side, 2 * path + side, tree);
}

}  // namespace

void LightPicker::update(const Scene& scene) {
  const Shot shot{.view = view};
  const SettingValues settings = values_of(scene.settings());
  const Job job{.scene = SceneData::of(scene),
                .shot = shot,
                .settings = settings,
                .projection = {.origin = camera},
                .elapsed_seconds = is_still ? std::nullopt : std::optional(0.02f)};
  world_.update(shared_graph(), job.scene, cursor_, is_still);
  lights_ = lights_copy_.update(shared_graph(), job);
  tree = tree_copy_.update(shared_graph(), job, world_, lights_);
}

TreeByPath LightPicker::read(const Scene& scene) {
  update(scene);
  gpu::FrameGraph& graph = shared_graph();
  const auto count = static_cast<std::uint32_t>(tree.nodes.bytes / EMITTER_NODE_BYTES);
  const gpu::BufferId entries = graph.buffer(count * sizeof(TreeEntry));
  graph.compute(shaders::read_light_tree).read(tree).write(entries).constants(count).cover(count);
  TreeByPath by_path;
  list_by_path(submit_for<TreeEntry>(graph, entries), 0, 1, by_path);
  return by_path;
}

std::vector<LuxEstimate> LightPicker::estimate(const Scene& scene, const std::vector<Receiver>& receivers,
                                               std::uint32_t samples) {
  update(scene);
  gpu::FrameGraph& graph = shared_graph();
  const auto count = static_cast<std::uint32_t>(receivers.size() * samples);
  const gpu::BufferId list = graph.upload(gpu::bytes_of(receivers)), lux = graph.buffer(count * sizeof(float));
  graph.compute(shaders::pick_lights)
      .variant(world_.latest().texture_pools)
      .read(world_.latest(), lights_, tree, list)
      .write(lux)
      .constants(samples, count)
      .cover(count);
  const std::vector<float> values = submit_for<float>(graph, lux);

  std::vector<LuxEstimate> estimates(receivers.size());
  for (std::size_t index = 0; index < values.size(); ++index) {
    LuxEstimate& estimate = estimates[index / samples];
    const double value = values[index];
    estimate.mean += value / samples;
    estimate.deviation += value * value / samples;
    estimate.dark_share += value == 0 ? 1.0 / samples : 0;
  }
  for (LuxEstimate& estimate : estimates)
    estimate.deviation = std::sqrt(std::max(estimate.deviation - estimate.mean * estimate.mean, 0.0));
  return estimates;
}

}  // namespace rushlight::gpu_scene
