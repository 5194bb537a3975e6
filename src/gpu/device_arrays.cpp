#include "gpu/device_arrays.hpp"

#include <algorithm>

#include "gpu/resources.hpp"
#include "shaders/gpu.hpp"

namespace rushlight::gpu {

BufferId GrowingBuffer::reserve(FrameGraph& graph, std::size_t bytes) {
  constexpr std::size_t smallest_bytes = 4096;
  const std::size_t held = buffer_ ? buffer_->bytes : 0;
  if (buffer_ && held >= bytes) return graph.import(buffer_);
  // It doubles until it fills a block. From there on memory is dearer than copying.
  const std::size_t block = graph.capabilities().max_block_bytes;
  return resize(graph,
                std::max({bytes, held < block ? std::min(2 * held, block) : held + held / 16 * 4, smallest_bytes}));
}

BufferId GrowingBuffer::fit(FrameGraph& graph, std::size_t bytes) {
  constexpr std::size_t negligible_bytes = 4 << 20;
  const bool is_mostly_unused = buffer_ && buffer_->bytes > 4 * bytes + negligible_bytes;
  return is_mostly_unused ? resize(graph, bytes + negligible_bytes / 4) : reserve(graph, bytes);
}

BufferId GrowingBuffer::resize(FrameGraph& graph, std::size_t bytes) {
  const BufferId old = buffer_ ? graph.import(buffer_) : BufferId{};
  buffer_ = graph.lasting_buffer(bytes);
  const BufferId resized = graph.import(buffer_);
  const std::size_t kept = std::min(old.bytes, bytes);
  graph.copy(old.part(0, kept), resized);
  graph.fill(resized.part(kept, bytes - kept));
  return resized;
}

void add_scatter(FrameGraph& graph, const std::vector<std::uint32_t>& places, std::span<const std::byte> records,
                 BufferId table) {
  if (places.empty()) return;
  const auto count = static_cast<std::uint32_t>(places.size());
  const std::size_t words = records.size() / sizeof(std::uint32_t);
  graph.compute(shaders::scatter)
      .read(graph.stage(bytes_of(places)), graph.stage(records))
      .write(table)
      .constants(count, static_cast<std::uint32_t>(words / count))
      .cover(words);
}

void DeviceHeap::write(FrameGraph& graph, Range range, std::span<const std::byte> items) {
  if (!items.empty()) writes_.push_back({graph.stage(items), range.first * item_bytes_});
}

void DeviceHeap::write(FrameGraph& graph, Range range, FrameGraph::Writer writer) {
  writes_.push_back({graph.stage(range.count * item_bytes_, std::move(writer)), range.first * item_bytes_});
}

BufferId DeviceHeap::flush(FrameGraph& graph) {
  std::size_t bytes = ranges_.end() * item_bytes_;
  for (const Write& write : writes_) bytes = std::max(bytes, write.offset + write.staged.bytes);
  const BufferId heap = buffer_.fit(graph, bytes);
  for (const Write& write : writes_) graph.copy(write.staged, heap.part(write.offset, write.staged.bytes));
  writes_.clear();
  return heap;
}

}  // namespace rushlight::gpu
