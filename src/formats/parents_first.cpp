#include "formats/parents_first.hpp"

#include <algorithm>

#include "core/error.hpp"

namespace rushlight {

std::vector<std::size_t> parents_first(std::span<const std::size_t> parents, std::string_view list) {
  constexpr std::size_t unreached = SIZE_MAX;
  std::vector<std::size_t> order;
  std::vector<std::size_t> reached_from(parents.size(), unreached);
  for (std::size_t start = 0; start < parents.size(); ++start) {
    const auto first = static_cast<std::ptrdiff_t>(order.size());
    std::size_t index = start;
    for (; index != no_parent && reached_from[index] == unreached; index = parents[index]) {
      reached_from[index] = start;
      order.push_back(index);
    }
    if (index != no_parent && reached_from[index] == start) {
      fail(ErrorCode::format, "{}[{}]: is its own ancestor; the {} form a cycle", list, index, list);
    }
    std::reverse(order.begin() + first, order.end());
  }
  return order;
}

}  // namespace rushlight
