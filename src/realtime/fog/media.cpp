#include "realtime/fog/media.hpp"

#include <algorithm>

#include "realtime/fog/records.h"
#include "scene/scene_data.hpp"

namespace rushlight::realtime {
namespace {

// Each sample of light in fog looks at every volume.
constexpr std::size_t max_volumes = 16;

/// In pixels. From 720p to 4K it keeps to about 400 rows, which is as fine as a beam's edge needs.
int cell_side_for(int height) {
  return height < 900 ? 2 : height < 1500 ? 3 : 5;
}

std::vector<const WorldFog*> nearest_volumes(const Job& job) {
  std::vector<const WorldFog*> volumes;
  const dvec3 eye = job.projection.origin;
  job.scene.fogs.for_each([&](auto, const FogRecord& record) {
    const WorldFog& fog = record.world;
    if (fog.density > 0 && within_reach(eye, job.settings.fog_distance, fog.bounds)) volumes.push_back(&fog);
  });
  std::ranges::stable_sort(volumes, {}, [&](const WorldFog* fog) {
    return glm::distance(eye, glm::clamp(eye, fog->bounds.min, fog->bounds.max));
  });
  volumes.resize(std::min(volumes.size(), max_volumes));
  return volumes;
}

}  // namespace

Media add_media(gpu::FrameGraph& graph, const Job& job) {
  const SettingValues& settings = job.settings;
  std::vector<Medium> media{{to_glm(settings.fog_albedo), settings.fog_density, settings.fog_anisotropy}};
  std::vector<vec4> faces;
  for (const WorldFog* fog : nearest_volumes(job)) {
    media.push_back({fog->albedo, fog->density, fog->anisotropy, fog->to_own_space.linear,
                     fog->to_own_space * job.projection.origin, static_cast<std::uint32_t>(faces.size()),
                     static_cast<std::uint32_t>(fog->faces.size()), static_cast<std::uint32_t>(fog->round)});
    for (const auto& [normal, offset] : fog->faces) faces.emplace_back(normal, offset);
  }
  if (media.size() == 1 && settings.fog_density == 0) media.clear();
  const FogHeader header{static_cast<std::uint32_t>(media.size()),
                         static_cast<float>(settings.fog_height - job.projection.origin.y), settings.fog_falloff,
                         settings.fog_distance, cell_side_for(job.projection.size.height)};
  return {graph.upload(gpu::with_header(header, media)), graph.upload(gpu::bytes_of(faces)), !media.empty(),
          media.size() > 1, header.cell};
}

}  // namespace rushlight::realtime
