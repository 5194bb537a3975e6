#include "gpu/range_allocator.hpp"

#include <algorithm>
#include <limits>

#include "core/error.hpp"

namespace rushlight::gpu {

Range RangeAllocator::allocate(std::size_t count) {
  if (count == 0) return {};
  constexpr std::uint32_t limit = std::numeric_limits<std::uint32_t>::max();
  const auto range = count > limit ? std::nullopt : allocate_below(limit, static_cast<std::uint32_t>(count));
  if (!range) fail(ErrorCode::limit, "the scene's geometry is past the real-time limit of 16 GiB");
  return *range;
}

std::optional<Range> RangeAllocator::allocate_below(std::uint32_t limit, std::uint32_t count, std::uint32_t alignment) {
  const auto padding_at = [&](std::uint32_t first) { return (alignment - first % alignment) % alignment; };
  const auto fits = [&](Range room) { return std::uint64_t{count} + padding_at(room.first) <= room.count; };
  const auto gap =
      std::find_if(gaps_by_count_.lower_bound({count, 0}), gaps_by_count_.end(), [&](const auto& candidate) {
        return fits({candidate.second, candidate.first});
      });
  const bool at_end = gap == gaps_by_count_.end();
  const Range room = at_end ? Range{end_, limit - end_} : Range{gap->second, gap->first};
  if (!fits(room)) return std::nullopt;

  const std::uint32_t padding = padding_at(room.first);
  const Range taken{room.first + padding, count};
  if (at_end) {
    end_ = taken.first + count;
  } else {
    remove_gap(room);
    if (room.count > padding + count) add_gap({taken.first + count, room.count - padding - count});
  }
  if (padding > 0) add_gap({room.first, padding});
  return taken;
}

std::uint32_t RangeAllocator::longest_free_below(std::uint32_t limit) const {
  return std::max(limit - end_, gaps_by_count_.empty() ? 0 : gaps_by_count_.rbegin()->first);
}

void RangeAllocator::free(Range range) {
  if (range.count == 0) return;
  if (const auto after = gaps_by_first_.find(range.first + range.count); after != gaps_by_first_.end()) {
    range.count += after->second;
    remove_gap({after->first, after->second});
  }
  if (auto before = gaps_by_first_.lower_bound(range.first); before != gaps_by_first_.begin()) {
    const auto [first, count] = *--before;
    if (first + count == range.first) {
      range = {first, count + range.count};
      remove_gap({first, count});
    }
  }
  if (range.first + range.count == end_) {
    end_ = range.first;
  } else {
    add_gap(range);
  }
}

void RangeAllocator::add_gap(Range gap) {
  gaps_by_first_.emplace(gap.first, gap.count);
  gaps_by_count_.emplace(gap.count, gap.first);
}

void RangeAllocator::remove_gap(Range gap) {
  gaps_by_first_.erase(gap.first);
  gaps_by_count_.erase({gap.count, gap.first});
}

}  // namespace rushlight::gpu
