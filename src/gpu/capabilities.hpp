#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace rushlight::gpu {

/// What a physical device is, and what it can do.
struct Capabilities {
  std::string name;
  std::string uuid;
  std::string missing;  ///< The features that the engine needs and it lacks.
  bool software = false;
  bool discrete = false;
  bool weak_rasterizer = false;        ///< A data-centre GPU, with next to no graphics hardware.
  bool atomics_64 = false;             ///< 64-bit integers, with atomics on buffers.
  bool sparse_binding = false;         ///< Whether several allocations can back one buffer or image.
  bool anisotropic_filtering = false;  ///< Whether it is worth its time.
  bool ray_queries = false;            ///< VK_KHR_ray_query.
  bool ray_pipelines = false;          ///< VK_KHR_ray_tracing_pipeline. See Adapter::offers_ray_pipelines.
  bool exports_memory = false;         ///< VK_KHR_external_memory_fd.
  std::uint64_t memory_bytes = 0;      ///< Of its largest heap.
  int max_image_side = 0;
  int max_image_layers = 0;
  std::uint32_t image_table_size = 0;  ///< 0 without descriptor indexing.
  /// The largest allocation to ask for. Without sparse binding, one resource that is larger still gets its own.
  std::uint64_t max_block_bytes = 0;
};

std::vector<Capabilities> list_capabilities();

class Device;

/// `choice` is a value of the `device` setting. Throws Error, with the cure, if nothing fits.
/// Those that are open on one adapter share a logical device, and so its pipelines.
std::shared_ptr<Device> open_device(std::string_view choice);
/// Null if that would be a software driver. So it is if it fails, with a warning unless there is just no GPU.
std::shared_ptr<Device> open_real_gpu(std::string_view choice);

}  // namespace rushlight::gpu
