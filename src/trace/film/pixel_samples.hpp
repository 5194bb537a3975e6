#pragma once

#include "trace/film/film.hpp"
#include "trace/integrators/integrators.hpp"

// From the points of a tile's pixels to the light that they see.
namespace rushlight::trace {

/// Hammersley's points, centred in their cells: one sample is at the pixel's centre, and four are a rotated grid.
vec2 whitted_point(int index, int count);
/// For the Sampler of each of a pixel's paths, whose first draw is its point in the pixel.
std::uint32_t pixel_seed(std::uint32_t seed, ivec2 pixel);

/// All of `options.samples`, at the same points in every pixel, so that edges have no noise.
void add_whitted_samples(const Lighting& lighting, const TraceOptions& options, Tile& tile, FilmTile& sums);

/// The next `count` samples of a film that starts at `first_sample`.
void add_path_samples(const Lighting& lighting, const TraceOptions& options, Tile& tile, int first_sample, int count,
                      FilmTile& sums);

}  // namespace rushlight::trace
