#pragma once

#include <array>
#include <filesystem>
#include <mutex>
#include <optional>
#include <span>

#include "gpu/image_table.hpp"
#include "gpu/memory.hpp"

namespace rushlight::gpu {

class Pipeline;
struct PipelineKey;

/// A VkDevice with one queue, and the pipelines that have been compiled for it. Threads may share it.
class LogicalDevice {
 public:
  explicit LogicalDevice(Adapter chosen);
  /// A host's, which it never destroys.
  LogicalDevice(Adapter chosen, VkDevice borrowed, VkQueue its_queue);
  LogicalDevice(const LogicalDevice&) = delete;
  ~LogicalDevice();

  /// The caller destroys it.
  VkShaderModule load_shader(std::span<const unsigned> words) const;
  /// Compiles it the first time. Only the threads that want the same one wait for that.
  const Pipeline& pipeline(const PipelineKey& key);
  void save_pipeline_cache();

  const Adapter adapter;
  const std::uint64_t losses_before = device_losses();
  const VkDevice handle;
  VkQueue queue = nullptr;
  std::mutex queue_mutex;  ///< Hold it in every call that takes the queue.
  bool queue_binds_sparse = false;
  VkDescriptorSetLayout image_table_layout = nullptr;  ///< Null without descriptor indexing.
  VkPipelineCache pipeline_cache = nullptr;
  std::array<VkSampler, 3> samplers{};  ///< As pass.glsl names them.

 private:
  struct Pipelines;

  void prepare();
  void create_samplers();
  void load_pipeline_cache();
  void destroy();

  std::mutex mutex_;  ///< For the members below.
  std::unique_ptr<Pipelines> pipelines_;
  std::optional<std::filesystem::path> cache_file_;
  std::size_t stored_cache_bytes_ = 0;
  bool borrowed_ = false;
};

/// One renderer's part of a logical device: its memory and its table of images. Whatever is made on it keeps it alive.
class Device {
 public:
  explicit Device(std::shared_ptr<LogicalDevice> on);
  /// On a logical device of its own.
  explicit Device(Adapter chosen) : Device(std::make_shared<LogicalDevice>(std::move(chosen))) {}
  /// On a host's device, which it never destroys. `chosen` must claim no extension that the host left off.
  Device(Adapter chosen, VkDevice borrowed, VkQueue its_queue)
      : Device(std::make_shared<LogicalDevice>(std::move(chosen), borrowed, its_queue)) {}
  Device(const Device&) = delete;
  ~Device() { logical->save_pipeline_cache(); }

  const std::shared_ptr<LogicalDevice> logical;
  const Adapter& adapter = logical->adapter;
  const VkDevice handle = logical->handle;
  const VkQueue queue = logical->queue;
  MemoryAllocator memory{adapter, handle};
  std::optional<ImageTable> image_table;
  std::uint64_t resident_bytes = 0;  ///< Of buffers and images in the device's own memory.
  std::uint64_t resources_made = 0;
};

}  // namespace rushlight::gpu
