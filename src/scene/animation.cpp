// Plays and blends the clips of placed copies.
#include <algorithm>
#include <utility>

#include "core/checks.hpp"
#include "scene/hierarchy.hpp"
#include "scene/parameters.hpp"
#include "scene/validation.hpp"

namespace rushlight {
namespace {

/// What the clips make of one property of one node, or of one parameter.
struct Blend {
  std::vector<double> value;
  std::vector<double> weights;  ///< For each number, since a channel may have only some of them.

  void add_number(std::size_t at, double other, double other_weight) {
    const bool is_first = weights[at] == 0;
    weights[at] += other_weight;
    value[at] = is_first ? other : value[at] + (other - value[at]) * other_weight / weights[at];
  }

  void add(std::span<const double> other, std::size_t first, double other_weight, AnimatedProperty property) {
    if (property == AnimatedProperty::rotation && weights[0] > 0) {
      for (double& weight : weights) weight += other_weight;
      return slerp(value, other, other_weight / weights[0]);
    }
    for (std::size_t i = 0; i < other.size(); ++i) add_number(first + i, other[i], other_weight);
  }

  void fill_in(std::span<const double> rest, AnimatedProperty property) {
    if (property == AnimatedProperty::rotation) {
      if (weights[0] < 1) add(rest, 0, 1 - weights[0], property);
      return;
    }
    for (std::size_t at = 0; at < rest.size(); ++at) {
      if (weights[at] < 1) add_number(at, rest[at], 1 - weights[at]);
    }
  }
};

using Blends = std::map<std::pair<std::size_t, AnimatedProperty>, Blend>;

std::vector<double> rest_value(const Model& model, std::size_t target, AnimatedProperty property) {
  if (property == AnimatedProperty::parameter) return model.parameters[target].rest;
  const ModelNode& node = model.nodes[target];
  const auto& [position, rotation, scale] = node.transform;
  switch (property) {
    case AnimatedProperty::translation: return {position.x, position.y, position.z};
    case AnimatedProperty::rotation: return {rotation.x, rotation.y, rotation.z, rotation.w};
    case AnimatedProperty::scale: return {scale.x, scale.y, scale.z};
    case AnimatedProperty::visibility: return {node.visible ? 1.0 : 0.0};
    default: return {node.morph_weights.begin(), node.morph_weights.end()};
  }
}

std::size_t count_numbers(const Model& model, const Channel& channel) {
  switch (channel.property) {
    case AnimatedProperty::parameter: return model.parameters[channel.target].rest.size();
    case AnimatedProperty::morph_weights: return model.nodes[channel.target].morph_weights.size();
    default: return channel.width;
  }
}

Blends blend_clips(const Model& model, std::span<const Playback> playing, double clock) {
  Blends blends;
  std::vector<double> value;
  for (const Playback& playback : playing) {
    const Clip& clip = model.find_clip(playback.clip);
    double time = playback.time + playback.speed * clock;
    if (playback.loop && clip.duration > 0) time -= clip.duration * std::floor(time / clip.duration);
    for (const Channel& channel : clip.channels) {
      Blend& blend = blends[{channel.target, channel.property}];
      blend.value.resize(count_numbers(model, channel));
      blend.weights.resize(blend.value.size());
      if (playback.weight == 0) continue;
      value.resize(channel.width);
      channel.sample(time, value);
      blend.add(value, channel.first, playback.weight, channel.property);
    }
  }
  for (auto& [animated, blend] : blends) {
    const auto [target, property] = animated;
    if (std::ranges::min(blend.weights) < 1) blend.fill_in(rest_value(model, target, property), property);
    for (double& number : blend.value) number = std::clamp(number, -max_magnitude, max_magnitude);
  }
  return blends;
}

/// Returns whether that changed anything.
bool store(Object& object, AnimatedProperty property, std::span<const double> value) {
  if (property == AnimatedProperty::visibility) {
    const bool visible = value[0] >= 0.5;
    return std::exchange(object.visible, visible) != visible;
  }
  Transform& transform = object.transform;
  const Transform before = transform;
  const vec3 first(value[0], value[1], value[2]);
  if (property == AnimatedProperty::translation) transform.position = {value[0], value[1], value[2]};
  if (property == AnimatedProperty::scale) transform.scale = to_vec3(first);
  if (property == AnimatedProperty::rotation) {
    transform.rotation = {first.x, first.y, first.z, static_cast<float>(value[3])};
  }
  return transform != before;
}

// Only what really moved is logged, so that a held pose costs the renderers nothing.
void pose_copy(Scene& owner, Copy& copy, std::span<const Playback> playing) {
  SceneData& scene = SceneData::of(owner);
  std::vector<ObjectId> moved;
  std::vector<ObjectId> morphed;
  for (const auto& [animated, blend] : blend_clips(scene.models[copy.model].model, playing, scene.time)) {
    const auto [target, property] = animated;
    if (property == AnimatedProperty::parameter) {
      set_parameter(owner, copy, target, blend.value);
    } else if (property != AnimatedProperty::morph_weights) {
      const ObjectId id = copy.nodes[target];
      if (!scene.objects.contains(id)) continue;
      if (store(scene.objects.edit_quietly(id).object, property, blend.value)) moved.push_back(id);
    } else if (const auto found = copy.morphed.find(target); found != copy.morphed.end()) {
      for (const ObjectId id : found->second) {
        if (!scene.objects.contains(id)) continue;
        scene.rigs[id.index].morph_weights.assign(blend.value.begin(), blend.value.end());
        morphed.push_back(id);
      }
    }
  }
  refresh_subtrees(scene, moved);
  for (const ObjectId id : morphed) refresh_pose(scene, id);
}

}  // namespace

void validate(std::span<const Playback> playing, const Model& model) {
  for (const Playback& playback : playing) {
    model.find_clip(playback.clip);
    check_finite("time", playback.time);
    check_finite("speed", playback.speed);
    check_not_negative("weight", playback.weight);
  }
}

ModelId Scene::model_of(ObjectId copy) const {
  return copy_at(*data_, copy).model;
}

const std::vector<Playback>& Scene::playing(ObjectId copy) const {
  return copy_at(*data_, copy).playing;
}

std::vector<ClipInfo> Scene::clips(ModelId model) const {
  std::vector<ClipInfo> list;
  for (const Clip& clip : data_->models[model].model.clips) list.push_back({clip.name, clip.duration});
  return list;
}

void Scene::play(ObjectId root, std::vector<Playback> clips) {
  validate(clips, data_->models[model_of(root)].model);
  Copy& copy = data_->copies.at(root.index);
  // What played before goes on once with no weight, which puts what only it moved back to rest.
  std::vector<Playback> all = std::exchange(copy.playing, std::move(clips));
  for (Playback& earlier : all) earlier.weight = 0;
  all.insert(all.end(), copy.playing.begin(), copy.playing.end());
  pose_copy(*this, copy, all);
}

void Scene::set_time(double seconds) {
  check_finite("time", seconds);
  data_->time = seconds;
  for (auto& [index, copy] : data_->copies) pose_copy(*this, copy, copy.playing);
  refresh_displacements(*data_);
}

double Scene::time() const {
  return data_->time;
}

}  // namespace rushlight
