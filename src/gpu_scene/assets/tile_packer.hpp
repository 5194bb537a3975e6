#pragma once

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "gpu/range_allocator.hpp"
#include "gpu_scene/assets/texture_tiles.h"

namespace rushlight::gpu_scene {

/// Finds room for the tiles of textures, by shelf packing: a pool holds pages, a page holds shelves, and a shelf holds
/// tiles of about one height.
class TilePacker {
 public:
  struct Place {
    std::uint16_t pool, page, x, y, width, height;
  };

  /// A pool grows past `pages_in_block` only when there is no other to open, and never past `max_pages`.
  TilePacker(std::uint32_t pages_in_block, std::uint32_t max_pages)
      : pages_in_block_(pages_in_block), max_pages_(max_pages) {}

  /// Throws Error if every pool is full.
  Place allocate(uvec2 extent, bool srgb);
  void free(Place place);

  /// All pages in use lie below it.
  std::uint32_t page_count(std::uint32_t pool) const { return pools_[pool].pages.end(); }
  /// How many pages a pool of `pages` may reach before another is tried.
  std::uint32_t page_limit_for(std::uint32_t pages) const {
    return std::min((pages + pages_in_block_ - 1) / pages_in_block_ * pages_in_block_, max_pages_);
  }
  bool is_srgb(std::uint32_t pool) const { return pools_[pool].srgb; }

 private:
  /// Ranges in numbered bins, each as long as a page's side. A range goes to the fullest bin that it fits.
  class Bins {
   public:
    struct Slot {
      std::uint32_t bin;
      gpu::Range range;
    };

    /// Calls `new_bin` for a number if none has room.
    template <class NewBin>
    Slot allocate(std::uint32_t length, NewBin new_bin);
    /// Returns whether that emptied its bin, which is then forgotten.
    bool free(Slot slot);

   private:
    std::map<std::uint32_t, gpu::RangeAllocator> bins_;
    std::set<std::pair<std::uint32_t, std::uint32_t>> by_room_;  // The longest free range, and the bin.
  };

  struct Pool {
    bool srgb = false;
    gpu::RangeAllocator pages;
  };

  std::uint32_t add_page(bool srgb);

  std::uint32_t pages_in_block_;
  std::uint32_t max_pages_;
  std::array<Pool, TEXTURE_POOLS> pools_{Pool{.srgb = true}};
  std::array<Bins, 2> pages_;                               // Linear, then sRGB.
  std::map<std::pair<bool, std::uint32_t>, Bins> shelves_;  // By encoding and height.
};

}  // namespace rushlight::gpu_scene
