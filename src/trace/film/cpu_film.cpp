#include "trace/film/cpu_film.hpp"

#include <atomic>

#include "trace/film/earlier_releases.hpp"
#include "trace/film/pixel_samples.hpp"
#include "trace/film/progress.hpp"

namespace rushlight::trace {

std::vector<std::int64_t> CpuFilm::sample_counts() const {
  std::vector<std::int64_t> counts(film_.tiles.size());
  std::ranges::transform(film_.tiles, counts.begin(), &FilmTile::count);
  return counts;
}

bool CpuFilm::trace_training_paths(std::uint32_t seed, std::span<GuideRecord> records, Pacing& pacing) {
  constexpr std::size_t batch_paths = 256, batch_records = batch_paths * optics::GUIDE_PATH_RECORDS;
  const dvec2 size(projection_.size.width, projection_.size.height);
  moments_.go_to(0);
  std::atomic<bool> paused = false;
  tbb::parallel_for(std::size_t{0}, records.size() / batch_records, [&](std::size_t number) {
    if (paused || pacing.must_pause()) {
      paused = true;
      return;
    }
    std::vector<CameraSample> batch;
    for (auto path = static_cast<std::uint32_t>(number * batch_paths); batch.size() < batch_paths; ++path) {
      const Ray ray = camera_ray(projection_, dvec2(first_square(seed, path)) * size);
      batch.push_back({ray, first_surface(lighting_.world, ray), uvec2(0), seed, path});
    }
    record_paths(lighting_, options_, {*guide_, projection_.origin}, batch,
                 records.subspan(number * batch_records, batch_records));
  });
  return !paused;
}

void CpuFilm::add_samples(int samples, Pacing& pacing) {
  if (!moments_.are_many()) return add_samples_at_one_moment(projection_, samples, pacing);
  for (int next = film_.fewest_samples(); next < samples && film_.fewest_samples() == next; ++next)
    add_samples_at_one_moment(moments_.go_to_sample(std::int64_t{film_.first_sample} + next), next + 1, pacing);
}

void CpuFilm::add_samples_at_one_moment(const Projection& camera, int samples, Pacing& pacing) {
  for_each_tile(lighting_.world, camera, [&](Tile& tile) {
    FilmTile& sums = film_.tiles[tile.number()];
    const int count = samples - static_cast<int>(sums.count);
    if (count <= 0 || pacing.must_pause()) return;
    add_path_samples(lighting_, options_, {*guide_, projection_.origin}, tile, film_.first_sample, count, sums);
    pacing.note_samples(count);
  });
}

const char* CpuFilm::change_since(std::uint32_t version) {
  moments_.go_to(0);
  return trace::change_since(version, scene_, lighting_.world, projection_);
}

void run_whitted_pass(const Lighting& lighting, const TraceOptions& options, const Job& job, Moments& moments,
                      Image& image) {
  Progress progress(job.shot);
  if (moments.are_many()) {
    Film film(job.shot.size, 0);
    for (int sample = 0; sample < options.samples; ++sample) {
      for_each_tile(lighting.world, moments.go_to_sample(sample), [&](Tile& tile) {
        add_whitted_samples(lighting, options, tile, sample + 1, film.tiles[tile.number()]);
      });
      progress.reach((sample + 1.0) / options.samples);
    }
    image = film.light();
    return;
  }
  if (image.size() != job.shot.size) image = Image(job.shot.size, 4, PixelType::float32);
  auto* light = reinterpret_cast<vec4*>(image.bytes().data());
  const double tiles = static_cast<double>(tiles_along(image.width())) * tiles_along(image.height());
  std::atomic<int> done = 0;
  for_each_tile(lighting.world, job.projection, [&](Tile& tile) {
    FilmTile sums;
    add_whitted_samples(lighting, options, tile, options.samples, sums);
    tile.for_each_pixel([&](int index, std::size_t place) { light[place] = sums.mean(index); });
    progress.reach(++done / tiles);
  });
}

}  // namespace rushlight::trace
