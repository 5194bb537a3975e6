#include "gpu_trace/film/device_film.hpp"

#include <cstring>
#include <deque>
#include <numeric>

#include "shaders/gpu_trace.hpp"
#include "trace/film/earlier_releases.hpp"
#include "trace/film/film_file.hpp"

namespace rushlight::gpu_trace {
namespace {

static_assert(TILE_SIDE == trace::Tile::side);

/// One thread adds a pixel's share of a wave to the film.
constexpr std::uint32_t most_wave_samples = 256;
/// Of sum_noise.comp.
constexpr int noise_groups = 256;

FilmPixel to_pairs(const trace::FilmTile::Sums& sums) {
  constexpr double most_squares = 1e38;
  const FarPoint color = far_point(sums.light),
                 rest = far_point({sums.light.a, std::min(sums.squares, most_squares), 0});
  return {{color.high, rest.high.x}, {color.low, rest.low.x}, {rest.high.y, rest.low.y}};
}

trace::FilmTile::Sums to_doubles(const FilmPixel& pixel) {
  return {dvec4(pixel.light_high) + dvec4(pixel.light_low), double{pixel.squares.x} + pixel.squares.y};
}

}  // namespace

void FilmStore::reset(gpu::FrameGraph& graph, Size picture, int first) {
  const std::size_t tiles = std::size_t{1} * trace::tiles_along(picture.width) * trace::tiles_along(picture.height);
  if (tiles != counts.size()) {
    pixels.reset();
    pixels = graph.lasting_buffer(tiles * TILE_AREA * sizeof(FilmPixel));
  }
  size = picture;
  first_sample = first;
  counts.assign(tiles, 0);
}

void DeviceFilm::load(trace::Film film) {
  std::vector<FilmPixel> pixels(film.tiles.size() * TILE_AREA);
  tbb::parallel_for(std::size_t{0}, film.tiles.size(), [&](std::size_t tile) {
    store_.counts[tile] = static_cast<std::uint32_t>(film.tiles[tile].count);
    std::ranges::transform(film.tiles[tile].pixels, &pixels[tile * TILE_AREA], to_pairs);
  });
  const gpu::BufferId staged = work_.graph.stage(gpu::bytes_of(pixels));
  work_.graph.copy(staged, work_.graph.import(store_.pixels).part(0, staged.bytes));
  work_.run();
  fetched_ = std::move(film);
}

const trace::Film& DeviceFilm::fetch() {
  if (fetched_) return *fetched_;
  const int download = work_.graph.download(work_.graph.import(store_.pixels));
  const std::shared_ptr<gpu::Ticket> ticket = work_.run();
  const auto* pixels = reinterpret_cast<const FilmPixel*>(ticket->bytes(download).data());
  trace::Film& film = fetched_.emplace(store_.size, store_.first_sample);
  tbb::parallel_for(std::size_t{0}, film.tiles.size(), [&](std::size_t tile) {
    film.tiles[tile].count = store_.counts[tile];
    if (store_.counts[tile] > 0)
      std::ranges::transform(std::span(pixels + tile * TILE_AREA, TILE_AREA), film.tiles[tile].pixels.begin(),
                             to_doubles);
  });
  return film;
}

const char* DeviceFilm::change_since(std::uint32_t version) {
  if (version == trace::film_version) return nullptr;
  trace::World world;
  world.update(work_.job.scene, work_.job.settings.emission_scale, true);
  return trace::change_since(version, work_.job.scene, world, work_.job.projection);
}

ResolvedFilm DeviceFilm::resolve() {
  gpu::FrameGraph& graph = work_.graph;
  graph.section("film");
  const std::size_t pixels = std::size_t{1} * store_.size.width * store_.size.height;
  const ResolvedFilm film{graph.buffer(pixels * sizeof(vec4)), graph.buffer(pixels * sizeof(float)),
                          graph.upload(gpu::bytes_of(store_.counts))};
  const gpu::BufferId sums = graph.import(store_.pixels);
  graph.compute(shaders::resolve_film)
      .read(film.counts, sums)
      .write(film.light, film.errors)
      .constants(store_.size)
      .cover(store_.counts.size() * TILE_AREA);
  return film;
}

int DeviceFilm::add_noise(const ResolvedFilm& film) {
  gpu::FrameGraph& graph = work_.graph;
  gpu::BufferId sums = film.errors;  // The first round does not read them.
  for (const std::uint32_t round : {0, 1}) {
    const gpu::BufferId before = std::exchange(sums, graph.buffer(noise_groups * sizeof(float)));
    graph.compute(shaders::sum_noise)
        .read(film.light, film.errors, before)
        .write(sums)
        .constants(static_cast<std::uint32_t>(film.errors.bytes / sizeof(float)), round)
        .groups({noise_groups, 1});
  }
  return graph.download(sums);
}

double DeviceFilm::noise_from(std::span<const std::byte> download) {
  std::array<float, noise_groups> sums{};
  std::memcpy(sums.data(), download.data(), sizeof sums);
  return std::sqrt(std::accumulate(sums.begin(), sums.end(), 0.0));
}

double DeviceFilm::noise() {
  const int download = add_noise(resolve());
  return noise_from(work_.run()->bytes(download));
}

/// The tiles that are furthest behind go first. None if all have `samples`.
std::optional<Wave> DeviceFilm::plan_wave(std::uint32_t samples) {
  const std::vector<std::uint32_t>& counts = store_.counts;
  const auto behind = std::ranges::min_element(counts);
  if (*behind >= samples) return std::nullopt;
  // Each sample of a blurred picture has a moment of its own, and so a wave.
  if (work_.job.shutter) samples = *behind + 1;
  work_.go_to_sample(std::int64_t{store_.first_sample} + *behind);
  const std::size_t size = wave_size_.samples(integrator_.bytes_per_sample(work_.scene()));
  const auto room = static_cast<std::uint32_t>(std::max<std::size_t>(size / TILE_AREA, 1));
  const auto all = static_cast<std::uint32_t>(counts.size()),
             first = static_cast<std::uint32_t>(behind - counts.begin());
  const std::uint32_t each = std::clamp(room / all, 1u, std::min(samples - *behind, most_wave_samples));
  const std::uint32_t tiles = std::min(all - first, room / each);
  return Wave{
      first, tiles, each, *behind + each, static_cast<std::uint32_t>(store_.first_sample), tiles * each * TILE_AREA};
}

std::int64_t DeviceFilm::add_wave(const Wave& wave) {
  gpu::FrameGraph& graph = work_.graph;
  const std::span counts = std::span(store_.counts).subspan(wave.first_tile, wave.tile_count);
  const WaveLight light = integrator_.trace(work_, wave, counts);
  graph.section("film");
  const gpu::BufferId before = graph.upload(std::as_bytes(counts)), pixels = graph.import(store_.pixels);
  graph.compute(shaders::add_to_film)
      .read(before, light.sums)
      .write(pixels)
      .constants(wave, light.parts)
      .cover(counts.size() * TILE_AREA);
  std::int64_t added = 0;
  for (std::uint32_t& count : counts) {
    if (count < wave.most_samples) added += wave.most_samples - std::exchange(count, wave.most_samples);
  }
  return added;
}

void DeviceFilm::add_samples(int samples, trace::Pacing& pacing) {
  struct Running {
    Work::Submitted submitted;
    std::size_t size;
    std::int64_t added;
    double earlier_ms, longest_ms;  ///< Of what the integrator submitted itself.
  };
  std::deque<Running> running;
  const auto finish_oldest = [&] {
    const Running oldest = std::move(running.front());
    running.pop_front();
    const double ms = work_.finish(oldest.submitted);
    wave_size_.note(oldest.size, oldest.earlier_ms + ms, std::max(oldest.longest_ms, ms));
    pacing.note_samples(oldest.added);
  };
  while (!pacing.must_pause()) {
    const std::optional<Wave> wave = plan_wave(samples);
    if (!wave) break;
    fetched_.reset();
    const double before = work_.stats.gpu_ms;
    work_.longest_ms = 0;
    const std::int64_t added = add_wave(*wave);
    running.push_back({work_.submit(), wave->size, added, work_.stats.gpu_ms - before, work_.longest_ms});
    if (running.size() == 2) finish_oldest();
  }
  while (!running.empty()) finish_oldest();
}

}  // namespace rushlight::gpu_trace
