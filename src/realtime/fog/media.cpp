#include "realtime/fog/media.hpp"

#include <algorithm>

#include "gpu_scene/fog/volumes.hpp"
#include "realtime/fog/records.h"

namespace rushlight::realtime {
namespace {

// Each sample of light in fog looks at every volume.
constexpr std::size_t max_volumes = 16;

/// In pixels. From 720p to 4K it keeps to about 400 rows, which is as fine as a beam's edge needs.
int cell_side_for(int height) {
  return height < 900 ? 2 : height < 1500 ? 3 : 5;
}

}  // namespace

Media add_media(gpu::FrameGraph& graph, const Job& job) {
  const SettingValues& settings = job.settings;
  std::vector<Medium> media{{to_glm(settings.fog_albedo), settings.fog_density, settings.fog_anisotropy}};
  std::vector<vec4> faces;
  std::vector<const WorldFog*> volumes = fog_volumes_of(job);
  volumes.resize(std::min(volumes.size(), max_volumes));
  for (const WorldFog* fog : volumes) media.push_back(pack_fog_volume(*fog, job.projection.origin, faces));
  const bool any = media.size() > 1 || settings.fog_density > 0;
  const FogHeader header{any ? static_cast<std::uint32_t>(media.size()) : 0,
                         static_cast<float>(settings.fog_height - job.projection.origin.y), settings.fog_falloff,
                         settings.fog_distance, cell_side_for(job.projection.size.height)};
  return {graph.upload(gpu::with_header(header, media)), graph.upload(gpu::bytes_of(faces)), any, media.size() > 1,
          header.cell};
}

}  // namespace rushlight::realtime
