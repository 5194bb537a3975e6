#include "realtime/clusters/clusters.hpp"

#include "realtime/clusters/records.h"
#include "shaders/realtime.hpp"

namespace rushlight::realtime {
namespace {

// The pool has room for this many in every tile. Tiles that find it full get the same light, more slowly.
constexpr std::uint32_t expected_lamps_in_tile = 1024;
constexpr double nanoseconds_per_tile = 25, nanoseconds_per_listed_lamp = 0.1;

/// From the size in the picture of a few of the batch.
LampDensity estimate_density(const Job& job, std::span<const std::uint32_t> slots, std::uint32_t first,
                             std::uint32_t count) {
  constexpr std::uint32_t most_samples = 64;
  const Projection& camera = job.projection;
  const std::uint32_t samples = std::min(count, most_samples);
  LampDensity density;
  for (std::uint32_t sample = 0; sample < samples; ++sample) {
    const std::uint32_t lamp = first + sample * count / samples;
    const LightRecord* record = job.scene.lights.at(slots.empty() ? lamp : slots[lamp]);
    if (!record) continue;
    const LampDensity own = density_of(placed_for(camera, record->world), camera);
    density.along_ray += own.along_ray * count / samples;
    density.at_point += own.at_point * count / samples;
  }
  return density;
}

Clusters add_batch(gpu::FrameGraph& graph, const Job& job, const Lights& lights, std::span<const std::uint32_t> slots,
                   std::uint32_t first, const Surfaces& surfaces, bool lights_the_air) {
  const std::uint32_t count = std::min(lights.slots - first, LAMPS_IN_BATCH);
  const Size size = surfaces.depths.size;
  const Size fine = divide_up(size, CLUSTER_TILE);
  const Size coarse = divide_up(size, COARSE_TILE);
  const int words = divide_up(static_cast<int>(count), 32);
  const int tile_words = std::min<int>(words, expected_lamps_in_tile / 32) * static_cast<int>(32 + CLUSTER_SLICES);
  const int taken = 4 + coarse.width * coarse.height * words;
  const int capacity = taken + std::min(fine.width * fine.height, 1 << 14) * tile_words;
  const std::array header{taken, fine.width, static_cast<int>(first), capacity};

  const Clusters clusters{graph.buffer(sizeof(ClusterTile) * fine.width * fine.height),
                          graph.buffer(sizeof(int) * capacity), estimate_density(job, slots, first, count)};
  const gpu::BufferId bounds = lights.bounds.part(first * sizeof(vec4), count * sizeof(vec4));
  graph.update(clusters.pool, std::as_bytes(std::span(header)));
  if (count == 0) {
    graph.fill(clusters.tiles);
    return clusters;
  }
  graph.compute(shaders::coarse_clusters)
      .read(bounds)
      .write(clusters.pool)
      .constants(surfaces.view, count)
      .cover(Size{words, coarse.width}, coarse.height);
  graph.compute(shaders::fine_clusters)
      .read(bounds)
      .read("depths", surfaces.depths)
      .write(clusters.tiles, clusters.pool)
      .constants(surfaces.view, count, std::uint32_t{lights_the_air})
      .cost(nanoseconds_per_tile + nanoseconds_per_listed_lamp * clusters.density.along_ray)
      .groups(fine);
  return clusters;
}

}  // namespace

LampDensity density_of(const WorldLight& lamp, const Projection& camera) {
  const double range = std::min(lamp.range, BOUNDLESS);
  const double distance = glm::distance(lamp.position, camera.origin) + 1e-30;
  const double radius = std::abs(camera.focal.y) * range / (camera.orthographic ? 1 : distance);
  const double covered = std::min(pi * radius * radius / camera.size.width / camera.size.height, 1.0);
  return {covered, covered * std::min(range / distance, 1.0)};
}

std::vector<Clusters> add_light_clusters(gpu::FrameGraph& graph, const Job& job, const Lights& lights,
                                         std::span<const std::uint32_t> slots, const Surfaces& surfaces,
                                         bool lights_the_air) {
  graph.section("clusters");
  std::vector<Clusters> batches;
  for (std::uint32_t first = 0; first == 0 || first < lights.slots; first += LAMPS_IN_BATCH) {
    batches.push_back(add_batch(graph, job, lights, slots, first, surfaces, lights_the_air));
  }
  return batches;
}

gpu::ImageId add_lamp_counts(gpu::FrameGraph& graph, std::span<const Clusters> batches, const Surfaces& surfaces) {
  const gpu::ImageId counts = graph.image(gpu::Format::r32u, surfaces.depths.size);
  graph.clear(counts);
  for (const Clusters& clusters : batches) {
    graph.compute(shaders::count_lamps)
        .read(clusters, surfaces)
        .write("counts", counts)
        .constants(surfaces.view)
        .cover(counts);
  }
  return counts;
}

}  // namespace rushlight::realtime
