#pragma once

#include <deque>

#include "gpu/frame_graph.hpp"

namespace rushlight::realtime {

/// How many translucent fragments a scene's pictures get room for. It follows how many the GPU has lately counted.
class LayerRoom {
 public:
  /// For a picture of so many pixels. It does not wait.
  std::size_t capacity(const gpu::FrameGraph& graph, std::size_t pixels);
  /// `count` is a word that holds the picture's fragments at the end of the frame, those with no room too.
  void watch(gpu::FrameGraph& graph, gpu::BufferId count, std::size_t capacity);

  /// Starts the pictures that left_some_out() speaks of.
  void start_pictures() { ++batch_; }
  /// Waits for them. If it is true, they will have more room when they are drawn again.
  bool left_some_out();

 private:
  struct Count {
    std::shared_ptr<gpu::Ticket> ticket;
    int download;
    std::size_t capacity;
    std::uint64_t batch;
  };

  void take_oldest_count();

  std::deque<Count> awaited_;
  std::size_t room_ = 0;
  std::uint64_t batch_ = 1;
  /// The last that needed more than it had, and the last that used a good part of `room_`.
  std::uint64_t last_short_batch_ = 0, last_busy_batch_ = 0;
};

}  // namespace rushlight::realtime
