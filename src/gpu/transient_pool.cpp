#include "gpu/transient_pool.hpp"

#include <algorithm>
#include <numeric>

namespace rushlight::gpu {
namespace {

// Long enough that a pass which runs now and then, such as a shadow update, finds its memory again.
constexpr int max_idle_frames = 120;
// Short, so that a window being resized does not pile up images of every size that it passes through.
// It does not hold for those of other views, which wait for their turn.
constexpr int max_idle_frames_while_growing = 2;
// Buffers up to this size are too many to be worth a search for room.
constexpr std::size_t max_unshared_bytes = 64 << 10;

VkDeviceSize aligned_up(VkDeviceSize offset, VkDeviceSize alignment) {
  return (offset + alignment - 1) / alignment * alignment;
}

}  // namespace

bool TransientPool::Block::is_free(Extent extent, Lifetime lifetime) const {
  return std::ranges::none_of(tenancies, [&](const Tenancy& other) {
    return other.extent.begin < extent.end && extent.begin < other.extent.end && other.lifetime.overlaps(lifetime);
  });
}

std::optional<TransientPool::Extent> TransientPool::Block::find_gap(const VkMemoryRequirements& needs,
                                                                    Lifetime lifetime) const {
  const MemoryAllocator::Span& span = memory->span;
  if (!(needs.memoryTypeBits >> span.memory_type & 1)) return std::nullopt;
  VkDeviceSize begin = aligned_up(span.offset, needs.alignment);
  for (const Tenancy& other : tenancies) {
    if (begin + needs.size <= other.extent.begin) break;
    if (other.lifetime.overlaps(lifetime)) begin = std::max(begin, aligned_up(other.extent.end, needs.alignment));
  }
  if (begin + needs.size > span.offset + span.bytes) return std::nullopt;
  return Extent{begin, begin + needs.size};
}

void TransientPool::Block::take(Extent extent, Lifetime lifetime) {
  const auto begin_of = [](const Tenancy& tenancy) { return tenancy.extent.begin; };
  tenancies.insert(std::ranges::upper_bound(tenancies, extent.begin, {}, begin_of), {extent, lifetime});
}

std::pair<std::shared_ptr<TransientPool::Block>, TransientPool::Extent> TransientPool::find_room(
    VkMemoryRequirements needs, Lifetime lifetime) {
  const VkDeviceSize granule = device_->adapter.buffer_image_granularity;
  needs.alignment = std::max(needs.alignment, granule);
  needs.size = aligned_up(needs.size, granule);
  for (const std::shared_ptr<Block>& block : blocks_) {
    if (const std::optional<Extent> gap = block->find_gap(needs, lifetime)) return {block, *gap};
  }
  const auto block = std::make_shared<Block>(Block{std::make_shared<SharedMemory>(device_, needs)});
  blocks_.insert(
      std::ranges::find_if(blocks_, [&](const auto& other) { return other->memory->span.bytes < needs.size; }), block);
  return {block, {block->memory->span.offset, block->memory->span.offset + needs.size}};
}

template <class Entry>
bool TransientPool::place(Entry& entry, std::size_t bytes, Lifetime lifetime, std::vector<Pooled<Entry>>& pool) {
  using Kind = typename decltype(entry.resource)::element_type;
  constexpr bool is_buffer = std::is_same_v<Kind, Buffer>;
  auto found = std::ranges::find_if(pool, [&](const Pooled<Entry>& pooled) {
    return pooled.entry.spec == entry.spec && pooled.block->is_free(pooled.extent, lifetime);
  });
  const bool is_new = found == pool.end();
  if (is_new) {
    Pooled<Entry> made{.entry = {entry.spec}};
    // One that is nearly a block may have to span several.
    if (bytes > device_->adapter.capabilities.max_block_bytes / 2 || (is_buffer && bytes <= max_unshared_bytes)) {
      if constexpr (is_buffer) {
        made.entry.resource = std::make_shared<Buffer>(device_, entry.spec, Residence::device);
      } else {
        made.entry.resource = std::make_shared<Image>(device_, entry.spec);
      }
      made.block = std::make_shared<Block>();
      made.extent = {0, bytes};
    } else {
      made.entry.resource = std::make_shared<Kind>(device_, entry.spec, Unbound{});
      std::tie(made.block, made.extent) = find_room(made.entry.resource->needs, lifetime);
      made.entry.resource->bind(made.block->memory, made.extent.begin);
    }
    found = pool.insert(found, std::move(made));
  }
  found->block->take(found->extent, lifetime);
  found->idle_frames = 0;
  entry.resource = found->entry.resource;
  return is_new;
}

// A few small resources can keep the blocks of a far larger frame in use for ever.
void TransientPool::start_anew_if_oversized(std::size_t peak_bytes) {
  most_peak_bytes_ = std::max(most_peak_bytes_, peak_bytes);
  oversized_frames_ = 2 * peak_bytes < most_peak_bytes_ ? oversized_frames_ + 1 : 0;
  if (oversized_frames_ > max_idle_frames) *this = TransientPool(device_);
}

void TransientPool::drop_stale(bool grew, const std::weak_ptr<const void>& view) {
  const auto drop_from = [&](auto& pool) {
    for (auto& pooled : pool) {
      pooled.block->tenancies.clear();
      if (pooled.idle_frames == 0) pooled.view = view;
    }
    std::erase_if(pool, [&](const auto& pooled) {
      const bool is_of_another = !pooled.view.expired() && pooled.view.lock() != view.lock();
      return pooled.idle_frames > (grew && !is_of_another ? max_idle_frames_while_growing : max_idle_frames);
    });
    for (auto& pooled : pool) ++pooled.idle_frames;
  };
  drop_from(images_);
  drop_from(buffers_);
  std::erase_if(blocks_, [](const std::shared_ptr<Block>& block) { return block.use_count() == 1; });
}

void TransientPool::assign(std::span<const Step> steps, FrameResources& resources,
                           const std::weak_ptr<const void>& view) {
  std::vector<Lifetime> lifetimes(resources.count());
  for (int step = 0; step < std::ssize(steps); ++step) {
    for (const Pass* pass : steps[step]) {
      pass->for_each_use([&](auto id, Access) {
        Lifetime& lifetime = lifetimes[resources.number_of(id)];
        lifetime = {lifetime.first < 0 ? step : lifetime.first, step};
      });
    }
  }

  std::vector<std::pair<std::size_t, std::size_t>> wanted;  // Bytes and number.
  std::vector<std::ptrdiff_t> in_use(steps.size() + 1);
  for (std::size_t number = 0; number < lifetimes.size(); ++number) {
    if (lifetimes[number].first < 0 || resources.lasting(number)) continue;
    const auto bytes = static_cast<std::ptrdiff_t>(wanted.emplace_back(resources.bytes(number), number).first);
    in_use[lifetimes[number].first] += bytes;
    in_use[lifetimes[number].last + 1] -= bytes;
  }
  std::partial_sum(in_use.begin(), in_use.end(), in_use.begin());
  start_anew_if_oversized(std::ranges::max(in_use));

  std::ranges::stable_sort(wanted, std::greater{}, [](const auto& pair) { return pair.first; });
  bool grew = false;
  for (const auto& [bytes, number] : wanted) {
    if (number < resources.images.size()) {
      grew |= place(resources.images[number], bytes, lifetimes[number], images_);
      resources.images[number].is_overwritten = true;
    } else {
      place(resources.buffers[number - resources.images.size()], bytes, lifetimes[number], buffers_);
    }
  }
  drop_stale(grew, view);
}

}  // namespace rushlight::gpu
