#include "trace/film/cpu_film.hpp"

#include "trace/film/earlier_releases.hpp"
#include "trace/film/pixel_samples.hpp"
#include "trace/film/progress.hpp"

namespace rushlight::trace {

std::vector<std::int64_t> CpuFilm::sample_counts() const {
  std::vector<std::int64_t> counts(film_.tiles.size());
  std::ranges::transform(film_.tiles, counts.begin(), &FilmTile::count);
  return counts;
}

void CpuFilm::add_samples(int samples, Pacing& pacing) {
  for_each_tile(lighting_.world, projection_, [&](Tile& tile) {
    FilmTile& sums = film_.tiles[tile.number()];
    const int count = samples - static_cast<int>(sums.count);
    if (count <= 0 || pacing.must_pause()) return;
    add_path_samples(lighting_, options_, tile, film_.first_sample, count, sums);
    pacing.note_samples(count);
  });
}

const char* CpuFilm::change_since(std::uint32_t version) {
  return trace::change_since(version, lighting_.world, projection_);
}

void run_whitted_pass(const Lighting& lighting, const TraceOptions& options, const Job& job, Image& image) {
  if (image.size() != job.shot.size) image = Image(job.shot.size, 4, PixelType::float32);
  auto* light = reinterpret_cast<vec4*>(image.bytes().data());
  const double tiles = static_cast<double>(tiles_along(image.width())) * tiles_along(image.height());
  Progress progress(job.shot);
  std::atomic<int> done = 0;
  for_each_tile(lighting.world, job.projection, [&](Tile& tile) {
    FilmTile sums;
    add_whitted_samples(lighting, options, tile, sums);
    tile.for_each_pixel([&](int index, std::size_t place) { light[place] = sums.mean(index); });
    progress.reach(++done / tiles);
  });
}

}  // namespace rushlight::trace
