#pragma once

#include "gpu/frame_graph.hpp"
#include "gpu/range_allocator.hpp"

// Arrays that stay on the GPU from frame to frame, and take only what changed.
namespace rushlight::gpu {

/// A buffer that keeps its content as it grows. New room holds zeros.
class GrowingBuffer {
 public:
  BufferId reserve(FrameGraph& graph, std::size_t bytes);
  /// As reserve(), but what lies past `bytes` may be dropped, to give back a buffer that is mostly unused.
  BufferId fit(FrameGraph& graph, std::size_t bytes);

 private:
  BufferId resize(FrameGraph& graph, std::size_t bytes);

  std::shared_ptr<Buffer> buffer_;
};

/// Writes each of `records` to its place in `table`.
void add_scatter(FrameGraph& graph, const std::vector<std::uint32_t>& places, std::span<const std::byte> records,
                 BufferId table);

/// Records at places that the caller chooses. One that was never set is all zeros.
template <class Record>
class DeviceTable {
 public:
  void set(std::uint32_t place, const Record& record) {
    if (place >= pending_at_.size()) pending_at_.resize(place + 1, none);
    if (pending_at_[place] != none) {
      records_[pending_at_[place]] = record;
      return;
    }
    pending_at_[place] = static_cast<std::uint32_t>(places_.size());
    places_.push_back(place);
    records_.push_back(record);
  }

  std::uint32_t size() const { return static_cast<std::uint32_t>(pending_at_.size()); }
  /// Only while nothing waits for flush(). Records that it drops are undefined if they come back.
  void resize(std::uint32_t count) { pending_at_.resize(count, none); }

  /// Sends what was set since the last call.
  BufferId flush(FrameGraph& graph) {
    const BufferId table = buffer_.fit(graph, size() * sizeof(Record));
    add_scatter(graph, places_, bytes_of(records_), table);
    for (const std::uint32_t place : places_) pending_at_[place] = none;
    places_.clear();
    records_.clear();
    return table;
  }

 private:
  static constexpr std::uint32_t none = ~0u;

  GrowingBuffer buffer_;
  std::vector<std::uint32_t> pending_at_;
  std::vector<std::uint32_t> places_;
  std::vector<Record> records_;
};

/// Runs of items, each of `item_bytes`, at places that the heap chooses.
class DeviceHeap {
 public:
  explicit DeviceHeap(std::size_t item_bytes) : item_bytes_(item_bytes) {}

  Range allocate(std::size_t items) { return ranges_.allocate(items); }
  void free(Range range) { ranges_.free(range); }
  void write(FrameGraph& graph, Range range, std::span<const std::byte> items);
  /// All of the range, as FrameGraph::stage() does it.
  void write(FrameGraph& graph, Range range, FrameGraph::Writer writer);
  /// Sends what was written since the last call.
  BufferId flush(FrameGraph& graph);

 private:
  struct Write {
    BufferId staged;
    std::size_t offset;
  };

  std::size_t item_bytes_;
  RangeAllocator ranges_;
  GrowingBuffer buffer_;
  std::vector<Write> writes_;
};

}  // namespace rushlight::gpu
