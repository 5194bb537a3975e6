#include "render_options.hpp"

#include <algorithm>

#include "camera_path.hpp"
#include "core/error.hpp"
#include "core/files.hpp"
#include "core/spelling.hpp"
#include "outputs.hpp"

namespace rushlight::cli {
namespace {

constexpr int last_frame = 1'000'000'000;
constexpr std::array<std::string_view, 3> renderer_names{"realtime", "whitted", "path"};
constexpr std::string_view buffer_mark = "{buffer}";

FrameRange parse_frames(std::string_view text) {
  const auto ends = split(text, "-", text.find('-') == std::string_view::npos ? 1 : 2, "FIRST-LAST");
  const std::int64_t first = parse_integer(ends.front(), 0, last_frame);
  return {static_cast<int>(first), static_cast<int>(parse_integer(ends.back(), first, last_frame))};
}

std::uint32_t parse_seed(std::string_view text) {
  return static_cast<std::uint32_t>(parse_integer(text, 0, UINT32_MAX));
}

Output parse_also(const std::string& text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos || equals == 0)
    fail(ErrorCode::invalid_argument, "must be BUFFER=FILE, such as depth=depth.exr, got \"{}\"", text);
  return {text.substr(0, equals), text.substr(equals + 1), "--also"};
}

Output with_buffer_in_name(Output output) {
  if (const std::size_t mark = output.name.rfind(buffer_mark); mark != std::string::npos && !output.is_video())
    output.name.replace(mark, buffer_mark.size(), output.shown);
  return output;
}

void check_output(const RenderOptions& options, const Output& output) {
  const bool is_extra = output.option == "--also";
  const std::string_view option = is_extra ? output.option : "--show";
  if (is_extra && output.is_video())
    fail(ErrorCode::invalid_argument, "--also: {}: only --output can be a video", output.name);
  if (output.holds_values() && output.shown == "picture")
    fail(ErrorCode::invalid_argument, "{}: the picture is written as .png or .jpg", option);
  if (output.is_16_bit() && extension_of(path_from_utf8(output.name)) != ".png") {
    fail(ErrorCode::invalid_argument, "{}: {} is written as .png; for {}, ask for {}", option, output.shown,
         output.name, output.buffer());
  }
  if (const auto [first, last] = options.frame_range(); first != last && !has_number(output.name) && !output.is_video())
    fail(ErrorCode::invalid_argument, "{}: a sequence needs #### in its name, as in frame_####.png", output.name);
}

Take take_parsed(auto& field, auto parse) {
  return [&field, parse](const std::string& text) { field = parse(text); };
}

}  // namespace

std::string_view name_of(RendererKind kind) {
  return renderer_names[static_cast<int>(kind)];
}

RendererKind parse_renderer(std::string_view text) {
  const auto found = std::ranges::find(renderer_names, text);
  if (found == renderer_names.end())
    fail(ErrorCode::invalid_argument, "unknown renderer \"{}\"; {}", text, suggest(text, renderer_names));
  return static_cast<RendererKind>(found - renderer_names.begin());
}

Size parse_size(std::string_view text) {
  const auto sides = split(text, "xX", 2, "WIDTHxHEIGHT, such as 1280x720");
  const auto side = [&](int i) { return static_cast<int>(parse_integer(sides[i], 1, Image::max_side)); };
  return {side(0), side(1)};
}

Point parse_point(std::string_view text) {
  const auto parts = split(text, ",", 3, "X,Y,Z, with decimals after a point");
  const auto part = [&](int i) { return parse_number(parts[i], -1e15, 1e15); };
  return {part(0), part(1), part(2)};
}

std::string Output::buffer() const {
  return shown == "depth16" ? "depth" : shown == "distance16" ? "distance" : shown;
}

bool Output::is_video() const {
  return extension_of(path_from_utf8(name)) == ".mp4";
}

bool Output::holds_values() const {
  return !is_video() && (cli::holds_values(name) || is_16_bit());
}

bool RenderOptions::is_video() const {
  return Output{.name = output}.is_video();
}

std::vector<Output> RenderOptions::outputs() const {
  std::vector<Output> all;
  if (shown.empty()) all.push_back({Output{.name = output}.holds_values() ? "light" : "picture", output});
  for (const std::string& buffer : shown) all.push_back({buffer, output});
  std::ranges::copy(also, std::back_inserter(all));
  std::ranges::transform(all, all.begin(), with_buffer_in_name);
  return all;
}

std::vector<std::string> RenderOptions::buffers() const {
  std::vector<std::string> names;
  for (const Output& one : outputs()) {
    if (std::ranges::count(names, one.buffer()) == 0) names.push_back(one.buffer());
  }
  return names;
}

bool RenderOptions::shows_light() const {
  return std::ranges::any_of(buffers(), [](const std::string& name) { return name == "light" || name == "picture"; });
}

bool RenderOptions::shows_flow() const {
  return std::ranges::any_of(buffers(), [](const std::string& name) { return name == "flow" || name == "occlusion"; });
}

bool RenderOptions::takes_samples() const {
  return renderer == RendererKind::path &&
         (shows_light() || std::ranges::count(buffers(), "error") > 0 || !film.empty());
}

std::filesystem::path RenderOptions::file_of(const std::string& name, int frame) const {
  return frames ? numbered(name, frame) : path_from_utf8(name);
}

std::filesystem::path RenderOptions::output_of(int frame, const Output& one) const {
  return file_of(one.is_video() ? one.name + ".frames/######.png" : one.name, frame);
}

std::filesystem::path RenderOptions::checkpoint_of(int frame) const {
  if (!takes_samples()) return {};
  const std::filesystem::path checkpoint = output_of(frame, outputs().front()) += ".checkpoint";
  const auto is_it = [&](const std::string& film) {
    std::error_code ignored;
    return std::filesystem::equivalent(file_of(film, frame), checkpoint, ignored);
  };
  // One that is merged is an input, and stays as it is.
  return std::ranges::any_of(merged, is_it) ? "" : checkpoint;
}

int RenderOptions::frames_in_a_turn() const {
  return static_cast<int>(std::clamp<double>(std::round(turntable.value() * frames_per_second()), 1, last_frame));
}

void add_loading_arguments(std::vector<Argument>& arguments, LoadOptions& options) {
  arguments.push_back(
      {"--confine", "", "Refuses references that lead out of the scene's folder", take_flag(options.confined)});
  arguments.push_back(
      {"--trust-code", "", "With --confine, still runs the scene's shaders", take_flag(options.trust_code)});
  arguments.push_back({"--allow", "FOLDER", "Lets models read from this folder too; give it once for each",
                       [&](const std::string& folder) { options.allowed.push_back(path_from_utf8(folder)); }, false,
                       /*repeats=*/true});
}

std::vector<Argument> render_arguments(RenderOptions& o) {
  const auto take_buffer = [&](const std::string& buffer) {
    if (std::ranges::count(o.shown, buffer) == 0) o.shown.push_back(buffer);
  };
  std::vector<Argument> arguments{
      {"scene", "SCENE", "A model, a scene file, a 2D map, or demo:NAME", take_text(o.scene), /*required=*/true},
      {"-o,--output", "FILE",
       ".png or .jpg for the picture, .exr or .pfm for linear light, or .mp4; #### is a frame's number",
       take_text(o.output), /*required=*/true},
      {"--renderer", "NAME", "realtime (the default), whitted or path", take_parsed(o.renderer, parse_renderer)},
      {"--size", "WxH", "In pixels; 1280x720 by default", take_parsed(o.size, parse_size)},
      {"--camera", "NAME|INDEX", "One of the scene's cameras; the first by default", take_text(o.view.camera)},
      {"--eye", "X,Y,Z", "Where the camera is", take_parsed(o.view.eye, parse_point)},
      {"--target", "X,Y,Z", "What it looks at", take_parsed(o.view.target, parse_point)},
      {"--fov", "DEGREES", "Its vertical field of view", take_number(o.view.fov_degrees, 0.001, 179)},
      {"--set", "KEY=VALUE ...", "Settings; `rushlight info` lists them", take_texts(o.settings), false,
       /*repeats=*/true},
      {"--show", "BUFFER", "Writes a buffer, such as depth or id; for several, put {buffer} in the output's name",
       take_buffer, false, /*repeats=*/true},
      {"--also", "BUFFER=FILE", "Writes a buffer to a further file; depth16 is depth as a 16-bit PNG",
       [&](const std::string& text) { o.also.push_back(parse_also(text)); }, false, /*repeats=*/true},
      {"--depth-scale", "N", "Units to a metre in a 16-bit PNG; 1000 by default",
       take_number(o.depth_scale, 1e-9, 1e9)},
      {"--light", "INDEX", "The light for --show shadow.map, from 0", take_count(o.light, 0, 1 << 30)},
      {"--flashlight", "", "Adds a torch on the camera, with fog and dust", take_flag(o.flashlight)},
      {"--stats", "FILE", "Writes each frame's timings as JSON", take_text(o.stats)},
      {"--threads", "N", "For the CPU renderers; every core by default", take_count(o.threads, 0, 4096)},
      {"--seed", "N", "For the ray tracers' random numbers", take_parsed(o.seed, parse_seed)},
      {"--spp", "N", "Samples per pixel, for the ray tracers", take_count(o.samples, 1, 1 << 24)},
      {"--bounces", "N", "For the ray tracers; 0 is direct light only", take_count(o.bounces, 0, 1024)},
      {"--denoise", "", "Denoises a ray-traced picture", take_flag(o.denoise)},
      {"--time", "SECONDS", "The moment that a still shows", take_number(o.time, -1e9, 1e9)},
      {"--frames", "A-B", "A sequence, with B included; frame k shows time k/fps", take_parsed(o.frames, parse_frames)},
      {"--fps", "N", "Frames a second; 30 by default", take_number(o.fps, 0.001, 1e6)},
      {"--shutter", "SECONDS", "Blurs what moves in this time", take_number(o.shutter, 0, 1e6)},
      {"--turntable", "SECONDS", "Circles the scene, or --target, in this time", take_number(o.turntable, 0.001, 1e6)},
      {"--camera-path", "FILE", "Moves the camera through the keys of a JSON file", take_text(o.camera_path)},
      {"--resume", "", "Skips finished frames, and goes on from the path tracer's checkpoint", take_flag(o.resume)},
      {"--first-sample", "N", "The path tracer takes its --spp samples from this one on",
       take_count(o.first_sample, 0, 1 << 24)},
      {"--film", "FILE", "Keeps the path tracer's sums, for --merge", take_text(o.film)},
      {"--merge", "FILE", "Takes a range of samples from a film; give it once for each", take_texts(o.merged), false,
       /*repeats=*/true},
      {"--animation", "NAME|all|none", "The clip that models play; their first by default", take_text(o.animation)},
      {"--variant", "NAME", "The set of materials that models have; `rushlight info` lists them", take_text(o.variant)},
  };
  add_loading_arguments(arguments, o.loading);
  return arguments;
}

RenderOptions with_implied_frames(RenderOptions options) {
  if (options.frames || options.time) return options;
  if (options.turntable) {
    options.frames = {0, options.frames_in_a_turn() - 1};
  } else if (!options.camera_path.empty()) {
    const double last = std::round(CameraPath(options.camera_path).end() * options.frames_per_second());
    options.frames = {0, static_cast<int>(std::min<double>(last, last_frame))};
  }
  return options;
}

void check_options(const RenderOptions& options) {
  const std::vector<Output> outputs = options.outputs();
  for (const Output& output : outputs) check_output(options, output);
  if (options.depth_scale && std::ranges::none_of(outputs, &Output::is_16_bit))
    fail(ErrorCode::invalid_argument, "--depth-scale: needs a 16-bit PNG, as from --also depth16=depth.png");
  if (options.shown.size() > 1 && outputs.front().name == options.output) {
    fail(ErrorCode::invalid_argument,
         "--show: is given {} times, and {} holds one buffer; name images as in out_{}.exr", options.shown.size(),
         options.output, buffer_mark);
  }
  if (options.is_video() && !options.frames)
    fail(ErrorCode::invalid_argument, "{}: a video needs --frames, --turntable or --camera-path", options.output);
  if (options.time && options.frames) fail(ErrorCode::invalid_argument, "give --time or --frames, not both");
  if (options.fps && !options.frames && !options.shows_flow())
    fail(ErrorCode::invalid_argument, "--fps: needs --frames");
  if (!options.camera_path.empty() && (options.turntable || options.view.eye || options.view.target)) {
    fail(ErrorCode::invalid_argument, "--camera-path: cannot go with --turntable, --eye or --target");
  }
  if (options.renderer != RendererKind::path &&
      (options.first_sample || !options.film.empty() || !options.merged.empty())) {
    fail(ErrorCode::invalid_argument, "--first-sample, --film and --merge need --renderer path");
  }
  if (const auto [first, last] = options.frame_range();
      first != last && !options.film.empty() && !has_number(options.film)) {
    fail(ErrorCode::invalid_argument, "--film: a sequence needs #### in its name");
  }
  Settings scratch;
  apply_settings(options.settings, scratch);
}

}  // namespace rushlight::cli
