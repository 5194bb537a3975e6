#pragma once

#include "gpu_scene/rays/hardware/bottom_structures.hpp"
#include "gpu_scene/rays/ray_service.hpp"

namespace rushlight::gpu_scene {

/// By the `rays` setting. Throws Error if that asks for what the device lacks.
bool takes_ray_queries(const gpu::Capabilities& device, const Settings& settings);

/// The ray service's back end for ray queries: the driver's structures, kept up with one scene.
class HardwareTrees {
 public:
  /// Instances with `sphere_flag`, which is SPHERE or 0, are exact spheres.
  explicit HardwareTrees(std::uint32_t sphere_flag) : bottoms_(sphere_flag) {}

  /// Rays count from `origin`. The frame must hold this object.
  Structures update(gpu::FrameGraph& graph, WorldCopy& world, const SceneData& scene, dvec3 origin);

 private:
  /// Returns whether any instance has come or gone.
  bool set_bottoms(std::span<const std::uint32_t> slots, std::span<const BottomStructure> bottoms);
  void set_member(std::uint32_t place, std::uint32_t slot);
  void update_top(gpu::FrameGraph& graph, gpu::BufferId instances, const Structures& structures, gpu::Update update);

  ChangedSlots changes_;
  BottomStructures bottoms_;
  gpu::DeviceTable<BottomStructure> table_;
  // The slots of the instances that stop rays, with no gaps: lavapipe 26 crashes on an inactive instance.
  std::vector<std::uint32_t> members_;
  gpu::DeviceTable<std::uint32_t> member_table_;
  std::vector<std::uint32_t> places_;  ///< Among those, by slot, or ABSENT.

  std::shared_ptr<gpu::AccelerationStructure> top_;
  gpu::GrowingBuffer header_;  ///< A TopStructure.
  dvec3 origin_{0};
  std::uint32_t room_ = 0;  ///< For instances.
  std::size_t changes_since_build_ = 0;
};

}  // namespace rushlight::gpu_scene
