#pragma once

#include "flat/planes.hpp"

namespace rushlight::flat {

/// A frame of BlockLight in half the memory, since it does not fit in a cache. Each value keeps its exponent, and is
/// within 1 part in 500, which is under a quarter of a level in 255.
class PackedLight {
 public:
  struct alignas(64) Block : std::array<std::array<std::uint32_t, block_pixels / 2>, 3> {};

  void resize(std::size_t blocks, bool with_glow) {
    direct_.resize(blocks + 1);  // One more to prefetch.
    if (with_glow) glow_.resize(blocks + 1);
    present_.resize(blocks);
  }
  void put(std::size_t index, const BlockLight& light);
  void get(std::size_t index, BlockLight& light) const;

 private:
  struct Present {
    bool direct, glow;
  };

  std::vector<Block> direct_, glow_;
  std::vector<Present> present_;
};

}  // namespace rushlight::flat
