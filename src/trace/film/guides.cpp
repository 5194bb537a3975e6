#include "trace/film/guides.hpp"

#include "optics/color.h"
#include "optics/guides.h"
#include "trace/film/pixel_samples.hpp"

namespace rushlight::trace {
namespace {

struct GuideSums {
  vec3 &albedo, &normal;
  float &depth, &emission;
};

/// Adds `share` of what a camera ray shows, whose origin is at `depth`. Blended surfaces count by their alpha.
void add_guide(const Lighting& lighting, Ray ray, Hit hit, float depth, float share, const GuideSums& sums) {
  const World& world = lighting.world;
  PathState state;
  vec3 tint(1);
  for (std::uint32_t count = 1;; ++count) {
    const RayEmission emission = emission_along(lighting, state, ray, hit);
    sums.emission += optics::luminance(tint * (emission.lamps + vec3(emission.end))) * share;
    if (!hit) return;
    Surface surface = surface_at(world, ray, hit);
    const bool last = count == optics::MOST_GUIDE_SURFACES;
    const LobeProbabilities lobes = state.prepare_to_scatter(surface);
    tint *= state.transmittance(surface, (hit.t - ray.t_min) * glm::length(ray.direction));
    sums.emission += optics::luminance(tint * surface.emission) * share * surface.alpha;
    const Lobe lobe = last || surface.alpha < 1 ? LOBE_DIFFUSE : optics::guide_lobe(surface.bsdf, lobes);
    const LobeSample next =
        lobe == LOBE_DIFFUSE ? LobeSample{} : sample_lobe(surface.bsdf, lobe, vec2(0), surface.geometric_normal);
    if (next.weight != vec3(0)) {
      tint *= next.weight;
      depth += hit.t;
      state.scatter(surface, lobe, next);
      state.redirect(ray, surface.ray_towards(next.direction));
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

Guides draw_guides(const Lighting& lighting, Moments& moments, const TraceOptions& options) {
  Guides guides(moments.go_to(0).projection.size);
  auto* albedo = reinterpret_cast<vec3*>(guides.albedo.bytes().data());
  auto* normal = reinterpret_cast<vec3*>(guides.normal.bytes().data());
  const std::span<float> depth = guides.depth.values<float>(), emission = guides.emission.values<float>();
  const int samples = std::min(options.samples, Guides::most_samples);
  const int together = moments.are_many() ? 1 : samples;
  for (int first = 0; first < samples; first += together) {
    const Projection& projection = moments.go_to_sample(first);
    for_each_tile(lighting.world, projection, [&](Tile& tile) {
      std::array<vec2, Tile::area> points;
      for (int sample = first; sample < first + together; ++sample) {
        for (int index = 0; index < Tile::area; ++index)
          points[index] = first_square(pixel_seed(options.seed, tile.pixel(index)), sample);
        tile.trace(points, options.seed, sample);
        tile.for_each_pixel([&](int index, std::size_t place) {
          add_guide(lighting, tile.ray(index), tile.hit(index), depth_of(projection, {.t = 0}),
                    1 / static_cast<float>(samples), {albedo[place], normal[place], depth[place], emission[place]});
        });
      }
    });
  }
  return guides;
}

}  // namespace rushlight::trace
