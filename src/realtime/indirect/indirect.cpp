#include "realtime/indirect/indirect.hpp"

#include "shaders/realtime.hpp"

namespace rushlight::realtime {
namespace {

// While the scene changes a probe remembers this many frames, so that nine tenths of a change show within 13.
constexpr float frames_while_changing = 5;
constexpr int frames_to_calm = 24;
constexpr float paths_at_rest = 512;
constexpr std::uint32_t paths_in_dispatch = 16;
// The share of the light that leaves a path's last surface which is taken to meet more surfaces, as in a room with
// a few windows.
constexpr float enclosed_share = 0.8f;
// A still can wait for longer paths.
constexpr std::uint32_t surfaces_in_short_path = 2, surfaces_in_long_path = 4;
// The noise of a probe's one path in a frame hides what more walks of the light tree would gain.
constexpr std::uint32_t most_walks_in_a_sequence = 2;
constexpr std::uint32_t paths_in_full_still = 64;
// In a small picture the filter's widest steps blur across whole walls, which only a probe with few paths is glad of.
// So a still takes no step of which fewer than this fit in its height.
constexpr int least_strides_in_height = 24;

/// In pixels. It keeps to between 100 and 250 rows of probes, from 240p to 4K.
int spacing_for(int height) {
  return height < 300 ? 2 : height < 900 ? 4 : height < 1500 ? 6 : 10;
}

ProbeGrid grid_for(const Job& job) {
  const Size size = job.projection.size;
  const int spacing = spacing_for(size.height) * (job.settings.quality == Quality::high ? 1 : 2);
  return {{divide_up(size.width, spacing), divide_up(size.height, spacing)}, spacing};
}

}  // namespace

bool ProbeCache::notices_change(const World& world, const Job& job) {
  bool changed = world.has_changed_instances || settings_seen_ != job.settings;
  if (changed) settings_seen_ = job.settings;
  changed |= job.scene.lights.catch_up(lights_seen_);
  changed |= job.scene.textures.catch_up(textures_seen_);
  changed |= job.scene.materials.catch_up(materials_seen_);
  // Spots on the camera bounce by other means, but its other lights move what the probes have gathered.
  if (const Affine pose{job.projection.axes, job.projection.origin}; std::exchange(camera_seen_, pose) != pose) {
    for (const std::uint32_t slot : job.scene.camera_lights)
      changed |= job.scene.lights.at(slot)->world.kind != LightKind::spot;
  }
  return changed;
}

void ProbeCache::trace(gpu::FrameGraph& graph, const Inputs& inputs, const Probes& probes, std::uint32_t paths) {
  const Job& job = inputs.job;
  PathRules rules = inputs.scene->rules;
  for (std::size_t index = 0; index < inputs.reflective_maps.size(); ++index)
    rules.skipped[static_cast<int>(index)] = inputs.reflective_maps[index].slot;
  if (job.elapsed_seconds) rules.walks = std::min(rules.walks, most_walks_in_a_sequence);
  if (job.settings.indirect_bounces == IndirectBounces::many) {
    rules.surfaces =
        job.elapsed_seconds || job.settings.quality == Quality::low ? surfaces_in_short_path : surfaces_in_long_path;
    rules.tail = enclosed_share;
  }
  const auto count = static_cast<std::uint32_t>(grid_.size.x * grid_.size.y);
  const std::uint32_t batch = std::min(paths, paths_in_dispatch);
  const gpu::BufferId samples = graph.buffer(sizeof(PathSample) * count * batch);
  for (std::uint32_t done = 0; done < paths; done += batch, paths_traced_ += batch) {
    graph.compute(shaders::trace_probes)
        .variant(inputs.scene->world.texture_pools)
        .read(*inputs.scene, probes.buffer, inputs.sky)
        .write(samples)
        .constants(rules, inputs.sky.factors, inputs.surfaces.view, grid_, paths_traced_, batch)
        .cost(inputs.scene->nanoseconds_per_surface * rules.surfaces)
        .cover(probes.size(), static_cast<int>(batch));

    graph.compute(shaders::update_probes).read(samples).write(probes.buffer).constants(count, batch).cover(count);
  }
}

gpu::ImageId ProbeCache::update(gpu::FrameGraph& graph, const Inputs& inputs) {
  graph.section("indirect");
  const auto& [job, world, surfaces, sky, scene, reflective_maps, round, rounds] = inputs;
  const bool afresh = !job.elapsed_seconds && round == 0;
  const ProbeGrid grid = grid_for(job);
  const std::size_t bytes = sizeof(Probe) * grid.size.x * grid.size.y;
  Probes probes{graph.buffer(bytes), grid};
  const gpu::BufferId past = graph.previous("probes", probes.buffer);
  const bool has_past = past && grid.size == grid_.size && grid.spacing == grid_.spacing;
  grid_ = grid;
  frames_unchanged_ = notices_change(world, job) ? 0 : std::min(frames_unchanged_ + 1, frames_to_calm);
  if (afresh) frames_unchanged_ = frames_to_calm;
  if (afresh) paths_traced_ = 0;

  // A few paths take nearly as long as many, so a still traces them in full dispatches, and in some rounds none.
  const std::uint32_t paths_in_still = paths_in_full_still / (job.settings.quality == Quality::low ? 2 : 1);
  const std::uint32_t due = paths_in_still * (round + 1) / rounds;
  const std::uint32_t paths =
      job.elapsed_seconds ? 1 : (due + paths_in_dispatch - 1) / paths_in_dispatch * paths_in_dispatch - paths_traced_;
  const float most_paths = afresh || !has_past || !scene        ? 0
                           : frames_unchanged_ < frames_to_calm ? frames_while_changing
                                                                : paths_at_rest;
  graph.compute(shaders::place_probes)
      .read(past ? past : graph.buffer(0), surfaces)
      .read("motions", most_paths > 0 ? surfaces.motion.vectors : graph.placeholder(gpu::Format::rgba16f))
      .write(probes.buffer)
      .constants(surfaces.view, surfaces.motion.before, grid, most_paths)
      .cover(probes.size());
  if (scene) {
    if (paths > 0) trace(graph, inputs, probes, paths);
    for (const int stride : {1, 2, 4, 8}) {
      if (!job.elapsed_seconds && stride > 1 && least_strides_in_height * stride > grid.size.y) break;
      const gpu::BufferId noisy = std::exchange(probes.buffer, graph.buffer(bytes));
      graph.compute(shaders::filter_probes)
          .read(noisy)
          .write(probes.buffer)
          .constants(surfaces.view, grid, stride, job.elapsed_seconds ? 1.0f : static_cast<float>(paths_in_still))
          .cover(probes.size());
    }
  }
  for (const ReflectiveShadowMap& reflective_map : reflective_maps) add_patch_light(graph, reflective_map, probes);

  graph.section("indirect");
  const gpu::ImageId indirect_light = graph.image(gpu::Format::rgba32f, surfaces.light.size);
  graph.compute(shaders::interpolate_probes)
      .read(probes.buffer, surfaces)
      .write("indirect_light", indirect_light)
      .constants(surfaces.view, grid)
      .cover(indirect_light);
  return indirect_light;
}

}  // namespace rushlight::realtime
