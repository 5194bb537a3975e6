#pragma once

#include <cstddef>
#include <memory>

#include "gpu/device.hpp"
#include "gpu/image_spec.hpp"

namespace rushlight::gpu {

class Resource {
 public:
  explicit Resource(std::shared_ptr<Device> device) : serial(++device->resources_made), device_(std::move(device)) {}
  Resource(const Resource&) = delete;
  virtual ~Resource();

  const std::uint64_t serial;  ///< Unlike a handle, it is never used again.

 protected:
  void allocate_resident(const VkMemoryRequirements& needs);

  std::shared_ptr<Device> device_;
  VkDeviceMemory memory_ = nullptr;

 private:
  std::uint64_t resident_bytes_ = 0;
};

enum class Residence { device, host };

class Buffer final : public Resource {
 public:
  Buffer(std::shared_ptr<Device> device, std::size_t size, Residence residence);
  ~Buffer() override;

  VkBuffer handle = nullptr;
  VkDeviceAddress address = 0;
  std::size_t bytes = 0;
  std::byte* mapped = nullptr;  ///< If it resides on the host.

 private:
  explicit Buffer(std::shared_ptr<Device> device) : Resource(std::move(device)) {}
};

class Image final : public Resource {
 public:
  Image(std::shared_ptr<Device> device, const ImageSpec& wanted);
  /// A host's colour image, only to copy into. Its content is discarded.
  Image(std::shared_ptr<Device> device, VkImage borrowed, Size size);
  ~Image() override;

  /// `level` -1 is all of them.
  VkImageView view(VkImageViewType type, int level, bool storage);
  VkImageSubresourceRange range(int level = -1) const;

  VkImage handle = nullptr;
  ImageSpec spec;
  VkImageLayout layout = VK_IMAGE_LAYOUT_UNDEFINED;

 private:
  explicit Image(std::shared_ptr<Device> device) : Resource(std::move(device)) {}

  struct View {
    VkImageViewType type;
    int level;
    bool storage;
    VkImageView handle;
  };
  std::vector<View> views_;
  bool borrowed_ = false;
};

VkFormat to_vulkan(Format format);

}  // namespace rushlight::gpu
