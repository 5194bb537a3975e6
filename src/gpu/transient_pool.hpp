#pragma once

#include "gpu/schedule.hpp"

namespace rushlight::gpu {

/// Memory for transient resources. Buffers and images of any description share it, if no step has both in use. The
/// largest are placed first, each in the first gap that it fits (Pisarchyk and Lee 2020). A frame that is like an
/// earlier one finds them all where they were, and creates nothing.
class TransientPool {
 public:
  explicit TransientPool(std::shared_ptr<Device> device) : device_(std::move(device)) {}

  /// `view` stands for the frame's view, for as long as that exists.
  void assign(std::span<const Step> steps, FrameResources& resources, const std::weak_ptr<const void>& view);

 private:
  /// In steps, both ends included.
  struct Lifetime {
    int first = -1, last = -1;

    bool overlaps(const Lifetime& other) const { return first <= other.last && other.first <= last; }
  };
  struct Extent {
    VkDeviceSize begin = 0, end = 0;
  };
  struct Block {
    struct Tenancy {
      Extent extent;
      Lifetime lifetime;
    };

    bool is_free(Extent extent, Lifetime lifetime) const;
    std::optional<Extent> find_gap(const VkMemoryRequirements& needs, Lifetime lifetime) const;
    void take(Extent extent, Lifetime lifetime);

    std::shared_ptr<SharedMemory> memory;  ///< Null if it stands for one resource's own.
    std::vector<Tenancy> tenancies;        ///< This frame's, by where they begin.
  };
  template <class Entry>
  struct Pooled {
    Entry entry;
    std::shared_ptr<Block> block;
    Extent extent;
    int idle_frames = 0;
    std::weak_ptr<const void> view;  ///< That used it last.
  };

  /// Returns whether it had to create one.
  template <class Entry>
  bool place(Entry& entry, std::size_t bytes, Lifetime lifetime, std::vector<Pooled<Entry>>& pool);
  std::pair<std::shared_ptr<Block>, Extent> find_room(VkMemoryRequirements needs, Lifetime lifetime);
  void start_anew_if_oversized(std::size_t peak_bytes);
  void drop_stale(bool grew, const std::weak_ptr<const void>& view);

  std::shared_ptr<Device> device_;
  std::vector<std::shared_ptr<Block>> blocks_;  ///< Those that are shared, the largest first.
  std::vector<Pooled<FrameResources::ImageEntry>> images_;
  std::vector<Pooled<FrameResources::BufferEntry>> buffers_;
  std::size_t most_peak_bytes_ = 0;  ///< Of the frames that the blocks were made for.
  int oversized_frames_ = 0;
};

}  // namespace rushlight::gpu
