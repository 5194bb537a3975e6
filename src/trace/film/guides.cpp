#include "trace/film/guides.hpp"

#include "optics/guides.h"
#include "trace/film/pixel_samples.hpp"

namespace rushlight::trace {
namespace {

struct GuideSums {
  vec3 &albedo, &normal;
  float& depth;
};

/// Adds `share` of what a camera ray shows. Blended surfaces count by their alpha.
void add_guide(const World& world, Ray ray, Hit hit, float depth, float share, const GuideSums& sums) {
  PathState state;
  vec3 tint(1);
  depth -= hit.t;  // Of the ray's origin.
  for (std::uint32_t count = 1; hit; ++count) {
    Surface surface = surface_at(world, ray, hit);
    const bool last = count == optics::MOST_GUIDE_SURFACES;
    const LobeProbabilities lobes = state.prepare_to_scatter(surface);
    tint *= state.transmittance(surface, (hit.t - ray.t_min) * glm::length(ray.direction));
    const Lobe lobe = last || surface.alpha < 1 ? LOBE_DIFFUSE : optics::guide_lobe(surface.bsdf, lobes);
    const LobeSample next =
        lobe == LOBE_DIFFUSE ? LobeSample{} : sample_lobe(surface.bsdf, lobe, vec2(0), surface.geometric_normal);
    if (next.weight != vec3(0)) {
      tint *= next.weight;
      depth += hit.t;
      state.scatter(surface, lobe, next);
      ray = surface.ray_towards(next.direction);
      ray.heeds = scattered_traits;
      hit = first_surface(world, ray);
      continue;
    }
    const float stopped = last ? share : share * surface.alpha;
    sums.albedo += tint * surface.bsdf.base.base_color * stopped;
    sums.normal += surface.bsdf.normal * stopped;
    sums.depth += (depth + hit.t) * stopped;
    share -= stopped;
    if (share <= 0) return;
    ray.t_min = hit.t;
    hit = surface_behind(world, ray, hit);
  }
}

}  // namespace

Guides draw_guides(const World& world, const Projection& projection, const TraceOptions& options) {
  Guides guides(projection.size);
  auto* albedo = reinterpret_cast<vec3*>(guides.albedo.bytes().data());
  auto* normal = reinterpret_cast<vec3*>(guides.normal.bytes().data());
  const std::span<float> depth = guides.depth.values<float>();
  const int samples = std::min(options.samples, Guides::most_samples);
  for_each_tile(world, projection, [&](Tile& tile) {
    std::array<vec2, Tile::area> points;
    for (int sample = 0; sample < samples; ++sample) {
      for (int index = 0; index < Tile::area; ++index)
        points[index] = first_square(pixel_seed(options.seed, tile.pixel(index)), sample);
      tile.trace(points);
      tile.for_each_pixel([&](int index, std::size_t place) {
        const Hit hit = tile.hit(index);
        if (!hit) return;
        add_guide(world, tile.ray(index), hit, depth_of(projection, hit), 1 / static_cast<float>(samples),
                  {albedo[place], normal[place], depth[place]});
      });
    }
  });
  return guides;
}

}  // namespace rushlight::trace
