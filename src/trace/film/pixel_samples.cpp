#include "trace/film/pixel_samples.hpp"

namespace rushlight::trace {
namespace {

/// A batch of paths has this many for each pixel of a tile, so that the streams stay full as paths end.
constexpr int batch_samples = 4;

class Pixels {
 public:
  Pixels(Tile& tile, std::uint32_t seed) : tile_(tile) {
    for (int index = 0; index < Tile::area; ++index) seeds_[index] = pixel_seed(seed, tile.pixel(index));
  }

  /// Traces each pixel's own point for a sample.
  void trace_jittered(int sample) {
    std::array<vec2, Tile::area> points;
    for (int index = 0; index < Tile::area; ++index) points[index] = Sampler(seeds_[index], sample).square();
    tile_.trace(points);
  }

  CameraSample seen(int index, int sample) const {
    return {tile_.ray(index), tile_.hit(index), tile_.pixel(index), seeds_[index], static_cast<std::uint32_t>(sample)};
  }

 private:
  Tile& tile_;
  std::array<std::uint32_t, Tile::area> seeds_;
};

}  // namespace

vec2 whitted_point(int index, int count) {
  double inverse = 0, digit = 0.5;
  for (int bits = index; bits != 0; bits /= 2, digit /= 2) inverse += digit * (bits % 2);
  return glm::fract(dvec2(index + 0.5, inverse * count + 0.5) / static_cast<double>(count));
}

std::uint32_t pixel_seed(std::uint32_t seed, ivec2 pixel) {
  return mix_bits(seed ^ mix_bits(pixel.y * 2 * Image::max_side + pixel.x));
}

void add_whitted_samples(const Lighting& lighting, const TraceOptions& options, Tile& tile, FilmTile& sums) {
  const Pixels pixels(tile, options.seed);
  TraceOptions shifted = options;
  for (int sample = 0; sample < options.samples; ++sample, ++sums.count) {
    shifted.fan_shift = Sampler(options.seed, sample).square();
    tile.trace_at(whitted_point(sample, options.samples));
    tile.for_each_pixel(
        [&](int index, std::size_t) { sums.add(index, trace_whitted(lighting, shifted, pixels.seen(index, sample))); });
  }
}

void add_path_samples(const Lighting& lighting, const TraceOptions& options, Tile& tile, int first_sample, int count,
                      FilmTile& sums) {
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
    trace_paths(lighting, options, batch, light);
    const vec4* next = light;
    for (int sample = first; sample < end; ++sample, ++sums.count) {
      tile.for_each_pixel([&](int index, std::size_t) { sums.add(index, *next++); });
    }
  }
}

}  // namespace rushlight::trace
