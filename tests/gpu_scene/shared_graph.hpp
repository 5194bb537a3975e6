#pragma once

#include "gpu/adapters.hpp"
#include "gpu/frame_graph.hpp"

namespace rushlight::gpu_scene {

/// One for all tests, since their shaders are slow to compile.
inline gpu::FrameGraph& shared_graph() {
  static auto* graph = new gpu::FrameGraph(gpu::open_device("auto"));
  return *graph;
}

template <class Item>
std::vector<Item> submit_for(gpu::FrameGraph& graph, gpu::BufferId buffer) {
  const int download = graph.download(buffer);
  const std::shared_ptr<gpu::Ticket> ticket = graph.submit();
  std::vector<Item> items(buffer.bytes / sizeof(Item));
  std::memcpy(items.data(), ticket->bytes(download).data(), buffer.bytes);
  return items;
}

}  // namespace rushlight::gpu_scene
