#pragma once

#include "trace/film/film.hpp"
#include "trace/integrators/integrators.hpp"

// From the points of a tile's pixels to the light that they see.
namespace rushlight::trace {

/// Brings the sums up to `end` of the `options.samples`. Every pixel has the same points, so edges have no noise.
void add_whitted_samples(const Lighting& lighting, const TraceOptions& options, Tile& tile, int end, FilmTile& sums);

/// The next `count` samples of a film that starts at `first_sample`.
void add_path_samples(const Lighting& lighting, const TraceOptions& options, const PlacedGuide& guide, Tile& tile,
                      int first_sample, int count, FilmTile& sums);

}  // namespace rushlight::trace
