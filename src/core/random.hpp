#pragma once

#include <cstdint>

namespace rushlight {

/// Seeded numbers for procedural content, the same on every platform, which <random>'s distributions are not.
/// SplitMix64 (Steele, Lea and Flood 2014).
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint32_t next() {
    std::uint64_t bits = state_ += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return static_cast<std::uint32_t>((bits ^ (bits >> 31)) >> 32);
  }

  float between(float low, float high) { return low + (high - low) * static_cast<float>(next() >> 8) * 0x1p-24f; }
  std::uint32_t below(std::uint32_t count) { return static_cast<std::uint32_t>(std::uint64_t{next()} * count >> 32); }
  bool chance(float probability) { return between(0, 1) < probability; }

 private:
  std::uint64_t state_;
};

}  // namespace rushlight
