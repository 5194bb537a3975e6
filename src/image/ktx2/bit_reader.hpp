#pragma once

#include <bit>
#include <cstdint>
#include <cstring>

#include "image/codecs.hpp"

namespace rushlight::ktx2 {

static_assert(std::endian::native == std::endian::little, "KTX2's bytes are read in place");

/// Reads fields of up to 32 bits, from the lowest bit of the first byte up. Past the end it reads zeros, so a loop need
/// only ask has_overrun() now and then.
class BitReader {
 public:
  explicit BitReader(Bytes bytes) : bytes_(bytes) {}

  std::uint32_t peek(unsigned count) const {
    const std::size_t first = position_ / 8;
    std::uint64_t window = 0;
    if (first + sizeof window <= bytes_.size()) {
      std::memcpy(&window, &bytes_[first], sizeof window);
    } else if (first < bytes_.size()) {
      window = last_bytes(first);
    }
    return static_cast<std::uint32_t>(window >> position_ % 8 & ((std::uint64_t{1} << count) - 1));
  }
  void skip(unsigned count) { position_ += count; }
  std::uint32_t read(unsigned count) {
    const std::uint32_t value = peek(count);
    skip(count);
    return value;
  }

  bool has_overrun() const { return position_ > bytes_.size() * 8; }

 private:
  std::uint64_t last_bytes(std::size_t first) const {
    std::uint64_t window = 0;
    std::memcpy(&window, &bytes_[first], bytes_.size() - first);
    return window;
  }

  Bytes bytes_;
  std::size_t position_ = 0;
};

}  // namespace rushlight::ktx2
