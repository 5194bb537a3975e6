#include "trace/film/pixel_samples.hpp"

namespace rushlight::trace {
namespace {

/// A batch of paths has this many for each pixel of a tile, so that the streams stay full as paths end.
constexpr int batch_samples = 4;

class Pixels {
 public:
  Pixels(Tile& tile, std::uint32_t seed) : tile_(tile), seed_(seed) {
    for (int index = 0; index < Tile::area; ++index) seeds_[index] = pixel_seed(seed, tile.pixel(index));
  }

  /// Traces each pixel's own point for a sample.
  void trace_jittered(int sample) {
    std::array<vec2, Tile::area> points;
    for (int index = 0; index < Tile::area; ++index) points[index] = first_square(seeds_[index], sample);
    tile_.trace(points, seed_, sample);
  }

  CameraSample seen(int index, int sample) const {
    return {tile_.ray(index), tile_.hit(index), tile_.pixel(index), seeds_[index], static_cast<std::uint32_t>(sample)};
  }

 private:
  Tile& tile_;
  std::uint32_t seed_;
  std::array<std::uint32_t, Tile::area> seeds_;
};

}  // namespace

void add_whitted_samples(const Lighting& lighting, const TraceOptions& options, Tile& tile, int end, FilmTile& sums) {
  const Pixels pixels(tile, options.seed);
  TraceOptions shifted = options;
  for (auto sample = static_cast<int>(sums.count); sample < end; ++sample, ++sums.count) {
    shifted.fan_shift = first_square(options.seed, sample);
    std::array<vec2, Tile::area> points;
    points.fill(whitted_point(sample, options.samples));
    tile.trace(points, options.seed, sample);
    tile.for_each_pixel(
        [&](int index, std::size_t) { sums.add(index, trace_whitted(lighting, shifted, pixels.seen(index, sample))); });
  }
}

void add_path_samples(const Lighting& lighting, const TraceOptions& options, const PlacedGuide& guide, Tile& tile,
                      int first_sample, int count, FilmTile& sums) {
  Pixels pixels(tile, options.seed);
  std::vector<CameraSample> batch;
  batch.reserve(std::size_t{batch_samples} * Tile::area);
  vec4 light[batch_samples * Tile::area];
  for (; count > 0; count -= batch_samples) {
    const int first = first_sample + static_cast<int>(sums.count), end = first + std::min(count, batch_samples);
    batch.clear();
    for (int sample = first; sample < end; ++sample) {
      pixels.trace_jittered(sample);
      tile.for_each_pixel([&](int index, std::size_t) { batch.push_back(pixels.seen(index, sample)); });
    }
    trace_paths(lighting, options, guide, batch, light);
    const vec4* next = light;
    for (int sample = first; sample < end; ++sample, ++sums.count) {
      tile.for_each_pixel([&](int index, std::size_t) { sums.add(index, *next++); });
    }
  }
}

}  // namespace rushlight::trace
