// glTF's animations, made into clips.
#include <algorithm>

#include "core/checks.hpp"
#include "formats/gltf/accessor.hpp"
#include "formats/gltf/pointers.hpp"

namespace rushlight::gltf {
namespace {

std::vector<float> read_floats(File& file, const Json& reference, int components) {
  const Accessor accessor(file, reference, components);
  file.spend(accessor.count() * components * sizeof(float), reference);
  std::vector<float> values = accessor.floats();
  reference.at_place([&] {
    for (const float value : values) check_finite("each value", value);
  });
  return values;
}

class ClipReader {
 public:
  ClipReader(File& file, const ReadModel& read) : file_(file), read_(read) {}

  Clip read_clip(const Json& json) {
    Clip clip;
    if (json["name"].is_string()) clip.name = json["name"].string();
    for (const Json& channel_json : json["channels"].items()) {
      std::optional<Channel> channel = read_channel(channel_json, json["samplers"]);
      if (!channel) continue;
      clip.duration = std::max<double>(clip.duration, channel->times->back());
      clip.channels.push_back(std::move(*channel));
    }
    return clip;
  }

 private:
  std::optional<Channel> read_channel(const Json& json, const Json& samplers) {
    const Json target = json["target"];
    const std::string& path = target["path"].string();
    if (const Json pointer = target["extensions"]["KHR_animation_pointer"]["pointer"]; pointer && path == "pointer")
      return read_pointed_channel(pointer.string(), json, samplers);
    std::optional<Channel> channel;
    if (target["node"])
      channel = channel_of_node(read_.model, read_.node_places[file_.index("nodes", target["node"])], path);
    if (channel) return with_keys(std::move(*channel), json, samplers);
    file_.warn_once(fmt::format("skipped animations of \"{:.40}\" that name no node's own property", path));
    return std::nullopt;
  }

  std::optional<Channel> read_pointed_channel(const std::string& pointer, const Json& json, const Json& samplers) {
    if (!pointers_) pointers_.emplace(file_, read_);
    try {
      return with_keys(pointers_->follow(pointer), json, samplers);
    } catch (const Error& error) {
      if (error.code() == ErrorCode::limit) throw;
      constexpr int most_named = 16;
      if (++skipped_pointers_ > most_named) {
        file_.warn_once("skipped the animations of more pointers");
      } else {
        file_.warn_once(fmt::format("skipped the animation of {:.200}: {}", pointer, error.what()));
      }
      return std::nullopt;
    }
  }

  std::optional<Channel> with_keys(Channel channel, const Json& json, const Json& samplers) {
    const int components = channel.property == AnimatedProperty::morph_weights ? 1 : static_cast<int>(channel.width);
    channel.interpolation = Interpolation::linear;
    const Json sampler = samplers.item(json["sampler"].integer(0, static_cast<std::int64_t>(samplers.size()) - 1));
    if (const Json mode = sampler["interpolation"]) {
      channel.interpolation = static_cast<Interpolation>(mode.choice({"STEP", "LINEAR", "CUBICSPLINE"}));
    }
    channel.times = read_times(sampler["input"]);
    if (channel.width == 0 || channel.times->empty()) return std::nullopt;
    channel.values = read_floats(file_, sampler["output"], components);
    const std::size_t needed =
        channel.times->size() * channel.width * (channel.interpolation == Interpolation::cubic ? 3 : 1);
    if (channel.values.size() != needed) {
      sampler["output"].fail("has {} numbers, but its {} keys need {}", channel.values.size(), channel.times->size(),
                             needed);
    }
    return channel;
  }

  std::shared_ptr<const std::vector<float>> read_times(const Json& reference) {
    auto& times = times_[file_.index("accessors", reference)];
    if (times) return times;
    times = std::make_shared<const std::vector<float>>(read_floats(file_, reference, 1));
    if (!std::ranges::is_sorted(*times)) reference.fail("its times must rise");
    return times;
  }

  File& file_;
  ReadModel read_;
  std::optional<Pointers> pointers_;
  int skipped_pointers_ = 0;
  std::map<std::size_t, std::shared_ptr<const std::vector<float>>> times_;
};

}  // namespace

void read_animations(File& file, const ReadModel& read) {
  ClipReader reader(file, read);
  for (const Json& json : file.root()["animations"].items()) read.model.clips.push_back(reader.read_clip(json));
}

}  // namespace rushlight::gltf
