#pragma once

#include <map>

#include "gpu/device_arrays.hpp"
#include "scene/scene_data.hpp"

namespace rushlight::gpu_scene {

/// The lights' cookies and profiles on the GPU, each once.
class Patterns {
 public:
  using Pattern = decltype(WorldLight::pattern);

  /// Says which pattern a light has now, if any. Returns its place in the heap, or ABSENT.
  std::uint32_t use(gpu::FrameGraph& graph, std::uint32_t slot, const Pattern& pattern);
  gpu::BufferId flush(gpu::FrameGraph& graph);

 private:
  struct Resident {
    gpu::Range range;
    int users = 0;
  };

  gpu::DeviceHeap heap_{sizeof(std::uint32_t)};
  std::map<Pattern, Resident> resident_;
  std::map<std::uint32_t, Pattern> of_light_;
};

}  // namespace rushlight::gpu_scene
