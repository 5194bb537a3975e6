#include "trace/film/guides.hpp"

#include "trace/film/pixel_samples.hpp"

namespace rushlight::trace {

Guides draw_guides(const World& world, const Projection& projection, const TraceOptions& options) {
  Guides guides(projection.size);
  auto* albedo = reinterpret_cast<vec3*>(guides.albedo.bytes().data());
  auto* normal = reinterpret_cast<vec3*>(guides.normal.bytes().data());
  const std::span<float> depth = guides.depth.values<float>();
  const int samples = std::min(options.samples, Guides::most_samples);
  const float share = 1 / static_cast<float>(std::max(samples, 1));
  for_each_tile(world, projection, [&](Tile& tile) {
    std::array<vec2, Tile::area> points;
    for (int sample = 0; sample < samples; ++sample) {
      for (int index = 0; index < Tile::area; ++index)
        points[index] = Sampler(pixel_seed(options.seed, tile.pixel(index)), sample).square();
      tile.trace(points);
      tile.for_each_pixel([&](int index, std::size_t place) {
        if (!tile.hit(index)) return;
        const Surface surface = surface_at(world, tile.ray(index), tile.hit(index));
        albedo[place] += surface.bsdf.base.base_color * share;
        normal[place] += surface.bsdf.normal * share;
        depth[place] += depth_of(projection, tile.hit(index)) * share;
      });
    }
  });
  return guides;
}

}  // namespace rushlight::trace
