#pragma once

#include <cstdint>

#include "optics/sampling.h"

namespace rushlight::trace {

/// Wellons's lowbias32.
inline std::uint32_t mix_bits(std::uint32_t bits) {
  bits = (bits ^ bits >> 16) * 0x7feb352du;
  bits = (bits ^ bits >> 15) * 0x846ca68bu;
  return bits ^ bits >> 16;
}

/// Owen-scrambled Sobol points in the unit square (Burley 2020, "Practical Hash-based Owen Scrambling"). Each draw has
/// a scramble and a shuffle of its own, so draws are independent, and each is stratified over a pixel's samples.
class Sampler {
 public:
  Sampler(std::uint32_t seed, std::uint32_t sample) : seed_(seed), reversed_sample_(reverse(sample)) {}

  /// The next draw.
  vec2 square() {
    const std::uint32_t key = next_key();
    const std::uint32_t reversed_index = scramble(reversed_sample_, key);
    // The second dimension's matrix is Pascal's triangle modulo 2, which five doublings multiply by.
    const std::uint32_t first = reverse(reversed_index);
    std::uint32_t second = first ^ (first >> 16);
    second ^= second >> 8 & 0x00ff00ffu;
    second ^= second >> 4 & 0x0f0f0f0fu;
    second ^= second >> 2 & 0x33333333u;
    second ^= second >> 1 & 0x55555555u;
    return {to_float(scramble(first, key * 0x9e3779b1u + 1)), to_float(scramble(second, key * 0x85ebca77u + 2))};
  }

  float line() {
    const std::uint32_t key = next_key();
    return to_float(scramble(reverse(scramble(reversed_sample_, key)), key * 0x9e3779b1u + 1));
  }

  /// Goes to the draws of a path's vertex, so that they line up between samples whatever each drew before.
  void start_vertex(std::uint32_t vertex) { draw_ = (vertex + 1) << 16; }

 private:
  static std::uint32_t reverse(std::uint32_t bits) {
    bits = bits << 24 | (bits & 0xff00u) << 8 | (bits >> 8 & 0xff00u) | bits >> 24;
    bits = (bits & 0x0f0f0f0fu) << 4 | (bits >> 4 & 0x0f0f0f0fu);
    bits = (bits & 0x33333333u) << 2 | (bits >> 2 & 0x33333333u);
    return (bits & 0x55555555u) << 1 | (bits >> 1 & 0x55555555u);
  }

  /// Each bit is flipped by a hash of those below it (Laine and Karras 2011, with Vegdahl's constants).
  static std::uint32_t scramble(std::uint32_t bits, std::uint32_t key) {
    bits ^= bits * 0x3d20adeau;
    bits = (bits + key) * (key >> 16 | 1);
    bits ^= bits * 0x05526c56u;
    return bits ^ bits * 0x53a22864u;
  }

  static float to_float(std::uint32_t reversed) { return static_cast<float>(reverse(reversed) >> 8) * 0x1p-24f; }

  std::uint32_t next_key() { return mix_bits(seed_ + ++draw_ * 0x9e3779b9u); }

  std::uint32_t seed_;
  std::uint32_t reversed_sample_;
  std::uint32_t draw_ = 0;
};

}  // namespace rushlight::trace
