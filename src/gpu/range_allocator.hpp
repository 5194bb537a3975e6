#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>

namespace rushlight::gpu {

struct Range {
  std::uint32_t first = 0;
  std::uint32_t count = 0;
};

/// Hands out ranges of the whole numbers: the smallest gap that fits, or else the end.
class RangeAllocator {
 public:
  /// Throws Error past 2^32 numbers.
  Range allocate(std::size_t count);
  /// A range that starts at a multiple of `alignment` and lies below `limit`, if there is room.
  /// `limit` is at least end().
  std::optional<Range> allocate_below(std::uint32_t limit, std::uint32_t count, std::uint32_t alignment = 1);
  std::uint32_t longest_free_below(std::uint32_t limit) const;
  void free(Range range);
  /// Every range in use lies below it.
  std::uint32_t end() const { return end_; }

 private:
  void add_gap(Range gap);
  void remove_gap(Range gap);

  std::map<std::uint32_t, std::uint32_t> gaps_by_first_;
  std::set<std::pair<std::uint32_t, std::uint32_t>> gaps_by_count_;
  std::uint32_t end_ = 0;
};

}  // namespace rushlight::gpu
