// rushlight serve --collect: the one place where a distributed render's files are written, as `render` writes them.
// It prints {"requests": [...], "finished": BOOL}: what is to be asked of the workers. Then it answers these:
//   put SIZE REQUEST  and that many bytes, which a worker gave for the request
//   finish            merges a still's films, or encodes a video
#include <iostream>

#include "core/error.hpp"
#include "destination.hpp"
#include "distribution.hpp"
#include "formats/reading/json_text.hpp"
#include "outputs.hpp"
#include "render_session.hpp"
#include "trace/tracer.hpp"

namespace rushlight::cli {
namespace {

class Collector {
 public:
  Collector(const RenderOptions& options, const std::string& job, int films, bool batch)
      : options_(options),
        job_(job),
        batch_(batch),
        destination_(options, options.frames || batch ? [job] { return job; } : std::function<std::string()>()) {
    const std::int64_t samples = options.samples.value_or(trace::default_path_samples);
    for (std::int64_t film = 0; film < films; ++film) {
      const std::int64_t first = samples * film / films, end = samples * (film + 1) / films;
      if (first < end)
        film_names_[fmt::format("samples {} {}", first, end - first)] = fmt::format("{}-{}.film", first, end - 1);
    }
    if (films > 0) films_.emplace(path_from_utf8(options.output + ".films"));
  }

  std::string describe() {
    std::vector<std::string> requests;
    for (const auto& [request, name] : film_names_) {
      if (!options_.resume || !films_->find(name, film_maker())) requests.push_back(request);
    }
    const bool finished = batch_ && destination_.has_finished_video();
    for (int frame = options_.frame_range().first; frame <= options_.frame_range().last && !films_ && !finished;
         ++frame) {
      if (!destination_.is_finished(frame)) requests.push_back(fmt::format("frame {}", frame));
    }
    return fmt::format(R"({{"requests": {}, "finished": {}}})", json_text::list_of(requests), finished);
  }

  void obey(const std::string& line) {
    if (line == "finish") return films_ ? merge() : destination_.finish(/*notes_video=*/batch_);
    const std::size_t size_at = line.find(' ') + 1, request_at = line.find(' ', size_at) + 1;
    std::vector<std::byte> content(parse_integer(line.substr(size_at, request_at - size_at), 0, INT64_MAX));
    if (!std::cin.read(reinterpret_cast<char*>(content.data()), std::ssize(content)))
      fail(ErrorCode::file, "the client has gone");
    const std::string request = line.substr(request_at);
    if (films_) return films_->put(film_names_.at(request), film_maker(), content);
    const auto frame = static_cast<int>(parse_integer(request.substr(request.find(' ')), 0, INT32_MAX));
    destination_.put(frame, options_.outputs().front(), content);
  }

 private:
  std::string film_maker() const { return fmt::format("{}-{}", name_of(RendererKind::path), job_); }

  void merge() {
    JobDigest now(options_);
    RenderSession session(options_, open_job(options_, now));
    if (now.value() != job_) fail(ErrorCode::file, "the scene's files have changed during the render");
    for (const auto& [request, name] : film_names_) {
      const auto film = films_->find(name, film_maker());
      if (!film) fail(ErrorCode::file, "{} has been changed or removed; add --resume to go on", name);
      session.shot.film.start_from.push_back(*film);
    }
    const Output output = options_.outputs().front();
    destination_.put(0, output, session.encode(session.draw(/*continues=*/false), output));
    for (const auto& [request, name] : film_names_) films_->remove(name, film_maker());
  }

  const RenderOptions& options_;
  std::string job_;
  bool batch_;
  Destination destination_;
  std::map<std::string, std::string> film_names_;  ///< By the request.
  std::optional<WorkFolder> films_;
};

}  // namespace

void collect(const RenderOptions& options, const std::string& job, int films, bool batch) {
  Collector collector(options, job, films, batch);
  answer(collector.describe());
  answer_requests([&](const std::string& line) { collector.obey(line); });
}

}  // namespace rushlight::cli
