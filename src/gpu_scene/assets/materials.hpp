#pragma once

#include "gpu_scene/assets/textures.hpp"
#include "gpu_scene/code/code_values.hpp"

namespace rushlight::gpu_scene {

/// The scene's materials on the GPU. Place 0 holds the default material.
class Materials {
 public:
  static std::uint32_t place_of(MaterialId id) { return id ? id.index + 1 : 0; }

  /// Returns the places of those whose objects must be looked at again: their flags or their shadows may have changed.
  std::vector<std::uint32_t> update(gpu::FrameGraph& graph, const SceneData& scene, Textures& textures,
                                    gpu::DeviceHeap& words);
  /// Its part of Instance::flags.
  std::uint32_t instance_flags(std::uint32_t place) const { return instance_flags_[place]; }

  gpu::DeviceTable<MaterialLayout> table;
  CodeValues code_values;

 private:
  ChangeCursor cursor_;
  std::vector<std::uint32_t> instance_flags_;
};

}  // namespace rushlight::gpu_scene
