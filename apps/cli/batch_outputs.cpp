#include "batch_outputs.hpp"

#include <fstream>

#include "core/error.hpp"
#include "core/settings.hpp"
#include "core/writing.hpp"
#include "destination.hpp"
#include "render_session.hpp"
#include "scene/scene_data.hpp"

namespace rushlight::cli {
namespace {

namespace fs = std::filesystem;

fs::path real_path(const fs::path& path) {
  return real_path_of(link_target(path));
}

std::vector<fs::path> files_named_by(const Scene& scene) {
  std::vector<fs::path> files = SceneData::of(scene).origins.inputs->list();
  if (const std::string map = values_of(scene.settings()).environment_map; !map.empty())
    files.push_back(path_from_utf8(map));
  return files;
}

/// Whether a GLB surely names no other file. Its JSON comes first, after 20 bytes that end with its length.
bool is_self_contained(const fs::path& path) {
  constexpr std::uint32_t most_json_bytes = 16 << 20;
  if (extension_of(path) != ".glb" || !is_file(path)) return false;
  std::ifstream file(path, std::ios::binary);
  struct {
    std::array<char, 4> magic;
    std::uint32_t version, length, json_bytes, kind;
  } header{};
  file.read(reinterpret_cast<char*>(&header), sizeof header);
  if (std::string_view(header.magic.data(), 4) != "glTF" || header.json_bytes > most_json_bytes) return false;
  std::string json(header.json_bytes, ' ');
  file.read(json.data(), std::ssize(json));
  return file && json.find("\"uri\"") == std::string::npos && json.find("\\u00") == std::string::npos;
}

/// What the scenes read or name, which takes loading them. What is wrong with one is said when its turn comes.
std::vector<fs::path> files_behind(std::span<const RenderOptions> renders) {
  std::vector<fs::path> files;
  const ReadWatcher watcher([&](const fs::path& path, auto) { files.push_back(path); });
  const WarningHandler usual = set_warning_handler([](std::string_view) {});
  for (const RenderOptions& options : renders) {
    try {
      if (!is_self_contained(path_from_utf8(options.scene)))
        std::ranges::copy(files_named_by(open_job(options).scene), std::back_inserter(files));
    } catch (const std::exception&) {
      // The watcher has what it read until then.
    }
  }
  set_warning_handler(usual);
  return files;
}

}  // namespace

BatchOutputs::BatchOutputs(std::span<const RenderOptions> renders, const std::string& stats) {
  std::vector<RenderOptions> all(renders.begin(), renders.end());
  for (RenderOptions& options : all) options.stats = &options == &all.front() ? stats : "";
  std::vector<fs::path> inputs;
  std::map<std::string, std::string> scenes_by_output;
  bool replaces_files = false;
  for (const RenderOptions& options : all) {
    if (const auto [first, is_new] = scenes_by_output.emplace(options.output, options.scene); !is_new) {
      fail(ErrorCode::invalid_argument, "{} and {} would both be written to {}; render them in separate calls",
           first->second, options.scene, options.output);
    }
    inputs.push_back(path_from_utf8(options.scene));
    for_each_output(options, [&](const fs::path& path) {
      replaces_files = replaces_files || is_file(path);
      targets_.insert(real_path(path));
    });
  }
  Settings given;
  apply_settings(all.front().settings, given);
  for (const std::string& name : {values_of(given).environment_map, all.front().camera_path}) {
    if (!name.empty()) inputs.push_back(path_from_utf8(name));
  }
  // The first picture must not replace a texture of the last model.
  if (replaces_files) std::ranges::copy(files_behind(all), std::back_inserter(inputs));
  check_outputs(all, inputs);
}

void BatchOutputs::check_inputs(const Scene& scene) const {
  for (const fs::path& file : files_named_by(scene)) {
    if (targets_.contains(real_path(file)))
      fail(ErrorCode::file, "it names {}, which is an output of this call; write to another folder", to_utf8(file));
  }
}

void BatchOutputs::claim() {
  for (const fs::path& target : targets_) {
    const auto [ledger, is_new] = ledgers_.try_emplace(target.parent_path(), target.parent_path());
    if (is_new) remove_abandoned_drafts(target.parent_path());
    if (!ledger->second.claim(to_utf8(target.filename()), std::nullopt))
      fail(ErrorCode::file, "{}: another render is writing to it; wait for that one, or write to another name",
           to_utf8(target));
  }
}

}  // namespace rushlight::cli
