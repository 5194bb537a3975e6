#include "realtime/reflective_shadows/reflective_shadows.hpp"

#include <algorithm>

#include "optics/color.h"
#include "realtime/reflective_shadows/patches.h"
#include "realtime/view.hpp"
#include "shaders/realtime.hpp"

namespace rushlight::realtime {
namespace {

constexpr std::size_t max_reflective_maps = 4;
constexpr int map_side = PATCHES_ACROSS * PATCH_TEXELS;
constexpr double nanoseconds_per_probe = 0.5;
constexpr double widest_beam = radians(78);
constexpr double sunlit_half_width = 16;  // Metres, round a point ahead of the camera.

/// In pixels. It keeps to between 100 and 250 rows of probes, from 240p to 4K.
int probe_spacing_for(int height) {
  return height < 300 ? 2 : height < 900 ? 4 : height < 1500 ? 6 : 10;
}

/// The lux that a light could bounce to the eye, roughly.
float bounce_relevance(const WorldLight& light, const Projection& camera) {
  const float strength = optics::luminance(light.strength);
  if (light.kind == LightKind::directional) return strength;
  const vec3 offset = light.position - camera.origin;
  return strength * (1 - std::cos(light.outer_angle)) / (4 + glm::dot(offset, offset));
}

Projection projection_from(const WorldLight& light, const Job& job) {
  const dmat3 axes = optics::basis_around(light.direction);
  Projection projection{.origin = light.position,
                        .axes = axes,
                        .size = {map_side, map_side},
                        .center = dvec2(map_side / 2.0),
                        .unseen_layers = light.unseen_layers};
  if (light.kind == LightKind::spot) {
    // The map turns with the light, so that its texels keep their places in the beam.
    const dvec3 across = optics::normalize_or(glm::cross(light.direction, light.up), axes[0]);
    projection.axes = {across, glm::cross(axes[2], across), axes[2]};
    projection.focal = projection.center / std::tan(std::clamp<double>(light.outer_angle, 1e-4, widest_beam));
    projection.near_plane = std::max(light.radius, 1e-3f);
    return projection;
  }
  const Aabb scene = job.scene.bounds();
  const double radius = scene.empty() ? 1 : glm::length(scene.half_size()) + 1e-6;
  const double half_width = std::min(radius, sunlit_half_width);
  const double patch = 2 * half_width / PATCHES_ACROSS;
  const dvec3 ahead = job.projection.origin + job.projection.axes[2] * (half_width / 2);
  projection.origin =
      radius == half_width && !scene.empty() ? scene.center() : axes * (glm::round(ahead * axes / patch) * patch);
  projection.focal = projection.center / half_width;
  projection.near_plane = -1e4 * half_width;
  projection.far_plane = 4 * half_width;
  projection.orthographic = true;
  return projection;
}

}  // namespace

std::vector<ReflectiveShadowMap> add_reflective_shadow_maps(gpu::FrameGraph& graph, const World& world,
                                                            Rasterizer rasterizer, const Job& job,
                                                            const Lights& lights) {
  std::vector<std::pair<float, std::uint32_t>> ranked;
  const auto placed = [&](std::uint32_t slot) {
    return job.environment.through_air(placed_for(job.projection, job.scene.lights.at(slot)->world));
  };
  const auto consider = [&](std::uint32_t slot) {
    const WorldLight light = placed(slot);
    if ((light.kind != LightKind::spot && light.kind != LightKind::directional) || light.strength == vec3(0)) return;
    ranked.emplace_back(light.on_camera ? -1e30f : -bounce_relevance(light, job.projection), slot);
  };
  job.scene.lights.for_each([&](LightId id, const LightRecord&) { consider(id.index); });
  std::ranges::sort(ranked);
  ranked.resize(std::min(ranked.size(), max_reflective_maps));

  std::vector<ReflectiveShadowMap> reflective_maps;
  for (const auto& [rank, slot] : ranked) {
    const WorldLight light = placed(slot);
    const Projection projection = projection_from(light, job);
    const Visibility lit =
        add_visibility(graph, world, rasterizer, projection, STATIC_CASTER | DYNAMIC_CASTER, nullptr, "bounce");
    reflective_maps.push_back({slot, graph.buffer(sizeof(LitPatch) * PATCHES_ACROSS * PATCHES_ACROSS)});
    graph.compute(shaders::make_patches)
        .variant(world.texture_pools)
        .read(world, lit, lights)
        .write(reflective_maps.back().patches)
        .constants(make_view(projection), vec3(projection.origin - job.projection.origin),
                   light.strength * job.settings.light_scale, slot)
        .cover(projection.size);
  }
  return reflective_maps;
}

gpu::ImageId add_patch_light(gpu::FrameGraph& graph, std::span<const ReflectiveShadowMap> reflective_maps,
                             const Surfaces& surfaces, Quality quality, gpu::ImageId gathered) {
  graph.section("bounce");
  const Size size = surfaces.light.size;
  const int spacing = probe_spacing_for(size.height) * (quality == Quality::high ? 1 : 2);
  const Size cells = divide_up(size, spacing);
  const ProbeGrid grid{{cells.width, cells.height}, spacing};
  const auto count = static_cast<std::uint32_t>(cells.width * cells.height);
  const gpu::BufferId probes = graph.buffer(std::size_t{PROBE_BYTES} * count);
  graph.compute(shaders::place_probes).read(surfaces).write(probes).constants(surfaces.view, grid).cover(cells);
  for (const ReflectiveShadowMap& reflective_map : reflective_maps) {
    graph.compute(shaders::gather_patches)
        .read(reflective_map.patches)
        .write(probes)
        .constants(count)
        .cost(nanoseconds_per_probe)
        .cover(count);
  }
  const gpu::ImageId indirect_light = gathered ? gathered : graph.image(gpu::Format::rgba32f, size);
  graph.compute(shaders::interpolate_probes)
      .read(probes, surfaces)
      .write("indirect_light", indirect_light)
      .constants(surfaces.view, grid, gathered ? 1u : 0u)
      .cover(size);
  return indirect_light;
}

}  // namespace rushlight::realtime
