#pragma once

#include <cstddef>
#include <memory>

#include "gpu/device.hpp"
#include "gpu/image_spec.hpp"

namespace rushlight::gpu {

/// A buffer or an image, and its memory. One that is larger than a block is sparse, where the device allows.
class Resource {
 public:
  explicit Resource(std::shared_ptr<Device> device) : serial(++device->resources_made), device_(std::move(device)) {}
  Resource(const Resource&) = delete;
  virtual ~Resource();

  std::uint64_t resident_bytes() const { return resident_bytes_; }

  const std::uint64_t serial;  ///< Unlike a handle, it is never used again.

 protected:
  const MemoryAllocator::Span& allocate(const VkMemoryRequirements& needs, Residence residence, Content content);
  /// For a sparse resource: device memory in as many blocks as it takes.
  std::vector<VkSparseMemoryBind> allocate_in_blocks(const VkMemoryRequirements& needs, Content content);

  std::shared_ptr<Device> device_;

 private:
  std::vector<MemoryAllocator::Allocation> allocations_;
  std::uint64_t resident_bytes_ = 0;
};

class Buffer final : public Resource {
 public:
  Buffer(std::shared_ptr<Device> device, std::size_t size, Residence residence, VkBufferUsageFlags more_usage = 0);
  /// A file descriptor for its memory, which the caller owns, and the size of that memory.
  struct Export {
    int descriptor = -1;
    std::size_t bytes = 0;
  };
  /// In device memory of its own, for another API to import.
  Buffer(std::shared_ptr<Device> device, std::size_t size, Export& exported);
  ~Buffer() override;

  VkBuffer handle = nullptr;
  VkDeviceAddress address = 0;
  std::size_t bytes = 0;
  std::byte* mapped = nullptr;  ///< If it resides on the host.

 private:
  explicit Buffer(std::shared_ptr<Device> device) : Resource(std::move(device)) {}
  void find_address();

  VkDeviceMemory own_memory_ = nullptr;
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
  /// Puts it in the device's ImageTable for the rest of its life, and returns its number, or none if there is no room.
  std::optional<std::uint32_t> enter_table(VkSamplerAddressMode wrap_u, VkSamplerAddressMode wrap_v);

  VkImage handle = nullptr;
  ImageSpec spec;
  VkImageLayout layout = VK_IMAGE_LAYOUT_UNDEFINED;

 private:
  explicit Image(std::shared_ptr<Device> device) : Resource(std::move(device)) {}
  VkMemoryRequirements create(const VkImageCreateInfo& info);

  struct View {
    VkImageViewType type;
    int level;
    bool storage;
    VkImageView handle;
  };
  std::vector<View> views_;
  std::optional<std::uint32_t> table_number_;
  bool borrowed_ = false;
};

VkFormat to_vulkan(Format format);

}  // namespace rushlight::gpu
