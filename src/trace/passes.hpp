#pragma once

#include "trace/film.hpp"
#include "trace/integrators.hpp"
#include "view/backend.hpp"

namespace rushlight::trace {

/// Whitted's picture, in one pass.
Image run_whitted_pass(const Lighting& lighting, const TraceOptions& options, const Job& job);

/// The path tracer's film, in passes over the whole picture, until it has its samples, meets a limit or is told to
/// stop. It reads and writes the files that the shot's FilmOptions name.
Film run_path_passes(const Lighting& lighting, const TraceOptions& options, const Job& job);

}  // namespace rushlight::trace
