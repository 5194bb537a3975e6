#pragma once

#include <map>

#include "gpu/device_arrays.hpp"
#include "scene/scene_data.hpp"

namespace rushlight::gpu_scene {

/// As records.h lays it out.
void append_displacement(const Displacement& displacement, std::vector<float>& floats);

/// The parameters and the time of each material that has a surface(), in the heap of words. They are data, so that a
/// change to them compiles nothing.
class CodeValues {
 public:
  /// Call it for a material that has changed, with null for one that has gone or has no code.
  void set(gpu::FrameGraph& graph, gpu::DeviceHeap& words, std::uint32_t place, std::shared_ptr<const BoundCode> bound,
           double time);
  /// Adds the places of the materials whose shadows that changes to `changed`.
  void follow_clock(gpu::FrameGraph& graph, gpu::DeviceHeap& words, double time, std::vector<std::uint32_t>& changed);

  /// For MaterialFactors::code.
  std::uint32_t code_of(std::uint32_t place) const;
  bool any_cuts_holes() const;

 private:
  struct Resident {
    std::shared_ptr<const BoundCode> bound;
    gpu::Range words;
    double time;
  };

  std::map<std::uint32_t, Resident> resident_;  ///< By the material's place.
};

}  // namespace rushlight::gpu_scene
