#pragma once

#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include "gpu/frame_graph.hpp"

namespace rushlight::gpu {

/// Writes staged bytes on other threads. What none has begun is left to the thread that waits.
class StagingWriters {
 public:
  ~StagingWriters() {
    try {
      wait();
    } catch (const std::exception&) {
      // Their frame is being dropped.
    }
  }

  void start(FrameGraph::Writer write, std::span<std::byte> bytes) {
    is_busy_ = true;
    arena_.execute([&] { tasks_.run([write = std::move(write), bytes] { write(bytes); }); });
  }

  void wait() {
    if (std::exchange(is_busy_, false)) arena_.execute([&] { tasks_.wait(); });
  }

 private:
  tbb::task_arena arena_;
  tbb::task_group tasks_;
  bool is_busy_ = false;
};

}  // namespace rushlight::gpu
