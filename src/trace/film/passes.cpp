#include "trace/film/passes.hpp"

#include <algorithm>
#include <bit>
#include <chrono>
#include <mutex>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/writing.hpp"
#include "trace/film/earlier_releases.hpp"
#include "trace/film/film_file.hpp"
#include "trace/film/pixel_samples.hpp"

namespace rushlight::trace {
namespace {

/// Passes double up to this many samples, and then add as many each. Noise is judged only between such passes, so that
/// where a render stops does not depend on where it paused.
constexpr int pass_samples = 16;

int end_of_pass(int samples) {
  return samples < pass_samples ? static_cast<int>(std::bit_ceil(samples + 1u))
                                : (samples / pass_samples + 1) * pass_samples;
}

/// Tells the shot of each thousandth of the work.
class Progress {
 public:
  explicit Progress(const Shot& shot) : shot_(shot) {}

  void reach(double share) {
    const auto step = static_cast<int>(std::min(share, 1.0) * steps);
    if (!shot_.progress || step <= told_) return;
    const std::scoped_lock lock(mutex_);
    if (step <= told_) return;
    told_ = step;
    shot_.progress(static_cast<double>(step) / steps);
  }

 private:
  static constexpr int steps = 1000;

  const Shot& shot_;
  std::atomic<int> told_ = 0;
  std::mutex mutex_;
};

class PathPasses {
 public:
  PathPasses(const Lighting& lighting, const TraceOptions& options, const Job& job)
      : lighting_(lighting),
        options_(options),
        job_(job),
        files_(job.shot.film),
        film_(job.shot.size, files_.first_sample),
        progress_(job.shot) {}

  TracedFilm run() {
    if (!files_.keep.empty()) check_writable(files_.keep);
    read_earlier_films();
    claim_checkpoint();
    for (const FilmTile& tile : film_.tiles) tile_samples_ += tile.count;
    while (!is_finished() && !must_stop()) {
      if (checkpoint_is_due()) save_checkpoint();
      add_pass(std::min(end_of_pass(fewest_), options_.samples));
    }
    const bool has_checkpoint = fewest_ < options_.samples && save_checkpoint();
    if (!files_.keep.empty()) keep(has_checkpoint);
    return {std::move(film_), !of_earlier_release_};
  }

 private:
  double seconds() const { return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count(); }

  const Provenance& provenance() {
    if (!provenance_) provenance_ = {fingerprint_of(job_, options_.bounces)};
    return *provenance_;
  }

  /// The first thing in which a film is not of this render, if there is one.
  const char* difference_from(const Provenance& theirs) {
    for (std::size_t part = 0; part < fingerprint_parts.size(); ++part) {
      if (theirs.fingerprint[part] != provenance().fingerprint[part]) return fingerprint_parts[part];
    }
    return of_earlier_release_ ? nullptr : change_since(theirs.version, lighting_.world, job_.projection);
  }

  void read_earlier_films() {
    std::vector<std::pair<StoredFilm, std::string>> films;
    for (const auto& path : files_.start_from) films.emplace_back(read_film(path, film_.size), to_utf8(path));
    std::ranges::sort(films, {}, [](const auto& named) { return named.first.film.first_sample; });
    std::string outdated;
    for (const auto& named : films) {
      const Provenance& theirs = named.first.provenance;
      const char* difference = difference_from(theirs);
      if (difference && &named == films.data() && theirs.version < film_version) {
        outdated = fmt::format(
            "{}: the film is from an earlier release, and does not match this render's {}: the scene "
            "has changed, or now renders differently",
            named.second, difference);
        provenance_ = theirs;
        of_earlier_release_ = true;
      } else if (difference) {
        fail(ErrorCode::format,
             "{}: the film does not match {} {}; undo that change, or delete the film to start afresh", named.second,
             of_earlier_release_ ? "the first film's" : "this render's", difference);
      }
      at_place(named.second, [&] { film_.append(named.first.film); });
    }
    fewest_ = film_.fewest_samples();
    if (of_earlier_release_ && !is_finished())
      fail(ErrorCode::format, "{}. No samples can be added to it, but --merge without --spp develops it", outdated);
    if (of_earlier_release_) warn("{}. It is developed as it is", outdated);
  }

  /// Renames a file that holds samples which this film lacks.
  void set_aside(const std::filesystem::path& path) const {
    std::error_code error;
    const auto is_it = [&](const auto& earlier) { return std::filesystem::equivalent(earlier, path, error); };
    if (!is_file(path) || std::ranges::any_of(files_.start_from, is_it)) return;
    const std::filesystem::path old = unused_old_name(path);
    std::filesystem::rename(path, old, error);
    if (error) fail(ErrorCode::file, "{}: cannot rename: {}", to_utf8(path), error.message());
    warn("this render does not go on from {}, which is now {}", to_utf8(path), to_utf8(old));
  }

  void claim_checkpoint() {
    try {
      if (!files_.checkpoint.empty()) set_aside(files_.checkpoint);
      checkpoint_ = files_.checkpoint;
    } catch (const Error& error) {
      warn("going on without a checkpoint: {}", error.what());
    }
  }

  /// The picture matters more, so a failure is only told, once. The disk may have room the next time.
  bool save_checkpoint() {
    bool saved = false;
    try {
      if (!checkpoint_.empty()) write_film(checkpoint_, film_, provenance());
      saved = !checkpoint_.empty();
    } catch (const Error& error) {
      if (!std::exchange(warned_, true)) warn("going on without a checkpoint: {}", error.what());
    }
    saved_at_ = seconds();
    return saved;
  }

  void keep(bool has_checkpoint) {
    if (stopped_ && has_checkpoint && is_file(files_.keep)) return;
    try {
      if (stopped_) set_aside(files_.keep);
      write_film(files_.keep, film_, provenance());
    } catch (const Error&) {
      if (!has_checkpoint) save_checkpoint();
      throw;
    }
  }

  bool is_finished() {
    if (fewest_ >= options_.samples) return true;
    const double limit = job_.settings.noise_limit;
    const auto is_level = [&](const FilmTile& tile) { return tile.count == fewest_; };
    if (limit == 0 || fewest_ == 0 || fewest_ % pass_samples != 0 || !std::ranges::all_of(film_.tiles, is_level))
      return false;
    // Noise falls with the square root of the samples.
    const double noise = film_.noise();
    progress_.reach(noise > limit ? limit * limit / (noise * noise) : 1);
    return noise <= limit;
  }

  /// A time limit waits for every pixel to have a sample.
  bool must_stop() {
    const double limit = job_.settings.time_limit;
    if (files_.stop && files_.stop()) stopped_ = true;
    return stopped_ || (limit > 0 && fewest_ > 0 && seconds() >= limit);
  }

  bool checkpoint_is_due() const {
    return !checkpoint_.empty() && seconds() - saved_at_ >= job_.settings.checkpoint_seconds;
  }

  /// Brings the tiles up to `samples`, unless it has to pause first.
  void add_pass(int samples) {
    const double all = static_cast<double>(options_.samples) * static_cast<double>(film_.tiles.size());
    const double limit = job_.settings.time_limit;
    const std::int64_t before = tile_samples_;
    for_each_tile(lighting_.world, job_.projection, [&](Tile& tile) {
      FilmTile& sums = film_.tiles[tile.number()];
      const int count = samples - static_cast<int>(sums.count);
      if (count <= 0 || must_stop() || (tile_samples_ > before && checkpoint_is_due())) return;
      add_path_samples(lighting_, options_, tile, film_.first_sample, count, sums);
      progress_.reach(std::max(static_cast<double>(tile_samples_ += count) / all, limit > 0 ? seconds() / limit : 0));
    });
    fewest_ = film_.fewest_samples();
  }

  const Lighting& lighting_;
  const TraceOptions& options_;
  const Job& job_;
  const FilmOptions& files_;
  Film film_;
  int fewest_ = 0;                              ///< Samples in any tile, as the pass began.
  std::atomic<std::int64_t> tile_samples_ = 0;  ///< Over all tiles.
  Progress progress_;
  std::optional<Provenance> provenance_;
  bool of_earlier_release_ = false;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::filesystem::path checkpoint_;  ///< Empty if there is none to write.
  double saved_at_ = 0;
  bool warned_ = false;
  std::atomic<bool> stopped_ = false;
};

}  // namespace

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

TracedFilm run_path_passes(const Lighting& lighting, const TraceOptions& options, const Job& job) {
  return PathPasses(lighting, options, job).run();
}

}  // namespace rushlight::trace
