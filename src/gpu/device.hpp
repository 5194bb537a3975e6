#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <span>

#include "gpu/image_table.hpp"
#include "gpu/memory.hpp"

namespace rushlight::gpu {

/// A logical device with one queue. Whatever is made on it keeps it alive.
class Device {
 public:
  explicit Device(Adapter chosen);
  /// On a host's device, which it never destroys. `chosen` must claim no extension that the host left off.
  Device(Adapter chosen, VkDevice borrowed, VkQueue its_queue);
  Device(const Device&) = delete;
  ~Device();

  /// The caller destroys it.
  VkShaderModule load_shader(std::span<const unsigned> words) const;

  const Adapter adapter;
  const VkDevice handle;
  VkQueue queue = nullptr;
  bool queue_binds_sparse = false;
  MemoryAllocator memory{adapter, handle};
  std::optional<ImageTable> image_table;
  VkPipelineCache pipeline_cache = nullptr;
  std::array<VkSampler, 3> samplers{};  ///< As pass.glsl names them.
  std::uint64_t resident_bytes = 0;     ///< Of buffers and images in the device's own memory.
  std::uint64_t resources_made = 0;

 private:
  void prepare();
  void create_samplers();
  void load_pipeline_cache();
  void save_pipeline_cache() const;
  void destroy();

  std::optional<std::filesystem::path> cache_file_;
  std::size_t loaded_cache_bytes_ = 0;
  bool borrowed_ = false;
};

}  // namespace rushlight::gpu
