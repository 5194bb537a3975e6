#include "job_digest.hpp"

#include <xxhash.h>

#include "core/error.hpp"
#include "core/settings.hpp"
#include "formats/reading/json_text.hpp"

namespace rushlight::cli {
namespace {

/// Each is on a line of its own, and none can pass for two.
class DigestInput {
 public:
  template <class... Values>
  void add(const Values&... values) {
    (add_one(values), ...);
  }
  std::string text;

 private:
  void add_one(const auto& value) { text += json_text::of_bytes(fmt::format("{}", value)) + '\n'; }
  void add_one(const Point& point) { add(point.x, point.y, point.z); }
  void add_one(const Size& size) { add(size.width, size.height); }
  template <class Value>
  void add_one(const std::optional<Value>& value) {
    add(value.has_value());
    if (value) add(*value);
  }
};

void add_settings(const std::vector<std::string>& assignments, DigestInput& input) {
  std::map<std::string, std::string> last;
  for (const std::string& assignment : assignments) {
    const std::size_t equals = assignment.find('=');
    last[assignment.substr(0, equals)] = assignment.substr(equals + 1);
  }
  for (const auto& [key, value] : last) {
    if (key == "device" || key == "tracer.backend" || key == "rays" || key == "checkpoint.seconds") continue;
    input.add(key, setting_row(key).is_path && value != "none" ? "a file" : value);
  }
}

}  // namespace

std::string digest_of(std::span<const std::byte> content) {
  const XXH128_hash_t hash = XXH3_128bits(content.data(), content.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

JobDigest::JobDigest(const RenderOptions& options)
    : options_(options), watcher_([this](const auto& path, auto content) { note(path, content); }) {}

void JobDigest::note(const std::filesystem::path& path, std::span<const std::byte> content) {
  // Later reads are of checkpoints and caches, but for an input that has changed and is read again.
  if (!loading_ && !contents_.contains(path)) return;
  if (contents_.insert_or_assign(path, digest_of(content)).second) files_.push_back(path);
  value_.clear();
}

void JobDigest::end_loading(const Settings& settings) {
  if (const std::string map = values_of(settings).environment_map; !map.empty())
    at_place("environment.map", [&] { read_file(path_from_utf8(map)); });
  if (!options_.camera_path.empty()) read_file(path_from_utf8(options_.camera_path));
  loading_ = false;
}

const std::string& JobDigest::value() {
  if (!value_.empty()) return value_;
  const RenderOptions& o = options_;
  DigestInput input;
  input.add(RUSHLIGHT_VERSION, o.scene.starts_with("demo:") ? o.scene : "", static_cast<int>(o.renderer), o.size);
  input.add(o.view.camera, o.view.eye, o.view.target, o.view.fov_degrees, o.turntable, o.camera_path.empty());
  input.add(o.seed, o.samples, o.first_sample.value_or(0), o.bounces, o.denoise, o.flashlight, o.light, o.animation);
  input.add(o.frames.has_value(), o.time.value_or(0), o.frames_per_second());
  input.add(o.renderer == RendererKind::realtime ? o.frame_range().first : 0);
  if (!o.variant.empty()) input.add("--variant", o.variant);
  if (o.shutter) input.add("--shutter", *o.shutter);
  if (o.depth_scale) input.add("--depth-scale", *o.depth_scale);
  add_settings(o.settings, input);
  for (const std::filesystem::path& file : files_) input.add(to_utf8(file.filename()), contents_.at(file));
  return value_ = digest_of(text_bytes(input.text));
}

}  // namespace rushlight::cli
