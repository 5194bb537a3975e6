#include "checkpoints.hpp"

#include <atomic>
#include <climits>
#include <csignal>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/settings.hpp"
#include "outputs.hpp"

namespace rushlight::cli {
namespace {

namespace fs = std::filesystem;

std::atomic<bool> interrupted = false;

void handle_signals(void (*handler)(int)) {
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, handler);
}

void note_interrupt(int) {
  interrupted = true;
  handle_signals(SIG_DFL);
}

}  // namespace

Checkpoints::Checkpoints(const RenderOptions& options) : options_(options) {
  if (options.renderer == RendererKind::path) handle_signals(note_interrupt);
}

Checkpoints::~Checkpoints() {
  if (options_.renderer == RendererKind::path) handle_signals(SIG_DFL);
}

fs::path Checkpoints::checkpoint_of(int frame) const {
  return options_.output_of(frame) += ".checkpoint";
}

bool Checkpoints::is_finished(int frame) const {
  return options_.resume && options_.frames && fs::is_regular_file(options_.output_of(frame)) &&
         !fs::exists(checkpoint_of(frame));
}

FilmOptions Checkpoints::begin(int frame) const {
  if (options_.renderer != RendererKind::path) return {};
  const auto file = [&](const std::string& name) {
    return options_.frames ? numbered(name, frame) : path_from_utf8(name);
  };
  FilmOptions film{.first_sample = options_.first_sample.value_or(0),
                   .checkpoint = checkpoint_of(frame),
                   .keep = file(options_.film),
                   .stop = [] { return interrupted.load(); }};
  for (const std::string& name : options_.merged) film.start_from.push_back(file(name));
  if (!fs::exists(film.checkpoint)) return film;
  if (options_.resume) {
    film.start_from = {film.checkpoint};
  } else {
    const fs::path aside = fs::path(film.checkpoint) += ".old";
    fs::rename(film.checkpoint, aside);
    warn("starting afresh, since there is no --resume; the last checkpoint is now {}", to_utf8(aside));
  }
  return film;
}

void Checkpoints::end(int frame, const FrameStats& stats, const Settings& settings) const {
  if (interrupted) {
    fail(ErrorCode::file, "interrupted: {} is saved with {} samples a pixel; add --resume to go on",
         to_utf8(options_.output_of(frame)), stats.samples);
  }
  const SettingValues values = values_of(settings);
  const bool met_limit =
      (values.time_limit > 0 || values.noise_limit > 0) && stats.samples < options_.samples.value_or(INT_MAX);
  // A still that met a limit may be taken further.
  if (std::error_code ignored; options_.frames || !met_limit) fs::remove(checkpoint_of(frame), ignored);
}

}  // namespace rushlight::cli
