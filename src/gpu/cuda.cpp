#include "gpu/cuda.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "gpu/frame_graph.hpp"
#include "os/process.hpp"

namespace rushlight::gpu {
namespace {

// The few records of CUDA's driver API that are needed, so that building takes none of its headers.
struct ExternalMemory {
  int kind = 1;  // An opaque file descriptor.
  alignas(8) int descriptor = 0;
  alignas(8) const void* name = nullptr;
  std::uint64_t bytes = 0;
  unsigned flags = 1;  // A dedicated allocation.
  std::array<unsigned, 16> reserved{};
};
struct MappedRange {
  std::uint64_t offset = 0, bytes = 0;
  unsigned flags = 0;
  std::array<unsigned, 16> reserved{};
};

/// Returns the function's error code.
template <class... Arguments>
int try_cuda(const char* function, Arguments... arguments) {
  void* const found = find_function("libcuda.so.1", function);
  if (!found) fail(ErrorCode::no_device, "on_gpu: needs NVIDIA's driver with CUDA 11.4 or later (libcuda.so.1)");
  return reinterpret_cast<int (*)(Arguments...)>(found)(arguments...);
}

template <class... Arguments>
void cuda(const char* function, Arguments... arguments) {
  const int code = try_cuda(function, arguments...);
  if (code == 0) return;
  const char* cause = nullptr;
  try_cuda("cuGetErrorString", code, &cause);
  fail(ErrorCode::device, "on_gpu: {} failed: {}", function, cause ? cause : "unknown error");
}

int find_cuda_device(const Adapter& adapter) {
  VkPhysicalDeviceIDProperties ids{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES};
  VkPhysicalDeviceProperties2 properties{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &ids};
  vkGetPhysicalDeviceProperties2(adapter.handle, &properties);
  int count = 0;
  if (adapter.capabilities.exports_memory) {
    cuda("cuInit", 0u);
    cuda("cuDeviceGetCount", &count);
  }
  for (int device = 0; device < count; ++device) {
    std::array<std::uint8_t, VK_UUID_SIZE> uuid{};
    cuda("cuDeviceGetUuid_v2", uuid.data(), device);
    if (std::ranges::equal(uuid, ids.deviceUUID)) return device;
  }
  fail(ErrorCode::no_device, "on_gpu: {} is none of CUDA's visible devices; choose one with the device setting",
       adapter.capabilities.name);
}

/// Makes a context the thread's own for a while. It fails silently, as it does when the process is ending.
class CurrentContext {
 public:
  explicit CurrentContext(void* context) : is_pushed_(try_cuda("cuCtxPushCurrent_v2", context) == 0) {}
  CurrentContext(const CurrentContext&) = delete;
  ~CurrentContext() {
    void* popped = nullptr;
    if (is_pushed_) try_cuda("cuCtxPopCurrent_v2", &popped);
  }

 private:
  bool is_pushed_;
};

}  // namespace

// It delegates, so that the destructor runs if it throws half way.
CudaBuffer::CudaBuffer(const std::shared_ptr<Device>& device, std::size_t bytes) : CudaBuffer() {
  cuda_device = find_cuda_device(device->adapter);
  // The one that PyTorch, JAX and CuPy use.
  cuda("cuDevicePrimaryCtxRetain", &context_, cuda_device);
  const CurrentContext current(context_);
  Buffer::Export exported;
  buffer = std::make_shared<Buffer>(device, bytes, exported);
  const ExternalMemory memory{.descriptor = exported.descriptor, .bytes = exported.bytes};
  try {
    cuda("cuImportExternalMemory", &memory_, &memory);
  } catch (const Error&) {
    close_descriptor(exported.descriptor);
    throw;
  }
  const MappedRange range{.bytes = exported.bytes};
  cuda("cuExternalMemoryGetMappedBuffer", &pointer, memory_, &range);
}

CudaBuffer::~CudaBuffer() {
  if (!context_) return;
  {
    const CurrentContext current(context_);
    try_cuda("cuCtxSynchronize");
    if (pointer) try_cuda("cuMemFree_v2", pointer);
    if (memory_) try_cuda("cuDestroyExternalMemory", memory_);
  }
  try_cuda("cuDevicePrimaryCtxRelease_v2", cuda_device);
}

void CudaBuffer::wait_for_cuda() const {
  const CurrentContext current(context_);
  cuda("cuCtxSynchronize");
}

void add_release(FrameGraph& graph, const CudaBuffer& shared) {
  const VkBufferMemoryBarrier2 barrier{.sType = VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER_2,
                                       .srcStageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
                                       .srcAccessMask = VK_ACCESS_2_MEMORY_WRITE_BIT,
                                       .srcQueueFamilyIndex = graph.device()->adapter.queue_family,
                                       .dstQueueFamilyIndex = VK_QUEUE_FAMILY_EXTERNAL,
                                       .buffer = shared.buffer->handle,
                                       .size = VK_WHOLE_SIZE};
  graph
      .commands([barrier](VkCommandBuffer commands, const FrameResources&) {
        const VkDependencyInfo info{.sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
                                    .bufferMemoryBarrierCount = 1,
                                    .pBufferMemoryBarriers = &barrier};
        vkCmdPipelineBarrier2(commands, &info);
      })
      .write(graph.import(shared.buffer));
}

}  // namespace rushlight::gpu
