#include "trace/film/passes.hpp"

#include <algorithm>
#include <bit>
#include <chrono>
#include <numeric>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/writing.hpp"
#include "trace/film/film_file.hpp"
#include "trace/film/progress.hpp"

namespace rushlight::trace {
namespace {

/// Passes double up to this many samples, and then add as many each. Noise is judged only between such passes, so that
/// where a render stops does not depend on where it paused.
constexpr int pass_samples = 16;

int end_of_pass(int samples) {
  return samples < pass_samples ? static_cast<int>(std::bit_ceil(samples + 1u))
                                : (samples / pass_samples + 1) * pass_samples;
}

class PathPasses final : Pacing {
 public:
  PathPasses(OpenFilm& film, GuideTraining& training, const TraceOptions& options, const Job& job)
      : film_(film), training_(training), options_(options), job_(job), files_(job.shot.film), progress_(job.shot) {}

  bool run() {
    if (!files_.keep.empty()) check_writable(files_.keep);
    read_earlier_films();
    claim_checkpoint();
    count_samples();
    film_.use_guide(training_.guide());
    while (!is_finished() && !must_stop()) {
      if (checkpoint_is_due()) save_checkpoint();
      if (train_guide()) film_.add_samples(end_of_next_pass(), *this);
      count_samples();
    }
    const bool has_checkpoint = fewest_ < options_.samples && save_checkpoint();
    if (!files_.keep.empty()) keep(has_checkpoint);
    return !of_earlier_release_;
  }

 private:
  double seconds() const {
    const double compiling = film_.compiling_seconds() - compiled_before_;
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count() - compiling;
  }

  const Provenance& provenance() {
    if (!provenance_) provenance_ = {fingerprint_of(job_, options_.bounces)};
    return *provenance_;
  }

  /// The first thing in which a film is not of this render, if there is one.
  const char* difference_from(const Provenance& theirs) {
    for (std::size_t part = 0; part < fingerprint_parts.size(); ++part) {
      if (theirs.fingerprint[part] != provenance().fingerprint[part]) return fingerprint_parts[part];
    }
    return of_earlier_release_ ? nullptr : film_.change_since(theirs.version);
  }

  void read_earlier_films() {
    if (files_.start_from.empty()) return;
    Film merged(job_.shot.size, files_.first_sample);
    std::vector<std::pair<StoredFilm, std::string>> films;
    for (const auto& path : files_.start_from) films.emplace_back(read_film(path, merged.size), to_utf8(path));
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
      at_place(named.second, [&] { merged.append(named.first.film); });
    }
    film_.load(std::move(merged));
    count_samples();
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
      if (!checkpoint_.empty()) write_film(checkpoint_, film_.fetch(), provenance());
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
      write_film(files_.keep, film_.fetch(), provenance());
    } catch (const Error&) {
      if (!has_checkpoint) save_checkpoint();
      throw;
    }
  }

  bool is_finished() {
    if (fewest_ >= options_.samples) return true;
    const double limit = job_.settings.noise_limit;
    if (limit == 0 || fewest_ == 0 || fewest_ % pass_samples != 0 || !is_level_) return false;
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

  void count_samples() {
    const std::vector<std::int64_t> counts = film_.sample_counts();
    fewest_ = static_cast<int>(std::ranges::min(counts));
    is_level_ = std::ranges::max(counts) == fewest_;
    tile_count_ = counts.size();
    tile_samples_ = before_pass_ = std::accumulate(counts.begin(), counts.end(), std::int64_t{0});
  }

  /// For the next pass. Returns false if it has to stop first.
  bool train_guide() {
    return training_.train_for(std::int64_t{files_.first_sample} + fewest_,
                               [&](std::uint32_t seed, std::span<GuideRecord> records) {
                                 return film_.trace_training_paths(seed, records, *this);
                               });
  }

  int end_of_next_pass() const {
    const auto most = static_cast<int>(std::min<std::int64_t>(options_.samples, training_.end() - files_.first_sample));
    const bool awaits_first_sample = job_.settings.time_limit > 0 && fewest_ == 0;
    if (film_.adds_evenly() && job_.settings.noise_limit == 0 && !awaits_first_sample) return most;
    return std::min(end_of_pass(fewest_), most);
  }

  bool must_pause() override { return must_stop() || (tile_samples_ > before_pass_ && checkpoint_is_due()); }

  void note_samples(std::int64_t count) override {
    const double all = static_cast<double>(options_.samples) * static_cast<double>(tile_count_);
    const double limit = job_.settings.time_limit;
    progress_.reach(std::max(static_cast<double>(tile_samples_ += count) / all, limit > 0 ? seconds() / limit : 0));
  }

  OpenFilm& film_;
  GuideTraining& training_;
  const TraceOptions& options_;
  const Job& job_;
  const FilmOptions& files_;
  // As the pass began.
  int fewest_ = 0;  ///< Samples in any tile.
  bool is_level_ = true;
  std::size_t tile_count_ = 0;
  std::int64_t before_pass_ = 0;

  std::atomic<std::int64_t> tile_samples_ = 0;  ///< Over all tiles.
  Progress progress_;
  std::optional<Provenance> provenance_;
  bool of_earlier_release_ = false;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  double compiled_before_ = film_.compiling_seconds();
  std::filesystem::path checkpoint_;  ///< Empty if there is none to write.
  double saved_at_ = 0;
  bool warned_ = false;
  std::atomic<bool> stopped_ = false;
};

}  // namespace

bool run_path_passes(OpenFilm& film, GuideTraining& training, const TraceOptions& options, const Job& job) {
  return PathPasses(film, training, options, job).run();
}

}  // namespace rushlight::trace
