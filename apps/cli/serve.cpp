// rushlight serve: a part of rushlight.distributed. It takes render's arguments.
//
// With --plan it loads the scene, prints what there is to know of the job, and checks its outputs. With --collect it
// writes them: see collect.cpp. Otherwise it is a worker: it loads the scene once, prints {"job": DIGEST}, and answers:
//   frame NUMBER         writes that frame to the output
//   samples FIRST COUNT  writes a film of those samples to the output
#include <algorithm>
#include <iostream>
#include <utility>

#include "core/error.hpp"
#include "core/settings.hpp"
#include "core/writing.hpp"
#include "destination.hpp"
#include "distribution.hpp"
#include "formats/reading/json_text.hpp"
#include "levels.hpp"
#include "outputs.hpp"
#include "render_session.hpp"

namespace rushlight::cli {
namespace {

/// A real-time frame's history fades within this many frames, and its exposure within this time.
constexpr double warm_up_frames = 32, warm_up_seconds = 3;

struct ServeOptions {
  RenderOptions render;
  bool plans = false, batch = false;
  std::string collected_job;
  std::optional<int> films;
};

std::string json_paths(const std::vector<std::filesystem::path>& paths) {
  std::vector<std::string> items;
  for (const std::filesystem::path& path : paths) items.push_back(json_text::of_bytes(to_utf8(path)));
  return json_text::array_of(items);
}

/// Whether the picture can be made in ranges of samples.
bool shares_samples(const RenderOptions& options, const SettingValues& settings) {
  const bool whole = settings.time_limit > 0 || settings.noise_limit > 0 || options.frames || !options.shown.empty();
  return options.renderer == RendererKind::path && !whole;
}

void plan(const RenderOptions& options) {
  JobDigest job(options);
  Demo demo = open_job(options, job);
  const SettingValues settings = values_of(demo.scene.settings());
  const bool realtime = options.renderer == RendererKind::realtime;
  std::vector<std::string> gpus;
  if ((realtime || settings.tracer_backend != TracerBackend::cpu) &&
      (settings.device == "auto" || settings.device == "gpu")) {
    for (const DeviceInfo& device : list_devices()) {
      if (!device.software && device.missing.empty()) gpus.push_back(device.uuid);
    }
  }
  const std::vector<std::filesystem::path> inputs = inputs_of(demo.scene, job);
  std::vector<std::filesystem::path> outputs;
  for_each_output(options, [&](const std::filesystem::path& path) { outputs.push_back(path); });
  // It comes before the checks: the other scenes of a batch must spare this one's inputs even if it is refused.
  json_text::Members members;
  members.put("job", job.value());
  members.put_json("files", json_paths(job.files()));
  members.put_json("allowed", json_paths(options.loading.allowed));
  members.put_json("inputs", json_paths(inputs));
  members.put_json("outputs", json_paths(outputs));
  members.put("sequence", options.frames.has_value());
  members.put("shares_samples", shares_samples(options, settings));
  members.put("realtime", realtime);
  members.put_json("gpus", json_text::list_of(gpus));
  answer(members.on_one_line());
  check_outputs(options, inputs);
  const RenderSession finds_wrong_calls(options, std::move(demo));
}

class Server {
 public:
  Server(const RenderOptions& options, RenderSession& session) : options_(options), session_(session) {}

  void obey(const std::string& line) {
    const bool frame = line.starts_with("frame ");
    const auto words = split(line, " ", frame ? 2 : 3, "frame NUMBER, or samples FIRST COUNT");
    const auto number = [&](int index) { return static_cast<int>(parse_integer(words[index], 0, 1'000'000'000)); };
    frame ? write_frame(number(1)) : write_film(number(1), number(2));
  }

 private:
  void write_frame(int number) {
    const bool continues = std::exchange(next_, std::nullopt) == number;
    const auto warm_up = static_cast<int>(std::max(warm_up_frames, warm_up_seconds * options_.frames_per_second()));
    const int start = continues || !session_.has_history()
                          ? number
                          : std::min(std::max(number - warm_up, options_.frame_range().first), number);
    for (int drawn = start; drawn <= number; ++drawn) {
      session_.pose(drawn);
      const Frame frame = session_.draw(continues || drawn > start);
      if (drawn == number)
        write_file(path_from_utf8(options_.output), session_.encode(frame, options_.outputs().front()));
    }
    next_ = number + 1;
  }

  void write_film(int first, int count) {
    session_.shot.buffers.clear();
    session_.shot.denoise = false;
    session_.shot.samples = count;
    session_.shot.film = {.first_sample = first, .keep = path_from_utf8(options_.output)};
    session_.draw(/*continues=*/false);
  }

  const RenderOptions& options_;
  RenderSession& session_;
  std::optional<int> next_;  ///< The frame that needs no warming up.
};

void work(const RenderOptions& options) {
  JobDigest job(options);
  RenderSession session(options, open_job(options, job));
  answer(fmt::format(R"({{"job": "{}"}})", job.value()));
  Server server(options, session);
  answer_requests([&](const std::string& line) { server.obey(line); });
}

void serve(const ServeOptions& given) {
  const RenderOptions options = with_implied_frames(given.render);
  if (!options.stats.empty() || options.first_sample || !options.film.empty() || !options.merged.empty() ||
      options.shown.size() > 1 || !options.also.empty()) {
    fail(ErrorCode::invalid_argument,
         "--stats, --first-sample, --film, --merge, --also and a second --show are not for distributed renders");
  }
  check_options(options);
  if (!given.collected_job.empty()) return collect(options, given.collected_job, given.films.value_or(0), given.batch);
  if (names_level(options.scene))
    fail(ErrorCode::invalid_argument, "{}: only 3D scenes are distributed", options.scene);
  given.plans ? plan(options) : work(options);
}

}  // namespace

void answer(const std::string& json) {
  std::cout << json << std::endl;
}

void answer_requests(const std::function<void(const std::string& line)>& obey) {
  for (std::string line; std::getline(std::cin, line);) {
    try {
      obey(line);
      answer("{}");
    } catch (const Error& error) {
      answer(fmt::format(R"({{"error": {}}})", json_text::of_bytes(error.what())));
    }
  }
}

Command serve_command() {
  const auto options = std::make_shared<ServeOptions>();
  std::vector<Argument> arguments = render_arguments(options->render);
  arguments.insert(
      arguments.end(),
      {{"--plan", "", "Describes the job", take_flag(options->plans)},
       {"--collect", "JOB", "Writes the outputs of the job with this digest", take_text(options->collected_job)},
       {"--films", "N", "How many ranges of samples are collected", take_count(options->films, 0, 1 << 24)},
       {"--batch", "", "What is collected is one of several scenes", take_flag(options->batch)}});
  return {"serve", "A part of rushlight.distributed; not for direct use", arguments, [options] { serve(*options); }};
}

}  // namespace rushlight::cli
