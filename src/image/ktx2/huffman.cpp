#include "image/ktx2/huffman.hpp"

#include "core/error.hpp"

namespace rushlight::ktx2 {
namespace {

/// A code is stored from its highest bit down, against the order of all other fields.
std::uint32_t reverse_code(std::uint32_t code, unsigned length) {
  code = (code & 0x5555) << 1 | (code >> 1 & 0x5555);
  code = (code & 0x3333) << 2 | (code >> 2 & 0x3333);
  code = (code & 0x0f0f) << 4 | (code >> 4 & 0x0f0f);
  code = (code & 0x00ff) << 8 | code >> 8;
  return code >> (16 - length);
}

HuffmanTable read_table_of_lengths(BitReader& bits) {
  constexpr std::array order{17, 18, 19, 20, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15, 16};
  const std::uint32_t count = bits.read(5);
  if (count > order.size()) fail_as_damaged("a Huffman table has too many kinds of length");
  std::array<std::uint8_t, order.size()> lengths{};
  for (std::uint32_t i = 0; i < count; ++i) lengths[order[i]] = bits.read(3);
  return HuffmanTable(lengths);
}

}  // namespace

void fail_as_damaged(std::string_view cause) {
  fail(ErrorCode::format, "the KTX2's BasisLZ data is damaged: {}", cause);
}

HuffmanTable::HuffmanTable(std::span<const std::uint8_t> lengths)
    : short_codes_(1 << lookup_bits), symbols_in_code_order_(lengths.size()) {
  for (const std::uint8_t length : lengths) counts_[length] += length > 0;
  for (unsigned length = 1; length <= max_length; ++length) {
    first_codes_[length] = (first_codes_[length - 1] + counts_[length - 1]) * 2;
    first_places_[length] = first_places_[length - 1] + counts_[length - 1];
    if (first_codes_[length] + counts_[length] > 1u << length) fail_as_damaged("a Huffman table has too many codes");
  }
  std::array<std::uint32_t, max_length + 1> taken{};
  for (std::size_t symbol = 0; symbol < lengths.size(); ++symbol) {
    const std::uint8_t length = lengths[symbol];
    if (length == 0) continue;
    const std::uint32_t rank = taken[length]++;
    symbols_in_code_order_[first_places_[length] + rank] = symbol;
    if (length > lookup_bits) continue;
    for (auto bits = reverse_code(first_codes_[length] + rank, length); bits < 1 << lookup_bits; bits += 1 << length) {
      short_codes_[bits] = {static_cast<std::uint16_t>(symbol), length};
    }
  }
}

HuffmanTable::Code HuffmanTable::find_long_code(std::uint32_t next_bits) const {
  const std::uint32_t longest = reverse_code(next_bits, max_length);
  for (unsigned length = lookup_bits + 1; length <= max_length; ++length) {
    const std::uint32_t rank = (longest >> (max_length - length)) - first_codes_[length];
    if (rank < counts_[length]) {
      return {symbols_in_code_order_[first_places_[length] + rank], static_cast<std::uint16_t>(length)};
    }
  }
  fail_as_damaged("a code is not in its Huffman table");
}

HuffmanTable read_huffman_table(BitReader& bits) {
  struct Run {
    bool repeats_last;  // Or else it is of zeros.
    unsigned count_bits, least_count;
  };
  constexpr std::array<Run, 4> runs{{{false, 3, 3}, {false, 7, 11}, {true, 2, 3}, {true, 7, 7}}};

  const std::uint32_t symbol_count = bits.read(14);
  std::vector<std::uint8_t> lengths;
  if (symbol_count == 0) return HuffmanTable(lengths);  // Encoders write nothing more of a table that they never use.
  const HuffmanTable table_of_lengths = read_table_of_lengths(bits);
  while (lengths.size() < symbol_count) {
    const std::uint32_t symbol = table_of_lengths.decode(bits);
    if (symbol <= HuffmanTable::max_length) {
      lengths.push_back(symbol);
      continue;
    }
    const Run& run = runs[symbol - HuffmanTable::max_length - 1];
    const std::uint8_t length = run.repeats_last && !lengths.empty() ? lengths.back() : 0;
    if (run.repeats_last && length == 0) fail_as_damaged("a Huffman table repeats a length that it has not given");
    lengths.resize(lengths.size() + run.least_count + bits.read(run.count_bits), length);
  }
  if (lengths.size() > symbol_count) fail_as_damaged("a Huffman table has more lengths than symbols");
  return HuffmanTable(lengths);
}

}  // namespace rushlight::ktx2
