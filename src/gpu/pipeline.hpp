#pragma once

#include "gpu/device.hpp"
#include "gpu/pass.hpp"
#include "gpu/reflection.hpp"

namespace rushlight::gpu {

/// The most that a shader's ARGUMENTS may hold.
inline constexpr std::size_t max_argument_bytes = 2048;

struct PipelineKey {
  const Shader* shader = nullptr;  ///< Compute, or vertex.
  const Shader* fragment = nullptr;
  Variant variant{};
  VkFormat color = VK_FORMAT_UNDEFINED;
  VkFormat depth = VK_FORMAT_UNDEFINED;
  bool cull_back_faces = false;
  DepthTest depth_test{};

  auto operator<=>(const PipelineKey&) const = default;  // NOLINT(modernize-use-nullptr)
};

/// A compiled pipeline with its own descriptor set's layout. A vertex and a fragment shader declare the same things.
class Pipeline {
 public:
  Pipeline(const LogicalDevice& device, const PipelineKey& key);
  Pipeline(const Pipeline&) = delete;
  ~Pipeline();

  const std::uint64_t serial = next_serial();  ///< Unlike its address, it is never used again.
  Interface interface;
  VkDescriptorType arguments_type = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC;
  VkDescriptorSetLayout set_layout = nullptr;
  bool binds_image_table = false;
  VkPipelineLayout layout = nullptr;
  VkPipeline handle = nullptr;

 private:
  static std::uint64_t next_serial();
  explicit Pipeline(const LogicalDevice& device) : device_(&device) {}
  void create_layout(VkShaderStageFlags stages);
  VkPipelineShaderStageCreateInfo load(const Shader& shader, VkShaderStageFlagBits stage,
                                       const VkSpecializationInfo& variant);
  void create_graphics(const PipelineKey& key, const VkSpecializationInfo& variant);

  const LogicalDevice* device_;
  std::vector<VkShaderModule> modules_;
};

}  // namespace rushlight::gpu
