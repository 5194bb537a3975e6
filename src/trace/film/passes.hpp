#pragma once

#include "trace/film/film.hpp"
#include "trace/guiding/guide_training.hpp"
#include "trace/options.hpp"

// When a render takes samples, pauses, saves and stops, whichever back end traces them.
namespace rushlight::trace {

/// What a back end asks and tells while it adds samples, from any thread.
class Pacing {
 public:
  virtual ~Pacing() = default;
  virtual bool must_pause() = 0;
  /// Of all the pixels of a tile.
  virtual void note_samples(std::int64_t count) = 0;
};

/// A film in the hands of a back end, for one job.
class OpenFilm {
 public:
  virtual ~OpenFilm() = default;
  /// In place of what it holds.
  virtual void load(Film film) = 0;
  virtual const Film& fetch() = 0;
  /// Each tile's.
  virtual std::vector<std::int64_t> sample_counts() const = 0;
  /// As Film::noise().
  virtual double noise() = 0;

  /// A GuideTraining::TracePaths, steered by the guide in use.
  virtual bool trace_training_paths(std::uint32_t seed, std::span<GuideRecord> records, Pacing& pacing) = 0;
  /// For all paths from now on. The guide stays the caller's, and may change between calls.
  virtual void use_guide(const PathGuide& guide) = 0;
  /// Brings the tiles up to `samples`, unless it has to pause first.
  virtual void add_samples(int samples, Pacing& pacing) = 0;
  /// Whether it keeps the tiles nearly level however many samples it is asked for.
  virtual bool adds_evenly() const = 0;
  /// How long the back end has ever spent on compiling shaders, which a time limit does not count.
  virtual double compiling_seconds() const { return 0; }
  /// As in earlier_releases.hpp.
  virtual const char* change_since(std::uint32_t version) = 0;
};

/// Adds the path tracer's samples, in passes over the whole picture, until the film has its samples, meets a limit or
/// is told to stop. It reads and writes the files that the shot's FilmOptions name. Returns whether the film shows the
/// scene: if not, an earlier release made it, and the scene now renders differently. `training` lasts as long as the
/// film.
bool run_path_passes(OpenFilm& film, GuideTraining& training, const TraceOptions& options, const Job& job);

}  // namespace rushlight::trace
