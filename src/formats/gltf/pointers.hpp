#pragma once

#include "formats/gltf/parts.hpp"

namespace rushlight::gltf {

/// A channel, as yet without keys, for one of a node's own properties, by its name in glTF.
std::optional<Channel> channel_of_node(const Model& model, std::size_t node, std::string_view property);

/// Finds what the JSON pointers of KHR_animation_pointer name, and adds the model's parameters.
class Pointers {
 public:
  Pointers(File& file, const ReadModel& read);

  /// A channel as yet without keys, whose width is 0 if the model does not show what it names. Throws Error with the
  /// cause if it cannot be followed.
  Channel follow(const std::string& pointer);

 private:
  using Steps = std::span<const std::string_view>;

  std::optional<Channel> into_node(std::size_t index, Steps steps) const;
  std::optional<Channel> into_material(std::size_t index, Steps steps);
  std::optional<Channel> into_emission(const Json& material, const ReadMaterial& read, Steps steps);
  std::optional<Channel> into_light(std::size_t index, Steps steps);
  std::optional<Channel> into_camera(std::size_t index, Steps steps);
  /// For some of a parameter's numbers. Parameters of one name are one.
  Channel channel_of(const std::string& name, AnimatedParameter parameter, std::size_t first, std::size_t width);

  File& file_;
  ReadModel read_;
  std::map<std::string, std::size_t> parameters_;
  /// By the file's index, the model's nodes that have it.
  std::map<std::size_t, std::vector<std::size_t>> light_nodes_, camera_nodes_;
  std::map<std::size_t, const Camera*> cameras_by_node_;
};

}  // namespace rushlight::gltf
