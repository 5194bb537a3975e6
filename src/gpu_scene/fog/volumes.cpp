#include "gpu_scene/fog/volumes.hpp"

#include <algorithm>

#include "scene/scene_data.hpp"

namespace rushlight::gpu_scene {

std::vector<const WorldFog*> fog_volumes_of(const Job& job) {
  std::vector<const WorldFog*> volumes;
  const dvec3 eye = job.projection.origin;
  job.scene.fogs.for_each([&](auto, const FogRecord& record) {
    const WorldFog& fog = record.world;
    if (fog.density > 0 && within_reach(eye, job.settings.fog_distance, fog.bounds)) volumes.push_back(&fog);
  });
  std::ranges::stable_sort(volumes, {}, [&](const WorldFog* fog) {
    return glm::distance(eye, glm::clamp(eye, fog->bounds.min, fog->bounds.max));
  });
  return volumes;
}

bool has_soft_edges(std::span<const WorldFog* const> volumes) {
  return std::ranges::any_of(volumes, [](const WorldFog* fog) { return fog->softness > 0; });
}

Medium pack_fog_volume(const WorldFog& fog, dvec3 origin, std::vector<vec4>& faces) {
  const auto first_face = static_cast<std::uint32_t>(faces.size());
  if (fog.softness > 0) {
    faces.insert(faces.end(), fog.soft_faces.begin(), fog.soft_faces.end());
  } else {
    for (const auto& [normal, offset] : fog.faces) faces.emplace_back(normal, offset);
  }
  return {fog.albedo,
          fog.density,
          fog.anisotropy,
          fog.to_own_space.linear,
          fog.to_own_space * origin,
          first_face,
          static_cast<std::uint32_t>(fog.faces.size()),
          static_cast<std::uint32_t>(fog.round),
          fog.softness};
}

}  // namespace rushlight::gpu_scene
