// `rushlight bench`: runs benchmarks, and prints each case as it ends.
#include "benchmarks.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/spelling.hpp"
#include "core/writing.hpp"
#include "formats/reading/json_text.hpp"
#include "outputs.hpp"
#include "render_options.hpp"
#include "scene/scene_data.hpp"
#include "view/backend.hpp"

namespace rushlight::cli {
namespace {

struct BenchOptions {
  std::vector<std::string> names, models;
  std::string json, pictures, references, only_case;
  std::vector<std::string> settings;
  CameraChoice view;
  std::optional<Size> size;
  std::optional<int> frames, samples, bounces;
  bool judge = false, judge_changes = false;
};

std::vector<bench::Benchmark> choose_benchmarks(const std::vector<std::string>& names) {
  const std::span<const bench::Benchmark> all = bench::benchmarks();
  if (names.empty()) return {all.begin(), all.end()};
  std::vector<std::string_view> known;
  for (const bench::Benchmark& benchmark : all) known.emplace_back(benchmark.name);
  std::vector<bench::Benchmark> chosen;
  for (const std::string& name : names) {
    const auto found = std::ranges::find(known, name);
    if (found == known.end())
      fail(ErrorCode::invalid_argument, "there is no benchmark \"{}\"; {}", name, suggest(name, known));
    chosen.push_back(all[found - known.begin()]);
  }
  return chosen;
}

std::filesystem::path references_folder(const BenchOptions& given) {
  if (given.references.empty()) return cache_folder() ? *cache_folder() / "references" : std::filesystem::path();
  std::filesystem::path folder = path_from_utf8(given.references);
  check_writable(folder / "reference.exr");
  return folder;
}

/// The options for each model, or for none.
std::vector<bench::Options> resolve(const BenchOptions& given) {
  const bench::Options common{.size = given.size,
                              .frames = given.frames,
                              .apply_settings = [&](Settings& settings) { apply_settings(given.settings, settings); },
                              .pictures = path_from_utf8(given.pictures),
                              .only_case = given.only_case,
                              .judge = given.judge || given.judge_changes,
                              .judge_changes = given.judge_changes,
                              .references = references_folder(given),
                              .samples = given.samples,
                              .bounces = given.bounces};
  Settings scratch;
  common.apply_settings(scratch);
  if (!given.json.empty()) check_writable(path_from_utf8(given.json));
  if (!given.pictures.empty()) check_writable(common.pictures / "picture.png");
  const bool has_view = given.view.eye || given.view.target || given.view.fov_degrees;
  if (given.models.empty()) {
    if (has_view) fail(ErrorCode::invalid_argument, "--eye, --target and --fov need --model");
    return {common};
  }

  std::vector<bench::Options> all;
  for (const std::string& name : given.models) {
    bench::Options& options = all.emplace_back(common);
    options.model = [&name] { return open_scene(name); };
    options.model_name =
        name.starts_with("demo:") ? name.substr(name.find(':') + 1) : to_utf8(path_from_utf8(name).stem());
    const Demo model = options.model();
    if (!given.json.empty()) Inputs{SceneData::of(model.scene).origins.inputs}.check_output(path_from_utf8(given.json));
    if (has_view) options.camera = choose_camera(model.scene, given.view, given.size.value_or(Size{1920, 1080}));
  }
  return all;
}

std::string as_words(const std::vector<bench::Figure>& figures) {
  std::string text;
  for (const auto& [name, value] : figures) text += fmt::format("{}{} {:.4g}", text.empty() ? "" : ", ", name, value);
  return text;
}

std::string as_json(const std::vector<bench::Figure>& figures) {
  json_text::Members members;
  for (const auto& [name, value] : figures) members.put_json(name, json_figure(value));
  return members.on_one_line();
}

void run(const BenchOptions& given) {
  const std::vector<bench::Benchmark> chosen = choose_benchmarks(given.names);
  const std::vector<bench::Options> runs = resolve(given);
  std::string cases;
  const auto report = [&](const bench::Case& result) {
    if (!runs.front().wants(result.name)) return;
    fmt::print("{} on {}\n  {}\n", result.name, result.device, as_words(result.figures));
    if (!result.passes.empty()) fmt::print("  ms: {}\n", as_words(result.passes));
    std::fflush(stdout);
    json_text::Members members;
    members.put("name", result.name);
    members.put("device", result.device);
    members.put_json("figures", as_json(result.figures));
    members.put_json("passes", as_json(result.passes));
    cases += (cases.empty() ? "  " : ",\n  ") + members.on_one_line();
    // After each case, so that one that fails loses none before it.
    if (!given.json.empty()) write_text(given.json, "{\"cases\": [\n" + cases + "\n]}\n");
  };
  for (const bench::Options& options : runs) {
    for (const bench::Benchmark& benchmark : chosen) benchmark.run(options, report);
  }
  if (cases.empty())
    fail(ErrorCode::invalid_argument, "--case: no case has \"{}\" between the slashes of its name", given.only_case);
}

}  // namespace

Command bench_command() {
  const auto given = std::make_shared<BenchOptions>();
  BenchOptions& o = *given;
  std::string list = "The benchmarks to run; all by default.";
  for (const bench::Benchmark& benchmark : bench::benchmarks())
    list += fmt::format("\n{}: {}", benchmark.name, benchmark.help);
  return {
      "bench",
      "Measures speed and error",
      {
          {"names", "NAME ...", list, take_texts(o.names), false, /*repeats=*/true},
          {"--case", "PART", "Only the cases with this between the slashes of their names", take_text(o.only_case)},
          {"--json", "FILE", "Writes the figures", take_text(o.json)},
          {"--pictures", "FOLDER", "Writes a picture of each case", take_text(o.pictures)},
          {"--model", "SCENE", "Takes the place of the procedural scene; repeat it for several", take_texts(o.models),
           false, /*repeats=*/true},
          {"--eye", "X,Y,Z", "Where the camera is in the model", [&o](auto& text) { o.view.eye = parse_point(text); }},
          {"--target", "X,Y,Z", "What it looks at", [&o](auto& text) { o.view.target = parse_point(text); }},
          {"--fov", "DEGREES", "Its vertical field of view", take_number(o.view.fov_degrees, 0.001, 179)},
          {"--size", "WxH", "In pixels; 1920x1080 by default on a GPU",
           [&o](auto& text) { o.size = parse_size(text); }},
          {"--frames", "N", "How many frames to time", take_count(o.frames, 1, 100000)},
          {"--judge", "", "Gives the error of each case's last frame, as the error benchmark does", take_flag(o.judge)},
          {"--judge-changes", "", "As --judge, with the error of a still, flicker and lag", take_flag(o.judge_changes)},
          {"--references", "FOLDER", "Keeps path-traced references; your cache folder by default",
           take_text(o.references)},
          {"--spp", "N", "Samples for each seed of a reference; by default as its noise needs",
           take_count(o.samples, 1, 1 << 24)},
          {"--bounces", "N", "Of a reference; by default as the indirect settings say", take_count(o.bounces, 0, 1024)},
          {"--set", "KEY=VALUE ...", "Settings", take_texts(o.settings), false, /*repeats=*/true},
      },
      [given] { run(*given); }};
}

}  // namespace rushlight::cli
