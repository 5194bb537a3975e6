#pragma once

#include "trace/film/film.hpp"
#include "trace/integrators/integrators.hpp"
#include "view/backend.hpp"

namespace rushlight::trace {

/// Whitted's picture, in one pass. It uses the image's memory again, if that is of the right size.
void run_whitted_pass(const Lighting& lighting, const TraceOptions& options, const Job& job, Image& image);

/// The path tracer's film, in passes over the whole picture, until it has its samples, meets a limit or is told to
/// stop. It reads and writes the files that the shot's FilmOptions name.
struct TracedFilm {
  Film film;
  bool shows_scene = true;  ///< Or else an earlier release made it, and the scene now renders differently.
};

TracedFilm run_path_passes(const Lighting& lighting, const TraceOptions& options, const Job& job);

}  // namespace rushlight::trace
