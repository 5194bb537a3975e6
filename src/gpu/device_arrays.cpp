#include "gpu/device_arrays.hpp"

#include <algorithm>

#include "shaders/gpu.hpp"

namespace rushlight::gpu {

BufferId GrowingBuffer::reserve(FrameGraph& graph, std::size_t bytes) {
  const BufferId old = buffer_ ? graph.import(buffer_) : BufferId{};
  if (old && old.bytes >= bytes) return old;
  buffer_ = graph.lasting_buffer(std::max({bytes, 2 * old.bytes, std::size_t{4096}}));
  const BufferId grown = graph.import(buffer_);
  graph.copy(old, grown);
  graph.fill(grown.part(old.bytes, grown.bytes - old.bytes));
  return grown;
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

BufferId DeviceHeap::flush(FrameGraph& graph) {
  std::size_t bytes = ranges_.end() * item_bytes_;
  for (const Write& write : writes_) bytes = std::max(bytes, write.offset + write.staged.bytes);
  const BufferId heap = buffer_.reserve(graph, bytes);
  for (const Write& write : writes_) graph.copy(write.staged, heap.part(write.offset, write.staged.bytes));
  writes_.clear();
  return heap;
}

}  // namespace rushlight::gpu
