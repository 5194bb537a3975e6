#include "gpu_scene/assets/tile_packer.hpp"

#include <algorithm>
#include <bit>

#include "core/error.hpp"

namespace rushlight::gpu_scene {
namespace {

// These two keep their encoding even when empty, so that neither kind can be left without a pool.
constexpr std::uint32_t fixed_pools = 2;

// Eight heights to an octave: a tile wastes under an eighth of its room, and few shelves stand part empty.
std::uint32_t shelf_height(std::uint32_t rows) {
  const std::uint32_t step = std::max(std::bit_floor(rows) / 8, 1u);
  return (rows + step - 1) / step * step;
}

}  // namespace

template <class NewBin>
TilePacker::Bins::Slot TilePacker::Bins::allocate(std::uint32_t length, NewBin new_bin) {
  const auto fullest = by_room_.lower_bound({length, 0});
  const std::uint32_t bin = fullest == by_room_.end() ? new_bin() : by_room_.extract(fullest).value().second;
  gpu::RangeAllocator& ranges = bins_[bin];
  const gpu::Range range = ranges.allocate_below(TEXTURE_PAGE_SIDE, length).value();
  by_room_.emplace(ranges.longest_free_below(TEXTURE_PAGE_SIDE), bin);
  return {bin, range};
}

bool TilePacker::Bins::free(Slot slot) {
  gpu::RangeAllocator& ranges = bins_.at(slot.bin);
  by_room_.erase({ranges.longest_free_below(TEXTURE_PAGE_SIDE), slot.bin});
  ranges.free(slot.range);
  if (ranges.end() == 0) return bins_.erase(slot.bin) > 0;
  by_room_.emplace(ranges.longest_free_below(TEXTURE_PAGE_SIDE), slot.bin);
  return false;
}

// Pages are numbered through all pools, and shelves by their first row through all pages.
TilePacker::Place TilePacker::allocate(uvec2 extent, bool srgb) {
  const std::uint32_t height = shelf_height(extent.y);
  const auto [shelf, columns] = shelves_[{srgb, height}].allocate(extent.x, [&] {
    const auto [page, rows] = pages_[srgb].allocate(height, [&] { return add_page(srgb); });
    return page * TEXTURE_PAGE_SIDE + rows.first;
  });
  const std::uint32_t page = shelf / TEXTURE_PAGE_SIDE;
  const auto narrow = [](std::uint32_t value) { return static_cast<std::uint16_t>(value); };
  return {narrow(page / max_pages_),         narrow(page % max_pages_), narrow(columns.first),
          narrow(shelf % TEXTURE_PAGE_SIDE), narrow(extent.x),          narrow(height)};
}

void TilePacker::free(Place place) {
  Pool& pool = pools_[place.pool];
  const std::uint32_t page = place.pool * max_pages_ + place.page;
  if (!shelves_.at({pool.srgb, place.height}).free({page * TEXTURE_PAGE_SIDE + place.y, {place.x, place.width}}))
    return;
  if (pages_[pool.srgb].free({page, {place.y, place.height}})) pool.pages.free({place.page, 1});
}

std::uint32_t TilePacker::add_page(bool srgb) {
  // Once all are open, the pools grow in turn, so that none is much larger than the rest.
  for (std::uint32_t limit = pages_in_block_; limit < max_pages_ + pages_in_block_; limit += pages_in_block_) {
    for (std::uint32_t index = 0; index < TEXTURE_POOLS; ++index) {
      Pool& pool = pools_[index];
      if (index >= fixed_pools && pool.pages.end() == 0) pool.srgb = srgb;
      if (pool.srgb != srgb) continue;
      const auto page = pool.pages.allocate_below(std::max(std::min(limit, max_pages_), pool.pages.end()), 1);
      if (page) return index * max_pages_ + page->first;
    }
  }
  fail(ErrorCode::limit, "the scene's {} textures are more than this device's images can hold",
       srgb ? "colour" : "data");
}

}  // namespace rushlight::gpu_scene
