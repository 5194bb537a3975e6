// Many scenes in one call. While one renders, the next are loaded and the last are written, on other threads.
#include "batch.hpp"

#include <algorithm>
#include <deque>
#include <future>
#include <utility>

#include "batch_outputs.hpp"
#include "core/error.hpp"
#include "core/writing.hpp"
#include "levels.hpp"
#include "os/console.hpp"
#include "outputs.hpp"
#include "progress.hpp"
#include "render.hpp"
#include "render_session.hpp"
#include "renderer/backends.hpp"

namespace rushlight::cli {
namespace {

constexpr std::string_view name_mark = "{name}";
// These bound the memory, however many scenes there are.
constexpr std::size_t most_loading = 4, most_writing = 4;
constexpr std::uintmax_t most_loading_bytes = 256 << 20;

std::string with_name(std::string pattern, const std::string& name) {
  for (std::size_t at = 0; (at = pattern.find(name_mark, at)) != std::string::npos; at += name.size())
    pattern.replace(at, name_mark.size(), name);
  return pattern;
}

void refuse_level(const std::string& scene) {
  if (names_level(scene)) fail(ErrorCode::format, "{}: a 2D scene takes a call of its own", scene);
}

/// Gives the scenes in order, and loads those that follow meanwhile.
class Loader {
 public:
  explicit Loader(std::span<const RenderOptions> renders) : renders_(renders) {}

  /// Throws what loading it did.
  Demo next() {
    start_more();
    std::future<Demo> first = std::move(loading_.front().demo);
    bytes_ -= loading_.front().bytes;
    loading_.pop_front();
    start_more();
    return first.get();
  }

 private:
  struct Loading {
    std::future<Demo> demo;
    std::uintmax_t bytes;
  };

  void start_more() {
    while (!renders_.empty() && loading_.size() < most_loading && (loading_.empty() || bytes_ < most_loading_bytes)) {
      const RenderOptions& options = renders_.front();
      std::error_code error;
      const std::uintmax_t size = std::filesystem::file_size(path_from_utf8(options.scene), error);
      const auto load = [&options] {
        refuse_level(options.scene);
        return open_job(options);
      };
      bytes_ += loading_.emplace_back(Loading{std::async(std::launch::async, load), error ? 0 : size}).bytes;
      renders_ = renders_.subspan(1);
    }
  }

  std::span<const RenderOptions> renders_;  ///< Those that have not been started.
  std::deque<Loading> loading_;
  std::uintmax_t bytes_ = 0;
};

class Batch {
 public:
  Batch(const RenderOptions& options, std::span<const RenderOptions> renders)
      : options_(options),
        renders_(renders),
        outputs_(renders, options.stats),
        renderer_(std::make_shared<Renderer>(options.renderer)),
        progress_(fmt::format("Rendering {} scenes", renders.size())),
        loader_(renders) {
    usual_warnings_ =
        set_warning_handler([this](std::string_view message) { print(fmt::format("warning: {}", message)); });
  }
  Batch(const Batch&) = delete;
  ~Batch() { set_warning_handler(usual_warnings_); }

  void run() {
    // The path tracer's checkpoints and a sequence's frames need a Destination, which writes in its own time.
    const bool overlaps = !options_.frames && options_.renderer != RendererKind::path;
    if (overlaps) outputs_.claim();
    for (std::size_t index = 0; index < renders_.size(); ++index) {
      const RenderOptions& render = renders_[index];
      const auto progress = [&](double share) {
        progress_.show((static_cast<double>(index) + share) / static_cast<double>(renders_.size()));
      };
      progress(0);
      attempt(render, [&] { overlaps ? start_still(render, progress) : render_whole(render, progress); });
    }
    write_drawn();
    wait_for_writers(0);
    if (!options_.stats.empty())
      write_text(options_.stats, stats_json(stats_, options_.renderer == RendererKind::realtime));
    if (failures_ > 0) fail(ErrorCode::file, "{} of {} scenes failed", failures_, renders_.size());
  }

 private:
  struct Drawn {
    const RenderOptions* render;
    Frame frame;
  };
  struct Writing {
    const RenderOptions* render;
    std::future<void> done;
  };

  void print(std::string_view message) const {
    progress_.clear_line();
    fmt::print(stderr, "rushlight: {}\n", message);
  }

  /// Reports a failure, unless the scenes that follow would be in vain.
  void attempt(const RenderOptions& render, const std::function<void()>& work) {
    std::string message;
    try {
      return work();
    } catch (const Error& error) {
      if (InterruptCatcher::caught() || (error.code() == ErrorCode::device && !has_drawn_)) throw;
      message = error.what();
    } catch (const std::bad_alloc&) {
      message = "out of memory";
    } catch (const std::exception& error) {
      message = error.what();
    }
    ++failures_;
    try {
      // An Error leaves nothing of a file's name that a terminal would obey.
      fail(ErrorCode::file, "{}{}", message.starts_with(render.scene) ? "" : render.scene + ": ", message);
    } catch (const Error& error) {
      print(error.what());
    }
  }

  Demo next_scene() {
    Demo demo = loader_.next();
    outputs_.check_inputs(demo.scene);
    return demo;
  }

  void render_whole(const RenderOptions& render, const std::function<void(double)>& progress) {
    // A sequence notes every file that the process reads while it loads, so it loads alone.
    if (render.frames) refuse_level(render.scene);
    std::optional<Demo> demo = render.frames ? std::nullopt : std::optional(next_scene());
    std::ranges::copy(render_scene(render, {renderer_, progress}, std::move(demo)), std::back_inserter(stats_));
    has_drawn_ = true;
    if (InterruptCatcher::caught()) fail(ErrorCode::file, "interrupted after {}", render.scene);
  }

  /// The GPU is given this scene before the last one's picture is waited for.
  void start_still(const RenderOptions& render, const std::function<void(double)>& progress) {
    RenderSession session(render, next_scene(), renderer_);
    session.shot.progress = progress;
    Frame frame = session.draw(/*continues=*/false);
    has_drawn_ = true;
    write_drawn();
    drawn_ = {&render, std::move(frame)};
  }

  void write_drawn() {
    const std::optional<Drawn> drawn = std::exchange(drawn_, std::nullopt);
    if (!drawn) return;
    wait_for_writers(most_writing - 1);
    const RenderOptions& render = *drawn->render;
    attempt(render, [&] {
      std::vector<std::pair<Output, Image>> files;
      for (const Output& output : render.outputs()) files.emplace_back(output, output_image(drawn->frame, output));
      if (!options_.stats.empty()) stats_.push_back(drawn->frame.stats());
      auto write = [&render, files = std::move(files)] {
        for (const auto& [output, image] : files)
          write_file(render.output_of(0, output), encode_output(render, output, image));
      };
      writing_.push_back({&render, std::async(std::launch::async, std::move(write))});
    });
  }

  void wait_for_writers(std::size_t most_left) {
    for (; writing_.size() > most_left; writing_.pop_front())
      attempt(*writing_.front().render, [&] { writing_.front().done.get(); });
  }

  const RenderOptions& options_;
  std::span<const RenderOptions> renders_;
  BatchOutputs outputs_;
  std::shared_ptr<Renderer> renderer_;
  Progress progress_;
  WarningHandler usual_warnings_;
  Loader loader_;
  std::optional<Drawn> drawn_;
  std::deque<Writing> writing_;
  std::vector<FrameStats> stats_;
  std::size_t failures_ = 0;
  bool has_drawn_ = false;
};

}  // namespace

RenderOptions for_scene(RenderOptions options, const std::string& scene) {
  constexpr std::string_view demo = "demo:";
  const std::string name = scene.starts_with(demo) ? scene.substr(demo.size()) : to_utf8(path_from_utf8(scene).stem());
  options.scene = scene;
  options.output = with_name(options.output, name);
  for (Output& output : options.also) output.name = with_name(output.name, name);
  options.film = with_name(options.film, name);
  for (std::string& film : options.merged) film = with_name(film, name);
  return options;
}

void render_batch(const RenderOptions& options, const std::vector<std::string>& scenes) {
  for (const std::string& scene : scenes) {
    const auto is_its_key = [&](const SettingInfo& setting) { return scene.starts_with(setting.key + '='); };
    if (std::ranges::any_of(list_settings(), is_its_key) && !is_there(path_from_utf8(scene)))
      fail(ErrorCode::invalid_argument, "render does not expect \"{}\" there; put --set before it", scene);
  }
  for (const Output& output : options.outputs()) {
    if (output.name.find(name_mark) != std::string::npos) continue;
    fail(ErrorCode::invalid_argument,
         "{} and {} more would all be written to {}; put {} in the output's name, as in -o '{}.png'", scenes.front(),
         scenes.size() - 1, output.name, name_mark, name_mark);
  }
  check_options(options);
  for (const std::string& buffer : options.buffers()) find_buffer(options.renderer, buffer);
  std::vector<RenderOptions> renders;
  renders.reserve(scenes.size());
  for (const std::string& scene : scenes) renders.push_back(for_scene(options, scene));
  Batch(options, renders).run();
}

}  // namespace rushlight::cli
