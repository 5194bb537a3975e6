#pragma once

#include <cstddef>
#include <list>
#include <memory>
#include <mutex>

#include "gpu/adapters.hpp"
#include "gpu/range_allocator.hpp"

namespace rushlight::gpu {

enum class Residence { device, host };
/// Each kind has its own blocks, so bufferImageGranularity applies only to the last.
enum class Content { buffer, image, both };

/// The memory types that can serve, best first.
std::vector<std::uint32_t> rank_memory_types(const VkPhysicalDeviceMemoryProperties& memory, std::uint32_t allowed,
                                             Residence residence);

/// Suballocates device memory: a driver may allow only 4,096 allocations, and each one is slow.
/// A block goes back to the driver as soon as it is empty. Any thread may free.
class MemoryAllocator {
  struct Block;
  struct Release;

 public:
  /// A part of a block, for as long as the pointer is held. It must not outlive the allocator.
  struct Span {
    VkDeviceMemory memory;
    VkDeviceSize offset;
    VkDeviceSize bytes;
    std::byte* mapped;  ///< If it resides on the host.
    std::uint32_t memory_type;
  };
  using Allocation = std::unique_ptr<Span, Release>;

  MemoryAllocator(const Adapter& adapter, VkDevice device) : adapter_(adapter), device_(device) {}

  /// Takes the best memory type that has room, and throws Error if none has.
  Allocation allocate(const VkMemoryRequirements& needs, Residence residence, Content content);

  /// Whether what belongs on the device may go to the system's memory once the device's is full.
  bool may_spill = true;

 private:
  /// What the resources in one block have in common.
  struct Kind {
    std::uint32_t memory_type;
    Residence residence;
    Content content;
    bool is_small;  ///< Small resources keep apart, so that one that lives on holds no large block.

    bool operator==(const Kind&) const = default;
  };
  struct Block {
    Kind kind;
    Span whole;
    RangeAllocator units;
  };
  struct Release {
    MemoryAllocator* allocator;
    Block* block;
    Range units;

    void operator()(Span* span) const;
  };

  Allocation take_from(Block& block, const VkMemoryRequirements& needs);
  VkDeviceSize next_block_bytes(const Kind& kind) const;
  /// Null if the heap is full.
  Block* add_block(const Kind& kind, VkDeviceSize bytes);
  void warn_of_spill(const Kind& kind);

  const Adapter& adapter_;
  VkDevice device_;
  std::mutex mutex_;
  std::list<Block> blocks_;
  bool has_warned_ = false;
};

}  // namespace rushlight::gpu
