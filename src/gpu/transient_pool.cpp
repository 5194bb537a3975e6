#include "gpu/transient_pool.hpp"

#include <algorithm>

namespace rushlight::gpu {
namespace {

// Long enough that a pass which runs now and then, such as a shadow update, finds its memory again.
constexpr int max_idle_frames = 120;
// Short, so that a window being resized does not pile up images of every size that it passes through.
// It does not hold for those of other views, which wait for their turn.
constexpr int max_idle_frames_while_growing = 2;
constexpr std::size_t max_unshared_bytes = 256 << 10;

struct Lifetime {
  int entry = 0;
  int first = -1;
  int last = -1;
  int strand = 0;

  void touch(int index, int pass, int in_strand) { *this = {index, first < 0 ? pass : first, pass, in_strand}; }
};

bool serves(const ImageSpec& spec, const ImageSpec& wanted) {
  return spec == wanted;
}

bool serves(std::size_t bytes, std::size_t wanted) {
  return bytes >= wanted && bytes < 2 * wanted;
}

template <class Entry, class Pooled, class Create>
bool assign_all(std::vector<Lifetime>& lifetimes, std::vector<Entry>& entries, std::vector<Pooled>& pool,
                Create create) {
  for (Pooled& pooled : pool) {
    pooled.busy_until_pass = -1;
    ++pooled.idle_frames;
  }
  bool grew = false;
  std::ranges::sort(lifetimes, {}, &Lifetime::first);
  for (const Lifetime& lifetime : lifetimes) {
    if (lifetime.first < 0 || entries[lifetime.entry].resource) continue;
    Entry& entry = entries[lifetime.entry];
    auto free = pool.end();
    for (auto pooled = pool.begin(); pooled != pool.end(); ++pooled) {
      if (pooled->busy_until_pass >= lifetime.first || !serves(pooled->entry.spec, entry.spec)) continue;
      if (pooled->busy_until_pass >= 0 && pooled->strand != lifetime.strand) continue;
      if (free == pool.end() || pooled->entry.spec == entry.spec) free = pooled;
      if (free->entry.spec == entry.spec) break;
    }
    if (free == pool.end()) {
      free = pool.insert(free, Pooled{.entry = {entry.spec, create(entry.spec)}});
      grew = true;
    }
    free->busy_until_pass = lifetime.last;
    free->strand = lifetime.strand;
    free->idle_frames = 0;
    entry.resource = free->entry.resource;
  }
  return grew;
}

}  // namespace

void TransientPool::assign(const std::deque<Pass>& passes, FrameResources& resources,
                           const std::weak_ptr<const void>& view) {
  std::vector<Lifetime> images(resources.images.size());
  std::vector<Lifetime> buffers(resources.buffers.size());
  int number = 0;
  for (const Pass& pass : passes) {
    pass.for_each_use([&](auto id, Access) {
      (std::is_same_v<decltype(id), ImageId> ? images : buffers)[id.index].touch(id.index, number, pass.strand());
    });
    ++number;
  }

  for (Lifetime& lifetime : buffers) {
    if (lifetime.first < 0) continue;
    const int latest = std::min(lifetime.last + passes[lifetime.last].side_by_side(), number - 1);
    while (lifetime.last < latest && passes[lifetime.last + 1].side_by_side() > 0) ++lifetime.last;
    // Sharing memory costs a barrier, which a small buffer is not worth.
    if (resources.buffers[lifetime.entry].spec <= max_unshared_bytes) lifetime.last = number;
  }
  const bool grew = assign_all(images, resources.images, images_,
                               [&](const ImageSpec& spec) { return std::make_shared<Image>(device_, spec); });
  assign_all(buffers, resources.buffers, buffers_,
             [&](std::size_t bytes) { return std::make_shared<Buffer>(device_, bytes, Residence::device); });
  const auto drop_stale = [&](auto& pool) {
    for (auto& pooled : pool) {
      if (pooled.idle_frames == 0) pooled.view = view;
    }
    std::erase_if(pool, [&](const auto& pooled) {
      const bool is_of_another = !pooled.view.expired() && pooled.view.lock() != view.lock();
      return pooled.idle_frames > (grew && !is_of_another ? max_idle_frames_while_growing : max_idle_frames);
    });
  };
  drop_stale(images_);
  drop_stale(buffers_);
}

}  // namespace rushlight::gpu
