#pragma once

#include "realtime/outputs.hpp"
#include "view/batch.hpp"

namespace rushlight::gpu {
class CudaBuffer;
}

namespace rushlight::realtime {

/// The buffers that batches have left on the GPU. Later ones take those that the user has dropped.
using CudaBuffers = std::vector<std::shared_ptr<gpu::CudaBuffer>>;

/// The buffers and the exposures of a batch, on their way to the CPU or to CUDA. They may span several submissions.
class BatchOutputs {
 public:
  BatchOutputs(gpu::FrameGraph& graph, const Batch& batch, CudaBuffers& pool);

  /// Keeps the first `channels` of an image, which has a layer for each view from `first` on.
  void keep(std::size_t first, const std::string& name, gpu::ImageId image, int channels);
  /// `exposures` has a float for each view from `first` on.
  void keep_exposures(std::size_t first, gpu::BufferId exposures);
  /// For some views, each the one that was kept for it or for the view that it follows.
  gpu::BufferId shared_exposures(std::size_t first, std::size_t count);

  /// Submits what the graph has so far.
  void submit();
  /// Submits the rest.
  std::shared_ptr<BatchResult> finish();

  FrameStats stats;  ///< What the CPU knows.

 private:
  class Pending;

  gpu::BufferId on_gpu(Stack& stack);

  gpu::FrameGraph& graph_;
  const Batch& batch_;
  CudaBuffers& pool_;
  std::map<const void*, std::shared_ptr<gpu::CudaBuffer>> taken_;  ///< By Stack::memory.
  std::shared_ptr<gpu::Buffer> exposures_;
  std::shared_ptr<Pending> result_;
};

}  // namespace rushlight::realtime
