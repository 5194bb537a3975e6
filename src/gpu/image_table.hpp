#pragma once

#include <array>
#include <optional>

#include "gpu/capabilities.hpp"
#include "gpu/range_allocator.hpp"
#include "gpu/vulkan.hpp"

namespace rushlight::gpu {

/// The images that any shader can read by number, on a device with descriptor indexing (image_table.glsl).
/// It is one descriptor set, which changes while frames run. An image must outlive the frames that read it.
class ImageTable {
 public:
  static constexpr std::uint32_t set_number = 1;

  /// The caller destroys it, after the tables that have it.
  static VkDescriptorSetLayout create_layout(VkDevice device, std::uint32_t size);

  ImageTable(VkDevice device, VkDescriptorSetLayout layout, const Capabilities& capabilities);
  ImageTable(const ImageTable&) = delete;
  ~ImageTable();

  /// Returns its number, or none if the table is full. It is read with trilinear and anisotropic filtering.
  std::optional<std::uint32_t> add(VkImageView view, VkSamplerAddressMode wrap_u, VkSamplerAddressMode wrap_v);
  void remove(std::uint32_t number) { numbers_.free({number, 1}); }

  VkDescriptorSet set = nullptr;

 private:
  static constexpr int wrap_modes = 3;  // Repeat, mirror and clamp are Vulkan's first three.

  ImageTable(VkDevice device, std::uint32_t size) : device_(device), size_(size) {}
  void create_set(VkDescriptorSetLayout layout);

  VkDevice device_;
  std::uint32_t size_;
  VkDescriptorPool pool_ = nullptr;
  std::array<std::array<VkSampler, wrap_modes>, wrap_modes> samplers_{};
  RangeAllocator numbers_;
};

/// Makes a shader's SPIR-V fit for a device that has no table. What it would read there becomes undefined.
void remove_image_table(std::vector<unsigned>& words);

}  // namespace rushlight::gpu
