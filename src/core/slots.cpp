#include "core/slots.hpp"

#include <atomic>

namespace rushlight {

std::uint32_t next_generation() {
  static std::atomic<std::uint32_t> last{0};
  const std::uint32_t generation = ++last;
  return generation != 0 ? generation : ++last;
}

}  // namespace rushlight
