#pragma once

#include <cstddef>
#include <memory>

#include "gpu/device.hpp"
#include "gpu/image_spec.hpp"

namespace rushlight::gpu {

class SharedMemory;

/// Asks a constructor to leave the memory to bind().
struct Unbound {};

/// A buffer or an image, and its memory. One that is larger than a block is sparse, where the device allows.
class Resource {
 public:
  explicit Resource(std::shared_ptr<Device> device) : serial(++device->resources_made), device_(std::move(device)) {}
  Resource(const Resource&) = delete;
  virtual ~Resource();

  std::uint64_t resident_bytes() const { return resident_bytes_; }

  const std::uint64_t serial;  ///< Unlike a handle, it is never used again.
  VkMemoryRequirements needs{};

 protected:
  const MemoryAllocator::Span& allocate(const VkMemoryRequirements& part, Residence residence, Content content);
  /// For a sparse resource: device memory in as many blocks as it takes.
  std::vector<VkSparseMemoryBind> allocate_in_blocks(Content content);

  std::shared_ptr<Device> device_;
  std::shared_ptr<SharedMemory> shared_memory_;

 private:
  std::vector<MemoryAllocator::Allocation> allocations_;
  std::uint64_t resident_bytes_ = 0;
};

/// Device memory that buffers and images take turns in.
class SharedMemory final : public Resource {
 public:
  SharedMemory(std::shared_ptr<Device> device, const VkMemoryRequirements& wanted)
      : Resource(std::move(device)), span(allocate(wanted, Residence::device, Content::both)) {}

  const MemoryAllocator::Span& span;
};

class Buffer final : public Resource {
 public:
  Buffer(std::shared_ptr<Device> device, std::size_t size, Unbound);
  Buffer(std::shared_ptr<Device> device, std::size_t size, Residence residence, VkBufferUsageFlags more_usage = 0);
  /// A file descriptor for its memory, which the caller owns, and the size of that memory.
  struct Export {
    int descriptor = -1;
    std::size_t bytes = 0;
  };
  /// In device memory of its own, for another API to import.
  Buffer(std::shared_ptr<Device> device, std::size_t size, Export& exported);
  ~Buffer() override;

  /// `offset` counts from the start of the driver's allocation, as the span's does.
  void bind(std::shared_ptr<SharedMemory> memory, VkDeviceSize offset);

  VkBuffer handle = nullptr;
  VkDeviceAddress address = 0;
  std::size_t bytes = 0;
  std::byte* mapped = nullptr;  ///< If it resides on the host.

 private:
  explicit Buffer(std::shared_ptr<Device> device) : Resource(std::move(device)) {}
  void create(std::size_t size, VkBufferCreateFlags flags, VkBufferUsageFlags more_usage);
  void find_address();

  VkDeviceMemory own_memory_ = nullptr;
};

class Image final : public Resource {
 public:
  Image(std::shared_ptr<Device> device, const ImageSpec& wanted);
  Image(std::shared_ptr<Device> device, const ImageSpec& wanted, Unbound);
  /// A host's image: one of colour to copy into, or one of depth to draw into. Its content is discarded.
  Image(std::shared_ptr<Device> device, VkImage borrowed, VkFormat its_format, Size size, VkImageLayout left_in);
  ~Image() override;

  /// As Buffer::bind().
  void bind(std::shared_ptr<SharedMemory> memory, VkDeviceSize offset);

  /// `level` -1 is all of them.
  VkImageView view(VkImageViewType type, int level, bool storage);
  VkImageSubresourceRange range(int level = -1) const;
  /// Puts it in the device's ImageTable for the rest of its life, and returns its number, or none if there is no room.
  std::optional<std::uint32_t> enter_table(VkSamplerAddressMode wrap_u, VkSamplerAddressMode wrap_v);

  VkImage handle = nullptr;
  ImageSpec spec;
  VkFormat format = VK_FORMAT_UNDEFINED;
  VkImageLayout layout = VK_IMAGE_LAYOUT_UNDEFINED;
  std::optional<VkImageLayout> final_layout;  ///< That a frame leaves a host's image in.

 private:
  explicit Image(std::shared_ptr<Device> device) : Resource(std::move(device)) {}
  VkImageCreateInfo describe(const ImageSpec& wanted);
  void create(const VkImageCreateInfo& info);

  struct View {
    VkImageViewType type;
    int level;
    bool storage;
    VkImageView handle;
  };
  std::vector<View> views_;
  std::optional<std::uint32_t> table_number_;
};

VkFormat to_vulkan(Format format);
VkImageAspectFlags aspects_of(VkFormat format);

}  // namespace rushlight::gpu
