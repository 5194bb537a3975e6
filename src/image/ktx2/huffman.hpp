#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "image/ktx2/bit_reader.hpp"

namespace rushlight::ktx2 {

/// A canonical Huffman code, as in Deflate (RFC 1951, section 3.2.2).
class HuffmanTable {
 public:
  static constexpr unsigned max_length = 16;

  /// From the length of each symbol's code, which is 0 for an unused one. Throws Error if they make no prefix code.
  explicit HuffmanTable(std::span<const std::uint8_t> lengths);

  /// Throws Error if the next bits are no symbol's code.
  std::uint32_t decode(BitReader& bits) const {
    Code code = short_codes_[bits.peek(lookup_bits)];
    if (code.length == 0) code = find_long_code(bits.peek(max_length));
    bits.skip(code.length);
    return code.symbol;
  }

 private:
  static constexpr unsigned lookup_bits = 11;
  struct Code {
    std::uint16_t symbol, length;
  };

  Code find_long_code(std::uint32_t next_bits) const;

  std::vector<Code> short_codes_;  ///< By the next bits of the stream.
  std::vector<std::uint16_t> symbols_in_code_order_;
  /// For each length: how many codes have it, the lowest of them, and that one's place in code order.
  std::array<std::uint32_t, max_length + 1> counts_{}, first_codes_{}, first_places_{};
};

/// Reads a table as BasisLZ stores it: the lengths, themselves run-length and Huffman coded.
HuffmanTable read_huffman_table(BitReader& bits);

/// Throws Error for a BasisLZ stream that breaks a rule.
[[noreturn]] void fail_as_damaged(std::string_view cause);

}  // namespace rushlight::ktx2
