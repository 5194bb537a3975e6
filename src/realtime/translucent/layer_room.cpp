#include "realtime/translucent/layer_room.hpp"

#include <algorithm>

namespace rushlight::realtime {
namespace {

constexpr std::size_t most_layer_nodes = 1 << 27;

}  // namespace

std::size_t LayerRoom::capacity(const gpu::FrameGraph& graph, std::size_t pixels) {
  while (!awaited_.empty() && awaited_.front().ticket != graph.next_ticket() && awaited_.front().ticket->is_done())
    take_oldest_count();
  // At least 32 layers over all of a small picture, and 5 over a large one.
  const std::size_t least = std::clamp<std::size_t>(graph.saves_memory() ? 2 << 20 : 8 << 20, 5 * pixels, 32 * pixels);
  return std::min(std::max(least, room_), most_layer_nodes);
}

void LayerRoom::watch(gpu::FrameGraph& graph, gpu::BufferId count, std::size_t capacity) {
  awaited_.push_back({graph.next_ticket(), graph.download(count), capacity, batch_});
}

bool LayerRoom::left_some_out() {
  while (!awaited_.empty() && awaited_.back().batch == batch_) take_oldest_count();
  return last_short_batch_ == batch_;
}

void LayerRoom::take_oldest_count() {
  constexpr std::uint64_t frames_before_shrinking = 256;
  const Count oldest = std::move(awaited_.front());
  awaited_.pop_front();
  std::uint32_t word = 0;
  std::memcpy(&word, oldest.ticket->bytes(oldest.download).data(), sizeof word);
  const std::size_t fragments = word;
  if (fragments > oldest.capacity && oldest.capacity < most_layer_nodes) last_short_batch_ = oldest.batch;

  // A count comes some frames late, so the room grows before it is full.
  if (fragments + fragments / 4 > oldest.capacity) room_ = std::max(room_, 2 * fragments);
  if (4 * fragments > room_) last_busy_batch_ = oldest.batch;
  if (oldest.batch < last_busy_batch_ + frames_before_shrinking) return;
  room_ /= 2;
  last_busy_batch_ = oldest.batch;
}

}  // namespace rushlight::realtime
