#pragma once

#include "render_options.hpp"

// The program's side of rushlight.distributed, which drives it with lines of text and reads lines of JSON.
namespace rushlight::cli {

/// Prints {} after each line of the input that `obey` carries out, and {"error": "..."} after any other.
void answer_requests(const std::function<void(const std::string& line)>& obey);
void answer(const std::string& json);

/// On the client, writes what the workers send. `job` is the plan's digest. A still is made from `films` ranges of
/// samples, unless that is 0. In a `batch` of scenes, --resume skips stills and videos too.
void collect(const RenderOptions& options, const std::string& job, int films, bool batch);

}  // namespace rushlight::cli
