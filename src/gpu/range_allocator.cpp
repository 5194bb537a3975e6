#include "gpu/range_allocator.hpp"

#include <limits>

#include "core/error.hpp"

namespace rushlight::gpu {

Range RangeAllocator::allocate(std::size_t count) {
  if (count == 0) return {};
  if (count > std::numeric_limits<std::uint32_t>::max() - end_) {
    fail(ErrorCode::limit, "the scene's geometry is past the real-time limit of 16 GiB");
  }
  const auto wanted = static_cast<std::uint32_t>(count);
  const auto best = gaps_by_count_.lower_bound({wanted, 0});
  if (best == gaps_by_count_.end()) {
    end_ += wanted;
    return {end_ - wanted, wanted};
  }
  const Range gap{best->second, best->first};
  remove_gap(gap);
  if (gap.count > wanted) add_gap({gap.first + wanted, gap.count - wanted});
  return {gap.first, wanted};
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
