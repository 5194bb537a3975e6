#include "realtime/fog/media.hpp"

#include <algorithm>
#include <bit>

#include "gpu_scene/fog/volumes.hpp"
#include "realtime/fog/records.h"

namespace rushlight::realtime {
namespace {

/// In pixels. From 720p to 4K it keeps to about 400 rows, which is as fine as a beam's edge needs.
int cell_side_for(int height) {
  return height < 900 ? 2 : height < 1500 ? 3 : 5;
}

/// Sorts the volumes into the order of their leaves, and appends the nodes over them. The first is medium `first`.
void build_fog_tree(std::span<const WorldFog*> volumes, std::size_t first, dvec3 origin, std::vector<FogNode>& nodes) {
  Aabb box = volumes.front()->bounds;
  for (const WorldFog* fog : volumes) box = {glm::min(box.min, fog->bounds.min), glm::max(box.max, fog->bounds.max)};
  constexpr double rounding_share = 1e-5;
  const double margin = rounding_share * (glm::distance(box.center(), origin) + glm::length(box.half_size()));
  const std::size_t own = nodes.size();
  nodes.push_back({box.min - origin - margin, volumes.size() == 1 ? static_cast<std::uint32_t>(first) : 0,
                   box.max - origin + margin});
  if (volumes.size() > 1) {
    const dvec3 size = box.half_size();
    const int axis = size.x >= std::max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
    const std::size_t half = volumes.size() / 2;
    std::ranges::nth_element(volumes, volumes.begin() + static_cast<std::ptrdiff_t>(half), {},
                             [&](const WorldFog* fog) { return fog->bounds.center()[axis]; });
    build_fog_tree(volumes.first(half), first, origin, nodes);
    build_fog_tree(volumes.subspan(half), first + half, origin, nodes);
  }
  nodes[own].after = static_cast<std::uint32_t>(nodes.size());
}

}  // namespace

Media add_media(gpu::FrameGraph& graph, const Job& job) {
  const SettingValues& settings = job.settings;
  std::vector<Medium> media{{to_glm(settings.fog_albedo), settings.fog_density, settings.fog_anisotropy}};
  std::vector<const WorldFog*> volumes = fog_volumes_of(job);
  std::vector<FogNode> nodes;
  if (!volumes.empty()) build_fog_tree(volumes, 1, job.projection.origin, nodes);
  std::vector<vec4> faces;
  for (const FogNode& node : nodes)
    std::ranges::copy(std::bit_cast<std::array<vec4, 2>>(node), std::back_inserter(faces));
  for (const WorldFog* fog : volumes) media.push_back(pack_fog_volume(*fog, job.projection.origin, faces));
  const bool any = media.size() > 1 || settings.fog_density > 0;
  const FogHeader header{any ? static_cast<std::uint32_t>(media.size()) : 0,
                         static_cast<float>(settings.fog_height - job.projection.origin.y),
                         settings.fog_falloff,
                         settings.fog_distance,
                         cell_side_for(job.projection.size.height),
                         static_cast<std::uint32_t>(nodes.size())};
  const std::uint32_t kind = volumes.empty() ? 0 : has_soft_edges(volumes) ? SOFT_FOG_VOLUMES : HARD_FOG_VOLUMES;
  return {graph.upload(gpu::with_header(header, media)), graph.upload(gpu::bytes_of(faces)), any, kind, header.cell,
          std::sqrt(static_cast<double>(media.size()))};
}

}  // namespace rushlight::realtime
