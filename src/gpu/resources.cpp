#include "gpu/resources.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "core/error.hpp"

namespace rushlight::gpu {
namespace {

struct FormatInfo {
  VkFormat format;
  int bytes;
};

// In the order of Format.
constexpr FormatInfo formats[] = {
    {VK_FORMAT_R8_UNORM, 1},
    {VK_FORMAT_R16_SFLOAT, 2},
    {VK_FORMAT_R32_SFLOAT, 4},
    {VK_FORMAT_R32_UINT, 4},
    {VK_FORMAT_R32_SFLOAT, 4},
    {VK_FORMAT_R16G16_SFLOAT, 4},
    {VK_FORMAT_R32G32_SFLOAT, 8},
    {VK_FORMAT_R32G32_UINT, 8},
    {VK_FORMAT_R8G8B8A8_UNORM, 4},
    {VK_FORMAT_R8G8B8A8_SRGB, 4},
    {VK_FORMAT_R8G8B8A8_SRGB, 4},
    {VK_FORMAT_R16G16B16A16_SFLOAT, 8},
    {VK_FORMAT_R32G32B32A32_SFLOAT, 16},
    {VK_FORMAT_R32G32B32A32_UINT, 16},
    {VK_FORMAT_D32_SFLOAT, 4},
};

/// What a shader that writes the image sees.
Format storage_format(Format format) {
  return format == Format::r32f_atomic ? Format::r32u : format == Format::rgba8_srgb_writable ? Format::rgba8 : format;
}

VkImageCreateFlags flags_of(const ImageSpec& spec) {
  return (spec.cube ? VkFlags{VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT} : 0) |
         (storage_format(spec.format) != spec.format ? VkFlags{VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT} : 0) |
         (spec.format == Format::rgba8_srgb_writable ? VkFlags{VK_IMAGE_CREATE_EXTENDED_USAGE_BIT} : 0);
}

VkImageUsageFlags usage_of(const ImageSpec& spec) {
  constexpr VkFlags always =
      VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
  if (spec.format == Format::depth32) return always | VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
  if (spec.attachment) return always | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
  return spec.format == Format::rgba8_srgb ? always : always | VK_IMAGE_USAGE_STORAGE_BIT;
}

void check_size(const Device& device, std::uint64_t bytes, std::uint64_t limit) {
  const VkPhysicalDeviceMemoryProperties& memory = device.adapter.memory;
  const auto heaps = std::span(memory.memoryHeaps).first(memory.memoryHeapCount);
  limit = std::min(limit, std::ranges::max(heaps, {}, &VkMemoryHeap::size).size);
  if (bytes < limit) return;
  fail(ErrorCode::out_of_memory,
       "out of GPU memory: {} gives under {} MiB at once, and {} MiB is needed; try a smaller "
       "picture or scene",
       device.adapter.capabilities.name, limit >> 20, bytes >> 20);
}

/// The most bytes in a sparse image of this description, or 0 if the device has none.
std::uint64_t max_sparse_bytes(const Device& device, const VkImageCreateInfo& info) {
  if (!device.logical->queue_binds_sparse) return 0;
  VkImageFormatProperties support{};
  const VkResult result =
      vkGetPhysicalDeviceImageFormatProperties(device.adapter.handle, info.format, info.imageType, info.tiling,
                                               info.usage, info.flags | VK_IMAGE_CREATE_SPARSE_BINDING_BIT, &support);
  return result == VK_SUCCESS ? support.maxResourceSize : 0;
}

/// It waits, because later submissions do not. Only a resource larger than a block pays for that.
void bind_sparse(const Device& device, const VkBindSparseInfo& info) {
  const VkFenceCreateInfo unsignalled{.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
  VkFence fence = nullptr;
  check(vkCreateFence(device.handle, &unsignalled, nullptr, &fence), "create a fence");
  std::unique_lock lock(device.logical->queue_mutex);
  VkResult result = vkQueueBindSparse(device.queue, 1, &info, fence);
  lock.unlock();
  if (result == VK_SUCCESS) result = vkWaitForFences(device.handle, 1, &fence, VK_TRUE, UINT64_MAX);
  vkDestroyFence(device.handle, fence, nullptr);
  check(result, "bind memory");
}

}  // namespace

VkFormat to_vulkan(Format format) {
  return formats[static_cast<int>(format)].format;
}

VkImageAspectFlags aspects_of(VkFormat format) {
  switch (format) {
    case VK_FORMAT_D16_UNORM:
    case VK_FORMAT_X8_D24_UNORM_PACK32:
    case VK_FORMAT_D32_SFLOAT: return VK_IMAGE_ASPECT_DEPTH_BIT;
    case VK_FORMAT_D16_UNORM_S8_UINT:
    case VK_FORMAT_D24_UNORM_S8_UINT:
    case VK_FORMAT_D32_SFLOAT_S8_UINT: return VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT;
    case VK_FORMAT_S8_UINT: return VK_IMAGE_ASPECT_STENCIL_BIT;
    default: return VK_IMAGE_ASPECT_COLOR_BIT;
  }
}

int bytes_per_texel(Format format) {
  return formats[static_cast<int>(format)].bytes;
}

Size level_size(Size size, int level) {
  return {std::max(size.width >> level, 1), std::max(size.height >> level, 1)};
}

Resource::~Resource() {
  if (resident_bytes_ > 0) device_->resident_bytes -= resident_bytes_;
}

const MemoryAllocator::Span& Resource::allocate(const VkMemoryRequirements& part, Residence residence,
                                                Content content) {
  allocations_.push_back(device_->memory.allocate(part, residence, content));
  if (residence == Residence::device) {
    resident_bytes_ += part.size;
    device_->resident_bytes += part.size;
  }
  return *allocations_.back();
}

std::vector<VkSparseMemoryBind> Resource::allocate_in_blocks(Content content) {
  const VkDeviceSize block_bytes = device_->adapter.capabilities.max_block_bytes;
  std::vector<VkSparseMemoryBind> binds;
  for (VkDeviceSize offset = 0; offset < needs.size; offset += block_bytes) {
    const VkMemoryRequirements part{std::min(block_bytes, needs.size - offset), needs.alignment, needs.memoryTypeBits};
    const MemoryAllocator::Span& span = allocate(part, Residence::device, content);
    binds.push_back({offset, span.bytes, span.memory, span.offset});
  }
  return binds;
}

// The constructors delegate, so that the destructor runs if they throw half way.
Buffer::Buffer(std::shared_ptr<Device> device, std::size_t size, Residence residence, VkBufferUsageFlags more_usage)
    : Buffer(std::move(device)) {
  const Adapter& adapter = device_->adapter;
  const bool sparse = size > adapter.capabilities.max_block_bytes && residence == Residence::device &&
                      device_->logical->queue_binds_sparse;
  check_size(*device_, size,
             sparse ? adapter.max_buffer_bytes : std::min(adapter.max_buffer_bytes, adapter.max_allocation_bytes));
  create(size, sparse ? VkFlags{VK_BUFFER_CREATE_SPARSE_BINDING_BIT} : 0, more_usage);
  if (sparse) {
    const std::vector<VkSparseMemoryBind> parts = allocate_in_blocks(Content::buffer);
    const VkSparseBufferMemoryBindInfo binds{handle, static_cast<std::uint32_t>(parts.size()), parts.data()};
    bind_sparse(*device_, {.sType = VK_STRUCTURE_TYPE_BIND_SPARSE_INFO, .bufferBindCount = 1, .pBufferBinds = &binds});
  } else {
    const MemoryAllocator::Span& span = allocate(needs, residence, Content::buffer);
    mapped = span.mapped;
    check(vkBindBufferMemory(device_->handle, handle, span.memory, span.offset), "bind memory");
  }
  find_address();
}

Buffer::Buffer(std::shared_ptr<Device> device, std::size_t size, Export& exported) : Buffer(std::move(device)) {
  constexpr auto kind = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT;
  const Adapter& adapter = device_->adapter;
  check_size(*device_, size, std::min(adapter.max_buffer_bytes, adapter.max_allocation_bytes));
  bytes = size;
  const VkExternalMemoryBufferCreateInfo external{VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO, nullptr, kind};
  const VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                .pNext = &external,
                                .size = size,
                                .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                         VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT};
  check(vkCreateBuffer(device_->handle, &info, nullptr, &handle), "create a buffer");
  vkGetBufferMemoryRequirements(device_->handle, handle, &needs);
  const VkMemoryAllocateFlagsInfo flags{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO, nullptr,
                                        VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  const VkMemoryDedicatedAllocateInfo dedicated{VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO, &flags, nullptr,
                                                handle};
  const VkExportMemoryAllocateInfo exports{VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO, &dedicated, kind};
  const VkMemoryAllocateInfo allocation{
      VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &exports, needs.size,
      rank_memory_types(adapter.memory, needs.memoryTypeBits, Residence::device).front()};
  check(vkAllocateMemory(device_->handle, &allocation, nullptr, &own_memory_), "allocate memory to share");
  check(vkBindBufferMemory(device_->handle, handle, own_memory_, 0), "bind memory");
  find_address();
  const VkMemoryGetFdInfoKHR wanted{VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR, nullptr, own_memory_, kind};
  check(vkGetMemoryFdKHR(device_->handle, &wanted, &exported.descriptor), "share memory");
  exported.bytes = needs.size;
}

Buffer::Buffer(std::shared_ptr<Device> device, std::size_t size, Unbound) : Buffer(std::move(device)) {
  create(size, 0, 0);
}

void Buffer::bind(std::shared_ptr<SharedMemory> memory, VkDeviceSize offset) {
  check(vkBindBufferMemory(device_->handle, handle, memory->span.memory, offset), "bind memory");
  shared_memory_ = std::move(memory);
  find_address();
}

void Buffer::create(std::size_t size, VkBufferCreateFlags flags, VkBufferUsageFlags more_usage) {
  const Capabilities& capabilities = device_->adapter.capabilities;
  if (capabilities.ray_queries || capabilities.ray_pipelines)
    more_usage |= VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR;
  bytes = size;
  const VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                .flags = flags,
                                .size = size,
                                .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                                         VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                         VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
                                         VK_BUFFER_USAGE_INDEX_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT |
                                         more_usage};
  check(vkCreateBuffer(device_->handle, &info, nullptr, &handle), "create a buffer");
  vkGetBufferMemoryRequirements(device_->handle, handle, &needs);
}

void Buffer::find_address() {
  const VkBufferDeviceAddressInfo query{.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, .buffer = handle};
  address = vkGetBufferDeviceAddress(device_->handle, &query);
}

Buffer::~Buffer() {
  vkDestroyBuffer(device_->handle, handle, nullptr);
  vkFreeMemory(device_->handle, own_memory_, nullptr);
}

VkImageCreateInfo Image::describe(const ImageSpec& wanted) {
  spec = wanted;
  format = to_vulkan(spec.format);
  const Capabilities& capabilities = device_->adapter.capabilities;
  if (std::max(spec.size.width, spec.size.height) > capabilities.max_image_side) {
    fail(ErrorCode::limit, "an image of {}x{} is needed, and {} allows {} a side", spec.size.width, spec.size.height,
         capabilities.name, capabilities.max_image_side);
  }
  return {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
          .flags = flags_of(spec),
          .imageType = VK_IMAGE_TYPE_2D,
          .format = format,
          .extent = {static_cast<std::uint32_t>(spec.size.width), static_cast<std::uint32_t>(spec.size.height), 1},
          .mipLevels = static_cast<std::uint32_t>(spec.levels),
          .arrayLayers = static_cast<std::uint32_t>(spec.layers),
          .samples = VK_SAMPLE_COUNT_1_BIT,
          .usage = usage_of(spec)};
}

Image::Image(std::shared_ptr<Device> device, const ImageSpec& wanted) : Image(std::move(device)) {
  VkImageCreateInfo info = describe(wanted);
  const std::uint64_t sparse_limit = max_sparse_bytes(*device_, info);
  check_size(*device_,
             std::uint64_t{1} * spec.size.width * spec.size.height * spec.layers * bytes_per_texel(spec.format),
             sparse_limit > 0 ? sparse_limit : device_->adapter.max_allocation_bytes);
  create(info);
  if (needs.size <= device_->adapter.capabilities.max_block_bytes || sparse_limit == 0) {
    const MemoryAllocator::Span& span = allocate(needs, Residence::device, Content::image);
    check(vkBindImageMemory(device_->handle, handle, span.memory, span.offset), "bind memory");
    return;
  }
  // Only the driver knows an image's size, and only once it has made it.
  vkDestroyImage(device_->handle, std::exchange(handle, nullptr), nullptr);
  info.flags |= VK_IMAGE_CREATE_SPARSE_BINDING_BIT;
  create(info);
  const std::vector<VkSparseMemoryBind> parts = allocate_in_blocks(Content::image);
  const VkSparseImageOpaqueMemoryBindInfo binds{handle, static_cast<std::uint32_t>(parts.size()), parts.data()};
  bind_sparse(*device_,
              {.sType = VK_STRUCTURE_TYPE_BIND_SPARSE_INFO, .imageOpaqueBindCount = 1, .pImageOpaqueBinds = &binds});
}

void Image::create(const VkImageCreateInfo& info) {
  check(vkCreateImage(device_->handle, &info, nullptr, &handle), "create an image");
  vkGetImageMemoryRequirements(device_->handle, handle, &needs);
}

Image::Image(std::shared_ptr<Device> device, const ImageSpec& wanted, Unbound) : Image(std::move(device)) {
  create(describe(wanted));
}

void Image::bind(std::shared_ptr<SharedMemory> memory, VkDeviceSize offset) {
  check(vkBindImageMemory(device_->handle, handle, memory->span.memory, offset), "bind memory");
  shared_memory_ = std::move(memory);
}

Image::Image(std::shared_ptr<Device> device, VkImage borrowed, VkFormat its_format, Size size, VkImageLayout left_in)
    : Resource(std::move(device)), handle(borrowed), spec{.size = size}, format(its_format), final_layout(left_in) {}

Image::~Image() {
  if (table_number_) device_->image_table->remove(*table_number_);
  for (const View& view : views_) vkDestroyImageView(device_->handle, view.handle, nullptr);
  if (!final_layout) vkDestroyImage(device_->handle, handle, nullptr);
}

VkImageSubresourceRange Image::range(int level) const {
  return {.aspectMask = aspects_of(format),
          .baseMipLevel = static_cast<std::uint32_t>(std::max(level, 0)),
          .levelCount = static_cast<std::uint32_t>(level < 0 ? spec.levels : 1),
          .layerCount = static_cast<std::uint32_t>(spec.layers)};
}

std::optional<std::uint32_t> Image::enter_table(VkSamplerAddressMode wrap_u, VkSamplerAddressMode wrap_v) {
  if (device_->image_table && !table_number_)
    table_number_ = device_->image_table->add(view(VK_IMAGE_VIEW_TYPE_2D, -1, false), wrap_u, wrap_v);
  return table_number_;
}

VkImageView Image::view(VkImageViewType type, int level, bool storage) {
  for (const View& view : views_) {
    if (view.type == type && view.level == level && view.storage == storage) return view.handle;
  }
  // An sRGB view may not inherit the image's use as storage.
  const VkImageViewUsageCreateInfo only_sampled{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_CREATE_INFO,
                                                .usage = VK_IMAGE_USAGE_SAMPLED_BIT};
  const VkImageViewCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
      .pNext = spec.format == Format::rgba8_srgb_writable && !storage ? &only_sampled : nullptr,
      .image = handle,
      .viewType = type,
      .format = storage ? to_vulkan(storage_format(spec.format)) : format,
      .subresourceRange = range(level)};
  VkImageView created = nullptr;
  check(vkCreateImageView(device_->handle, &info, nullptr, &created), "create an image view");
  views_.push_back({type, level, storage, created});
  return created;
}

}  // namespace rushlight::gpu
