#pragma once

#include "gpu/capabilities.hpp"
#include "gpu/vulkan.hpp"

namespace rushlight::gpu {

/// The chain of feature structures, to query or to enable.
struct Features {
  Features() = default;
  Features(const Features&) = delete;

  VkPhysicalDeviceVulkan13Features v13{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
  VkPhysicalDeviceVulkan12Features v12{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .pNext = &v13};
  VkPhysicalDeviceFeatures2 head{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .pNext = &v12};
  // These join the chain only for a device that has their extensions.
  VkPhysicalDeviceAccelerationStructureFeaturesKHR structures{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ACCELERATION_STRUCTURE_FEATURES_KHR};
  VkPhysicalDeviceRayQueryFeaturesKHR queries{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_QUERY_FEATURES_KHR};
  VkPhysicalDeviceRayTracingPipelineFeaturesKHR pipelines{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_FEATURES_KHR};

  struct Named {
    const char* name;
    VkBool32* flag;
  };
  /// Those that the engine cannot do without.
  std::vector<Named> required();
  /// Those that ImageTable needs.
  std::vector<VkBool32*> for_image_table();
  /// The required ones, and what the engine uses where a device has it.
  void enable(const Capabilities& device);
  /// Chains and turns on those for the driver's own rays, and returns the extensions that they need.
  std::vector<const char*> enable_rays(bool with_queries, bool with_pipelines);
};

/// A physical device.
struct Adapter {
  VkPhysicalDevice handle = nullptr;
  Capabilities capabilities;
  std::uint32_t queue_family = 0;
  float nanoseconds_per_tick = 0;
  /// Mesa 22's lavapipe compiles a shader that branches on uniforms anew at every dispatch, and leaks as it does.
  bool recompiles_for_uniforms = false;
  /// Only a benchmark uses them, so they are off until it sets Capabilities::ray_pipelines.
  bool offers_ray_pipelines = false;
  std::uint64_t max_allocation_bytes = 0;
  std::uint64_t max_buffer_bytes = 0;
  std::uint64_t buffer_image_granularity = 1;
  VkPhysicalDeviceMemoryProperties memory{};
};

Adapter describe(VkPhysicalDevice handle);
Adapter choose_adapter(std::string_view choice, VkInstance among = instance());

}  // namespace rushlight::gpu
