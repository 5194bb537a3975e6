#pragma once

#include "gpu_trace/lights/lights.hpp"

namespace rushlight::gpu_trace {

/// A complete binary tree of boxes over all billboards. Node 1 is the root, and node n has 2n and 2n + 1 below it.
class BillboardTree {
 public:
  /// Builds it anew if any billboard has changed, and appends the buffers of `BillboardBuffers` (arguments.glsl).
  BillboardsSetup in(gpu::FrameGraph& graph, const Job& job, const BillboardSets& sets, dvec3 origin,
                     std::vector<gpu::BufferId>& tables);

 private:
  void build(gpu::FrameGraph& graph, const SceneData& scene);

  ChangeCursor cursor_;
  dvec3 origin_{0};
  std::uint32_t leaf_count_ = 0;
  bool has_additive_ = false;
  Table boxes_, numbers_;
};

}  // namespace rushlight::gpu_trace
