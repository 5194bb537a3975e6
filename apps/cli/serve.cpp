// rushlight serve: a worker of rushlight.distributed. It takes render's arguments, loads the scene once, and prints a
// line of JSON that describes the job. Then it answers each line of its input with {} or {"error": "..."}:
//   frame NUMBER         writes that frame to the output
//   samples FIRST COUNT  writes a film of those samples to the output
#include <algorithm>
#include <iostream>
#include <utility>

#include "core/error.hpp"
#include "core/files.hpp"
#include "levels.hpp"
#include "outputs.hpp"
#include "scene/scene_data.hpp"
#include "shoot.hpp"
#include "trace/tracer.hpp"
#include "view/environment.hpp"

namespace rushlight::cli {
namespace {

/// A real-time frame's history fades within this many frames, and its exposure within this time.
constexpr double warm_up_frames = 32, warm_up_seconds = 3;

void answer(const std::string& json) {
  std::cout << json << std::endl;
}

void append_item(std::string& list, const std::string& item) {
  list += (list.empty() ? "" : ", ") + item;
}

/// How many samples there are to share out; 0 if the picture cannot be made in ranges of them.
int samples_to_share(const RenderOptions& options, const SettingValues& settings) {
  const bool whole = settings.time_limit > 0 || settings.noise_limit > 0 || options.frames || !options.show.empty();
  return options.renderer == RendererKind::path && !whole ? options.samples.value_or(trace::default_path_samples) : 0;
}

std::string describe(const RenderOptions& options, const Shoot& shoot, const ReadLog& log) {
  const SettingValues settings = values_of(shoot.scene().settings());
  EnvironmentSource().choose(SceneData::of(shoot.scene()), settings);  // It reads the map.
  std::string files, gpus;
  for (const std::filesystem::path& path : log.paths) append_item(files, json_string(to_utf8(path)));
  if (options.renderer == RendererKind::realtime && (settings.device == "auto" || settings.device == "gpu")) {
    for (const DeviceInfo& device : list_devices()) {
      if (!device.software && device.missing.empty()) append_item(gpus, json_string(device.uuid));
    }
  }
  const auto [first, last] = options.frame_range();
  return fmt::format(R"({{"files": [{}], "frames": {}, "samples": {}, "realtime": {}, "gpus": [{}]}})", files,
                     options.frames ? fmt::format("[{}, {}]", first, last) : "null",
                     samples_to_share(options, settings), shoot.has_history(), gpus);
}

class Server {
 public:
  Server(const RenderOptions& options, Shoot& shoot) : options_(options), shoot_(shoot) {}

  void obey(const std::string& line) {
    const bool frame = line.starts_with("frame ");
    const auto words = split(line, " ", frame ? 2 : 3, "frame NUMBER, or samples FIRST COUNT");
    const auto number = [&](int index) { return static_cast<int>(parse_integer(words[index], 0, 1'000'000'000)); };
    frame ? write_frame(number(1)) : write_film(number(1), number(2));
  }

 private:
  void write_frame(int number) {
    const bool follows_on = std::exchange(next_, std::nullopt) == number;
    const auto warm_up = static_cast<int>(std::max(warm_up_frames, warm_up_seconds * options_.frames_per_second()));
    const int start = follows_on || !shoot_.has_history()
                          ? number
                          : std::min(std::max(number - warm_up, options_.frame_range().first), number);
    for (int drawn = start; drawn <= number; ++drawn) {
      shoot_.pose(drawn);
      const Frame frame = shoot_.draw(follows_on || drawn > start);
      if (drawn == number) shoot_.write(frame, path_from_utf8(options_.output));
    }
    next_ = number + 1;
  }

  void write_film(int first, int count) {
    shoot_.shot.buffers.clear();
    shoot_.shot.denoise = false;
    shoot_.shot.samples = count;
    shoot_.shot.film = {.first_sample = first, .keep = path_from_utf8(options_.output)};
    shoot_.draw(/*follows_on=*/false);
  }

  const RenderOptions& options_;
  Shoot& shoot_;
  std::optional<int> next_;  ///< The frame that needs no warming up.
};

void serve(const RenderOptions& given) {
  std::optional<ReadLog> log(std::in_place);
  const RenderOptions options = with_implied_frames(given);
  if (names_level(options.scene))
    fail(ErrorCode::invalid_argument, "{}: only 3D scenes are distributed", options.scene);
  if (!options.stats.empty() || options.first_sample || !options.film.empty() || !options.merged.empty()) {
    fail(ErrorCode::invalid_argument, "--stats, --first-sample, --film and --merge are not for distributed renders");
  }
  check_options(options);
  Shoot shoot(options);
  answer(describe(options, shoot, *log));
  log.reset();

  Server server(options, shoot);
  for (std::string line; std::getline(std::cin, line);) {
    try {
      server.obey(line);
      answer("{}");
    } catch (const Error& error) {
      answer(fmt::format(R"({{"error": {}}})", json_string(error.what())));
    }
  }
}

}  // namespace

Command serve_command() {
  const auto options = std::make_shared<RenderOptions>();
  return {"serve", "A worker of rushlight.distributed; not for direct use", render_arguments(*options),
          [options] { serve(*options); }};
}

}  // namespace rushlight::cli
