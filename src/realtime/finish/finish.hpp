#pragma once

#include "gpu/frame_graph.hpp"
#include "view/backend.hpp"

namespace rushlight::realtime {

/// An exposure that follows the light over time, as an eye does.
class Exposure {
 public:
  /// Returns one float: what to multiply cd/m² by.
  gpu::BufferId follow(gpu::FrameGraph& graph, gpu::ImageId light, const Job& job);

 private:
  std::shared_ptr<gpu::Buffer> value_;
};

/// The finished 8-bit picture. `bloom` may be none.
gpu::ImageId add_development(gpu::FrameGraph& graph, gpu::ImageId light, gpu::ImageId bloom, gpu::BufferId exposure,
                             const SettingValues& settings);

}  // namespace rushlight::realtime
