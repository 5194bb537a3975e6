#include "gpu/memory.hpp"

#include <algorithm>
#include <utility>

#include "core/error.hpp"

namespace rushlight::gpu {
namespace {

// Blocks are shared out in these. It is the most alignment that Vulkan lets a device ask of a buffer's use.
constexpr VkDeviceSize unit_bytes = 256;
// Enough for the small buffers and images of a frame, and for two chunks of staging memory.
constexpr VkDeviceSize smallest_block_bytes = 8 << 20;
// A new block adds an eighth to those of its kind. That bounds the room to spare, and takes six blocks to double.
constexpr VkDeviceSize block_growth_divisor = 8;

std::uint32_t units_for(VkDeviceSize bytes) {
  return static_cast<std::uint32_t>((bytes + unit_bytes - 1) / unit_bytes);
}

}  // namespace

// Among equals, drivers list the faster first.
std::vector<std::uint32_t> rank_memory_types(const VkPhysicalDeviceMemoryProperties& memory, std::uint32_t allowed,
                                             Residence residence) {
  constexpr VkFlags mappable = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  // The other properties need features that the engine does not enable.
  constexpr VkFlags ordinary = mappable | VK_MEMORY_PROPERTY_HOST_CACHED_BIT | VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
  const VkFlags required = residence == Residence::host ? mappable : 0;
  const VkFlags preferred =
      residence == Residence::host ? VK_MEMORY_PROPERTY_HOST_CACHED_BIT : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
  std::vector<std::uint32_t> types;
  for (const VkFlags preference : {preferred, VkFlags{0}}) {
    for (std::uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
      const VkFlags flags = memory.memoryTypes[type].propertyFlags;
      const bool serves = (allowed >> type & 1) && (flags & required) == required && !(flags & ~ordinary);
      if (serves && (flags & preferred) == preference) types.push_back(type);
    }
  }
  return types;
}

MemoryAllocator::Allocation MemoryAllocator::allocate(const VkMemoryRequirements& needs, Residence residence,
                                                      Content content) {
  std::unique_lock lock(mutex_);
  for (const std::uint32_t type : rank_memory_types(adapter_.memory, needs.memoryTypeBits, residence)) {
    const bool is_local = adapter_.memory.memoryTypes[type].propertyFlags & VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
    if (residence == Residence::device && !is_local && !may_spill) break;
    const Kind kind{type, residence, content, needs.size <= smallest_block_bytes / 2};
    for (Block& block : blocks_) {
      if (block.kind != kind) continue;
      if (Allocation allocation = take_from(block, needs)) return allocation;
    }
    // A resource that would fill most of a block gets one of its own size, as does any when the heap is nearly full.
    const VkDeviceSize shared_bytes = next_block_bytes(kind);
    Block* block = needs.size <= shared_bytes / 2 ? add_block(kind, shared_bytes) : nullptr;
    if (!block) block = add_block(kind, units_for(needs.size) * unit_bytes);
    if (!block) continue;
    Allocation allocation = take_from(*block, needs);
    lock.unlock();  // The user's handler of warnings may free memory.
    warn_of_spill(kind);
    return allocation;
  }
  fail(ErrorCode::out_of_memory, "could not allocate {} MiB on {}: out of GPU memory; try a smaller picture or scene",
       needs.size >> 20, adapter_.capabilities.name);
}

MemoryAllocator::Allocation MemoryAllocator::take_from(Block& block, const VkMemoryRequirements& needs) {
  const std::optional<Range> units =
      block.units.allocate_below(units_for(block.whole.bytes), units_for(needs.size), units_for(needs.alignment));
  if (!units) return {};
  const VkDeviceSize offset = units->first * unit_bytes;
  return {new Span{block.whole.memory, offset, needs.size, block.whole.mapped ? block.whole.mapped + offset : nullptr,
                   block.kind.memory_type},
          {this, &block, *units}};
}

void MemoryAllocator::Release::operator()(Span* span) const {
  delete span;
  const std::scoped_lock lock(allocator->mutex_);
  block->units.free(units);
  if (block->units.end() > 0) return;
  vkFreeMemory(allocator->device_, block->whole.memory, nullptr);
  allocator->blocks_.remove_if([&](const Block& candidate) { return &candidate == block; });
}

VkDeviceSize MemoryAllocator::next_block_bytes(const Kind& kind) const {
  VkDeviceSize held = 0;
  for (const Block& block : blocks_) held += block.kind == kind ? block.whole.bytes : 0;
  const VkDeviceSize bytes = (held / block_growth_divisor / smallest_block_bytes + 1) * smallest_block_bytes;
  return std::min(bytes, adapter_.capabilities.max_block_bytes);
}

MemoryAllocator::Block* MemoryAllocator::add_block(const Kind& kind, VkDeviceSize bytes) {
  const VkPhysicalDeviceMemoryProperties& memory = adapter_.memory;
  if (bytes > memory.memoryHeaps[memory.memoryTypes[kind.memory_type].heapIndex].size) return nullptr;
  const VkMemoryAllocateFlagsInfo addressable{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                              .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  const VkMemoryAllocateInfo info{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                  .pNext = &addressable,
                                  .allocationSize = bytes,
                                  .memoryTypeIndex = kind.memory_type};
  Span whole{.bytes = bytes};
  VkResult result = vkAllocateMemory(device_, &info, nullptr, &whole.memory);
  if (result == VK_SUCCESS && kind.residence == Residence::host) {
    result = vkMapMemory(device_, whole.memory, 0, VK_WHOLE_SIZE, 0, reinterpret_cast<void**>(&whole.mapped));
    if (result != VK_SUCCESS) vkFreeMemory(device_, whole.memory, nullptr);
  }
  if (result == VK_ERROR_OUT_OF_DEVICE_MEMORY || result == VK_ERROR_OUT_OF_HOST_MEMORY) return nullptr;
  check(result, "allocate GPU memory");
  return &blocks_.emplace_back(Block{kind, whole});
}

void MemoryAllocator::warn_of_spill(const Kind& kind) {
  const bool is_local =
      adapter_.memory.memoryTypes[kind.memory_type].propertyFlags & VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
  if (is_local || kind.residence == Residence::host || std::exchange(has_warned_, true)) return;
  warn("the memory of {} is full, so the system's is used too, which is slower", adapter_.capabilities.name);
}

}  // namespace rushlight::gpu
