#pragma once

#include <memory>

#include "gpu/resources.hpp"

namespace rushlight::gpu {

/// A buffer whose memory CUDA sees too. CUDA's driver is opened at run time. Any thread may drop it.
class CudaBuffer {
 public:
  /// Throws Error if the device is none of CUDA's.
  CudaBuffer(const std::shared_ptr<Device>& device, std::size_t bytes);
  CudaBuffer(const CudaBuffer&) = delete;
  ~CudaBuffer();

  /// Waits for all that has been given to CUDA on this device, some of which may read the buffer.
  void wait_for_cuda() const;

  std::shared_ptr<Buffer> buffer;
  int cuda_device = 0;
  void* pointer = nullptr;

 private:
  CudaBuffer() = default;

  void* context_ = nullptr;
  void* memory_ = nullptr;
};

class FrameGraph;

/// Ends Vulkan's use of it. Once the frame is done, CUDA may read what was written.
void add_release(FrameGraph& graph, const CudaBuffer& shared);

}  // namespace rushlight::gpu
