#include "gpu/resources.hpp"

#include <algorithm>

#include "core/error.hpp"

namespace rushlight::gpu {
namespace {

struct FormatInfo {
  VkFormat format;
  int bytes;
};

// In the order of Format.
constexpr FormatInfo formats[] = {
    {VK_FORMAT_R8_UNORM, 1},           {VK_FORMAT_R16_SFLOAT, 2},          {VK_FORMAT_R32_SFLOAT, 4},
    {VK_FORMAT_R32_UINT, 4},           {VK_FORMAT_R32_SFLOAT, 4},          {VK_FORMAT_R16G16_SFLOAT, 4},
    {VK_FORMAT_R32G32_SFLOAT, 8},      {VK_FORMAT_R32G32_UINT, 8},         {VK_FORMAT_R8G8B8A8_UNORM, 4},
    {VK_FORMAT_R8G8B8A8_SRGB, 4},      {VK_FORMAT_R16G16B16A16_SFLOAT, 8}, {VK_FORMAT_R32G32B32A32_SFLOAT, 16},
    {VK_FORMAT_R32G32B32A32_UINT, 16}, {VK_FORMAT_D32_SFLOAT, 4},
};

VkImageUsageFlags usage_of(const ImageSpec& spec) {
  constexpr VkFlags always =
      VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
  if (spec.format == Format::depth32) return always | VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
  if (spec.attachment) return always | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
  return spec.format == Format::rgba8_srgb ? always : always | VK_IMAGE_USAGE_STORAGE_BIT;
}

void check_size(const Device& device, std::uint64_t bytes) {
  if (bytes < device.adapter.max_allocation) return;
  fail(ErrorCode::out_of_memory,
       "out of GPU memory: {} gives under {} MiB at once, and {} MiB is needed; try a smaller "
       "picture or scene",
       device.adapter.capabilities.name, device.adapter.max_allocation >> 20, bytes >> 20);
}

}  // namespace

VkFormat to_vulkan(Format format) {
  return formats[static_cast<int>(format)].format;
}

int bytes_per_texel(Format format) {
  return formats[static_cast<int>(format)].bytes;
}

Size level_size(Size size, int level) {
  return {std::max(size.width >> level, 1), std::max(size.height >> level, 1)};
}

Resource::~Resource() {
  vkFreeMemory(device_->handle, memory_, nullptr);
  device_->resident_bytes -= resident_bytes_;
}

void Resource::allocate_resident(const VkMemoryRequirements& needs) {
  memory_ = device_->allocate(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0);
  resident_bytes_ = needs.size;
  device_->resident_bytes += resident_bytes_;
}

// The constructors delegate, so that the destructor runs if they throw half way.
Buffer::Buffer(std::shared_ptr<Device> device, std::size_t size, Residence residence) : Buffer(std::move(device)) {
  check_size(*device_, size);
  bytes = size;
  const VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                .size = size,
                                .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                                         VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                         VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
                                         VK_BUFFER_USAGE_INDEX_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT};
  check(vkCreateBuffer(device_->handle, &info, nullptr, &handle), "create a buffer");
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device_->handle, handle, &needs);
  if (residence == Residence::device) {
    allocate_resident(needs);
  } else {
    memory_ = device_->allocate(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
                                VK_MEMORY_PROPERTY_HOST_CACHED_BIT);
    check(vkMapMemory(device_->handle, memory_, 0, VK_WHOLE_SIZE, 0, reinterpret_cast<void**>(&mapped)), "map memory");
  }
  check(vkBindBufferMemory(device_->handle, handle, memory_, 0), "bind memory");
  const VkBufferDeviceAddressInfo query{.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, .buffer = handle};
  address = vkGetBufferDeviceAddress(device_->handle, &query);
}

Buffer::~Buffer() {
  vkDestroyBuffer(device_->handle, handle, nullptr);
}

Image::Image(std::shared_ptr<Device> device, const ImageSpec& wanted) : Image(std::move(device)) {
  spec = wanted;
  const Capabilities& capabilities = device_->adapter.capabilities;
  if (std::max(spec.size.width, spec.size.height) > capabilities.max_image_side) {
    fail(ErrorCode::limit, "an image of {}x{} is needed, and {} allows {} a side", spec.size.width, spec.size.height,
         capabilities.name, capabilities.max_image_side);
  }
  check_size(*device_,
             std::uint64_t{1} * spec.size.width * spec.size.height * spec.layers * bytes_per_texel(spec.format));
  const VkImageCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
      .flags = (spec.cube ? VkFlags{VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT} : 0) |
               (spec.format == Format::r32f_atomic ? VkFlags{VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT} : 0),
      .imageType = VK_IMAGE_TYPE_2D,
      .format = to_vulkan(spec.format),
      .extent = {static_cast<std::uint32_t>(spec.size.width), static_cast<std::uint32_t>(spec.size.height), 1},
      .mipLevels = static_cast<std::uint32_t>(spec.levels),
      .arrayLayers = static_cast<std::uint32_t>(spec.layers),
      .samples = VK_SAMPLE_COUNT_1_BIT,
      .usage = usage_of(spec)};
  check(vkCreateImage(device_->handle, &info, nullptr, &handle), "create an image");
  VkMemoryRequirements needs;
  vkGetImageMemoryRequirements(device_->handle, handle, &needs);
  allocate_resident(needs);
  check(vkBindImageMemory(device_->handle, handle, memory_, 0), "bind memory");
}

Image::Image(std::shared_ptr<Device> device, VkImage borrowed, Size size)
    : Resource(std::move(device)), handle(borrowed), spec{.size = size}, borrowed_(true) {}

Image::~Image() {
  for (const View& view : views_) vkDestroyImageView(device_->handle, view.handle, nullptr);
  if (!borrowed_) vkDestroyImage(device_->handle, handle, nullptr);
}

VkImageSubresourceRange Image::range(int level) const {
  return {.aspectMask = spec.format == Format::depth32 ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT,
          .baseMipLevel = static_cast<std::uint32_t>(std::max(level, 0)),
          .levelCount = static_cast<std::uint32_t>(level < 0 ? spec.levels : 1),
          .layerCount = static_cast<std::uint32_t>(spec.layers)};
}

VkImageView Image::view(VkImageViewType type, int level, bool storage) {
  for (const View& view : views_) {
    if (view.type == type && view.level == level && view.storage == storage) return view.handle;
  }
  const VkImageViewCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
      .image = handle,
      .viewType = type,
      .format = to_vulkan(storage && spec.format == Format::r32f_atomic ? Format::r32u : spec.format),
      .subresourceRange = range(level)};
  VkImageView created = nullptr;
  check(vkCreateImageView(device_->handle, &info, nullptr, &created), "create an image view");
  views_.push_back({type, level, storage, created});
  return created;
}

}  // namespace rushlight::gpu
